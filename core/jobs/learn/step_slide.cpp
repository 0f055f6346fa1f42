#include "jobs/learn/step_slide.h"

#include "io/qt_types.h"
#include "jobs/learn/chart.h"
#include "jobs/learn/formula.h"

namespace dcts::learn {
namespace {

constexpr int kPartCount = int(kStepPartKeys.size());
constexpr double kStepMargin = 12, kStripHeight = 96;

/// The noise levels, and the weights in x̃.
std::array<SlideChart, 2> chartsOver(const StepPlace& place, const Ink& ink) {
  constexpr int kPoints = 160;
  constexpr double kEnd = 0.9999;  // σ̄ is 0 at the very end of a run
  const FlowNumbers now = place.numbersAt(place.s());
  const auto curve = [&](const QString& name, const QColor& color, double (*read)(const FlowNumbers&)) {
    const auto at = [&](double s) {
      return QPointF(s, read({place.settings, now.sigmaT, now.sigmaNext, s}));
    };
    SlideChart::Curve made{name, color, {}, {}, at(now.s)};
    for (int i = 0; i <= kPoints; ++i) made.points << at(kEnd * i / kPoints);
    for (int j = 0; j < place.innerSteps(); ++j) made.dots << at(double(j) / place.innerSteps());
    return made;
  };
  const auto chart = [](const QString& title, std::vector<SlideChart::Curve> curves) {
    double high = 0;
    for (const SlideChart::Curve& each : curves)
      for (const QPointF point : each.points) high = std::max(high, point.y());
    return SlideChart{title, {0, 1, false, {0, 0.5, 1}, "s"}, {0, 1.05 * high}, std::move(curves)};
  };
  return {chart("Noise levels",
                {curve("$\\bar σ_s$", ink.flow, [](const FlowNumbers& n) { return n.sigmaBar; }),
                 curve("$\\sqrt{v_s}$", ink.text, [](const FlowNumbers& n) { return std::sqrt(n.v); })}),
          chart("Weights in $\\tilde x$",
                {curve("$x_t$", ink.text, [](const FlowNumbers& n) { return n.weightX; }),
                 curve("$r_s$", ink.flow, [](const FlowNumbers& n) { return n.weightR; })})};
}

/// Takes a band off the top of `rest`.
QRectF takeBand(QRectF& rest, double height) {
  const QRectF band(rest.topLeft(), QSizeF(rest.width(), height));
  rest.setTop(band.bottom());
  return band;
}

QRectF squareIn(const QRectF& box) {
  const double side = std::min(box.width(), box.height());
  return {box.center().x() - side / 2, box.top(), side, side};
}

void paintCell(SlideCanvas& canvas, const StepSlide& slide, StepPart part, QRectF rest) {
  const Ink& ink = canvas.ink;
  canvas.card(rest, ink.card);
  rest.adjust(10, 6, -10, -10);
  if (part == StepPart::Curves) {
    const double half = rest.height() / 2 + 2;
    rest.adjust(0, 2, 0, 0);
    for (const SlideChart& chart : chartsOver(slide.curves, ink))
      chart.paint(canvas, takeBand(rest, half), 13, 38);
    return;
  }
  const PartText text = slide.text(part);
  const QRectF heading = takeBand(rest, 22), laws = takeBand(rest, 50);
  canvas.prose(heading, text.title, {13, ink.text, true});
  canvas.plain(heading, text.tag, {12, ink.muted}, Qt::AlignRight);
  canvas.formula(laws.translated(0, text.aside.isEmpty() ? 0 : -11), text.law, {17.5, ink.text});
  canvas.formula(laws.translated(0, 12), text.aside, {14.5, ink.muted});
  canvas.formula(takeBand(rest, 24), text.numbers, {17.5, ink.flow});
  const QRectF picture = squareIn(rest.adjusted(0, 6, 0, 0));
  canvas.picture(picture, slide.picture(part));
  if (part == StepPart::State || part == StepPart::Conditioned) return;  // these start a row
  const QRectF link(rest.left() - 29, picture.center().y() - 14, 28, 28);
  canvas.card(link, ink.card, 0);
  canvas.formula(link, part == StepPart::Flow ? "{+}" : "\\rm{→}", {22, ink.muted});
}

void paintThumbnail(SlideCanvas& canvas, const StepSlide& slide, StepPart part, const QRectF& cell) {
  const Ink& ink = canvas.ink;
  const bool chosen = part == slide.closeUp;
  const QRectF box = squareIn(cell.adjusted(0, 4, 0, -26));
  if (chosen) canvas.card(box + QMarginsF(3, 3, 3, 3), ink.flow, 4);
  canvas.picture(box, slide.picture(part));
  if (part == StepPart::Curves) {
    const SlideChart weights = chartsOver(slide.curves, ink)[1];
    for (const SlideChart::Curve& curve : weights.curves) {
      QPolygonF path;
      for (const QPointF point : curve.points)
        path << box.topLeft() +
                    QPointF(0.1 + 0.8 * point.x(), 0.9 - 0.8 * point.y() / weights.y.high) * box.width();
      canvas.setPen(QPen(curve.color, 1.5));
      canvas.drawPolyline(path);
    }
  }
  canvas.formula({cell.left(), box.bottom() + 3, cell.width(), 22}, slide.text(part).symbol,
                 {19, chosen ? ink.flow : ink.muted});
}

void paintCloseUp(SlideCanvas& canvas, const StepSlide& slide, StepPart part, QRectF rest) {
  const Ink& ink = canvas.ink;
  const PartText text = slide.text(part);
  if (part == StepPart::Curves) {
    QRectF box = takeBand(rest, rest.height() - 72);
    box.setWidth(box.width() / 2 - 10);
    for (const SlideChart& chart : chartsOver(slide.curves, ink)) {
      chart.paint(canvas, box, 22, 70);
      box.translate(box.width() + 20, 0);
    }
    return canvas.prose(rest, text.meaning, {19, ink.muted});
  }
  const double side = std::min(rest.height(), rest.width() * 0.48);
  const QRectF picture(rest.left(), rest.center().y() - side / 2, side, side);
  canvas.picture(picture, slide.picture(part));
  rest = {picture.right() + 32, rest.center().y() - 210, rest.width() - side - 32, 420};
  const QRectF heading = takeBand(rest, 40);
  canvas.prose(heading, text.title, {26, ink.text, true});
  canvas.plain(heading, text.tag, {20, ink.muted}, Qt::AlignRight);
  const StepPlace& place = slide.place;
  canvas.prose(takeBand(rest, 28),
               QString("Outer step %1 of %2, inner step %3 of %4, $s = %5$")
                   .arg(place.outer + 1)
                   .arg(place.settings.outerSteps)
                   .arg(place.inner + 1)
                   .arg(place.innerSteps())
                   .arg(figure(place.s())),
               {17, ink.muted});
  const QRectF laws = takeBand(rest, 150);
  canvas.formula(laws.translated(0, text.aside.isEmpty() ? 6 : -16), text.law, {38, ink.text}, Qt::AlignLeft);
  canvas.formula(laws.translated(0, 40), text.aside, {27, ink.muted}, Qt::AlignLeft);
  canvas.formula(takeBand(rest, 56), text.numbers, {38, ink.flow}, Qt::AlignLeft);
  canvas.prose(rest.adjusted(0, 22, 0, 0), text.meaning, {20, ink.text}, Qt::AlignLeft | Qt::AlignTop);
}

}  // namespace

QImage StepSlide::picture(StepPart part) const {
  constexpr std::array kPictures{&InnerStep::x,  &InnerStep::r,        &InnerStep::xTilde, &InnerStep::m,
                                 &InnerStep::mY, &InnerStep::velocity, &InnerStep::next};
  return opened && part != StepPart::Curves ? toQImage((*opened).*kPictures.at(size_t(part))) : QImage();
}

QRectF StepSlide::cellOf(StepPart part, const QRectF& page) const {
  const int index = int(part);
  if (closeUp) {
    constexpr double kWidth = 104;
    return {page.center().x() + (index - kPartCount / 2.0) * kWidth, page.bottom() - kStripHeight - 6, kWidth,
            kStripHeight};
  }
  constexpr int kColumns = 4;
  constexpr double kGap = 10, kWidest = 300;
  const double width = std::min((page.width() - 2 * kStepMargin + kGap) / kColumns, kWidest);
  const double height = std::min((page.height() - 2 * kStepMargin + kGap) / 2, width + 100);
  const std::div_t cell = std::div(index, kColumns);
  return {page.center() + QPointF((cell.rem - 2) * width + kGap / 2, (cell.quot - 1) * height + kGap / 2),
          QSizeF(width - kGap, height - kGap)};
}

void StepSlide::paint(SlideCanvas& canvas, const QRectF& page) const {
  for (int index = 0; index < kPartCount; ++index) {
    const auto part = StepPart(index);
    if (closeUp)
      paintThumbnail(canvas, *this, part, cellOf(part, page));
    else
      paintCell(canvas, *this, part, cellOf(part, page));
  }
  if (closeUp) paintCloseUp(canvas, *this, *closeUp, page.adjusted(24, 18, -24, -kStripHeight - 18));
}

}  // namespace dcts::learn
