#include "jobs/learn/plane_slide.h"

#include <QtMath>

#include "jobs/learn/chart.h"
#include "jobs/learn/formula.h"

namespace dcts::learn {
namespace {

using plane::Cloud;
using plane::Point;

constexpr double kPlaneMargin = 12, kSideWidth = 350;

QColor colorOf(Sampler sampler, const Ink& ink) {
  return sampler == Sampler::Ddim ? ink.ddim : sampler == Sampler::Refresh ? ink.refresh : ink.flow;
}

/// Between two stops a particle moves straight, as an Euler step has it.
struct BetweenStops {
  BetweenStops(const std::vector<Cloud>& stops, double position)
      : stop(std::min(int(position * double(stops.size() - 1)), int(stops.size()) - 2)),
        share(position * double(stops.size() - 1) - stop),
        from(stops[stop]),
        to(stops[stop + 1]) {}

  Point operator[](size_t particle) const { return from[particle] * (1 - share) + to[particle] * share; }

  int stop;
  double share;
  const Cloud& from;
  const Cloud& to;
};

void paintPrior(SlideCanvas& canvas, const PlaneMap& map, const plane::Scene& scene) {
  const double most = std::ranges::max(scene.blobs, {}, &plane::Blob::weight).weight;
  for (const plane::Blob& blob : scene.blobs) {
    canvas.save();
    canvas.translate(map(blob.centre));
    canvas.rotate(-qRadiansToDegrees(blob.angle));
    canvas.setPen(Qt::NoPen);
    canvas.setBrush(faded(canvas.ink.muted, 0.04 + 0.13 * blob.weight / most));
    for (const double reach : {2 * map.unit(), map.unit()})
      canvas.drawEllipse(QPointF(), reach * blob.along, reach * blob.across);
    canvas.restore();
  }
}

void paintReading(SlideCanvas& canvas, const PlaneMap& map, const plane::Reading& reading) {
  const Point along = Point::heading(reading.angle) * ((map.box.width() + map.box.height()) / map.unit());
  const Point across = reading.direction() * reading.noise, from = reading.through - along,
              to = reading.through + along;
  canvas.setPen(Qt::NoPen);
  canvas.setBrush(faded(canvas.ink.measurement, 0.13));
  canvas.drawConvexPolygon(
      QPolygonF({map(from + across), map(to + across), map(to - across), map(from - across)}));
  canvas.line(map(from), map(to), QPen(faded(canvas.ink.measurement, 0.8), 1.5));
}

/// One small picture, copied to whole pixels: drawing thousands of discs would take a frame's time.
void paintParticles(SlideCanvas& canvas, const PlaneMap& map, const BetweenStops& cloud,
                    const QColor& color) {
  const double ratio = canvas.device()->devicePixelRatio();
  const QTransform toPixels = canvas.worldTransform() * QTransform::fromScale(ratio, ratio);
  const double radius = std::max(map.unit() * 0.024 * toPixels.m11(), 1.2);
  const int half = int(std::ceil(radius));
  QImage disc(2 * half, 2 * half, QImage::Format_ARGB32_Premultiplied);
  disc.fill(0);
  SlideCanvas(&disc, canvas.ink).dot(QPointF(half, half), radius, faded(color, 0.62));
  canvas.save();
  canvas.setWorldTransform(QTransform::fromScale(1 / ratio, 1 / ratio));
  for (size_t i = 0; i < cloud.from.size(); ++i)
    if (const QPointF place = map(cloud[i]);
        map.box.contains(place) && std::isfinite(place.manhattanLength()))
      canvas.drawImage(toPixels.map(place).toPoint() - QPoint(half, half), disc);
  canvas.restore();
}

void paintTrails(SlideCanvas& canvas, const PlaneMap& map, const std::vector<Cloud>& stops, double position,
                 const QColor& color) {
  constexpr size_t kTrails = 28;
  const BetweenStops now(stops, position);
  canvas.setPen(QPen(faded(color, 0.38), 1));
  for (size_t i = 0; i < std::min(kTrails, now.from.size()); ++i) {
    QPolygonF path;
    for (int stop = 0; stop <= now.stop; ++stop) path << map(stops[stop][i]);
    canvas.drawPolyline(path << map(now[i]));
  }
}

void paintTarget(SlideCanvas& canvas, const PlaneMap& map, const std::vector<plane::Segment>& contours) {
  QList<QLineF> pieces;
  pieces.reserve(std::ssize(contours));
  for (const auto& [from, to] : contours) pieces.emplace_back(map(from), map(to));
  canvas.setPen(QPen(canvas.ink.text, 1.6, Qt::SolidLine, Qt::SquareCap));
  canvas.drawLines(pieces);
}

void paintLegend(SlideCanvas& canvas, const QRectF& box, bool wholeRun) {
  const Ink& ink = canvas.ink;
  QPointF at(box.left() + 24, box.bottom() - 22);
  const auto name = [&](const QString& words, double width) {
    canvas.prose({at + QPointF(16, -12), QSizeF(300, 24)}, words, {15, ink.text});
    at.rx() += width;
  };
  canvas.dot(at, 8, faded(ink.muted, 0.4));
  name("Prior", 84);
  canvas.line(at - QPointF(8, 0), at + QPointF(8, 0), QPen(ink.measurement, 3));
  name("Measurement $y$", 166);
  canvas.dot(at, 7, Qt::transparent, QPen(ink.text, 1.6));
  name(wholeRun ? "Target: the posterior" : "Target: the refresh kernel (4)", 0);
}

void paintVarianceBar(SlideCanvas& canvas, const QRectF& box, const QString& name, double kept,
                      const QColor& color) {
  const QRectF words = box.adjusted(0, 0, 0, -14), track(box.left(), box.bottom() - 12, box.width(), 8);
  canvas.prose(words, name, {17, canvas.ink.text});
  canvas.plain(words, kept < 10 ? QString("%1%").arg(qRound(100 * kept)) : "over 1000%", {24, color, true},
               Qt::AlignRight);
  canvas.card(track, canvas.ink.line, 4);
  canvas.card({track.topLeft(), QSizeF(std::clamp(kept, 0.0, 1.0) * track.width(), 8)}, color, 4);
}

SlideChart chartOf(const plane::Distances& distances, const Settings& settings, const Ink& ink) {
  const auto curve = [&](const QString& name, Sampler sampler, const std::vector<double>& values) {
    SlideChart::Curve made{name, colorOf(sampler, ink), {}};
    for (size_t i = 0; i < values.size(); ++i) {
      made.points.emplace_back(distances.innerSteps[i], values[i]);
      if (sampler == settings.sampler && distances.innerSteps[i] == settings.innerSteps)
        made.marked = made.points.back();
    }
    made.dots = made.points;
    return made;
  };
  const double point = distances.dcts.front();
  SlideChart::Curve refresh{"Refresh", ink.refresh, {{1, point}, {32, point}}};
  if (settings.sampler == Sampler::Refresh) refresh.marked = refresh.points.front();
  const double low =
      std::min({distances.floor, std::ranges::min(distances.dcts), std::ranges::min(distances.ddim)});
  const double high =
      std::min(std::max(std::ranges::max(distances.dcts), std::ranges::max(distances.ddim)), 1e3);
  // Whole decades, so that the axis holds still during a drag.
  const SlideChart::Axis distance{std::min(std::pow(10, std::floor(std::log10(low))), 0.01),
                                  std::max(high * 1.1, 2.0), true};
  return {"Distance from the target",
          {1, 32, true, {1, 2, 4, 8, 16, 32}, "M"},
          distance,
          {{"Ideal", ink.muted, {{1, distances.floor}, {32, distances.floor}}, {}, {}, true},
           refresh,
           curve("DDIM", Sampler::Ddim, distances.ddim),
           curve("DCTS", Sampler::Dcts, distances.dcts)}};
}

}  // namespace

PlaneMap PlaneSlide::mapOf(const QRectF& page) {
  return {page.adjusted(kPlaneMargin, kPlaneMargin, -kSideWidth - kPlaneMargin, -kPlaneMargin)};
}

QString PlaneSlide::title() const {
  const Settings& settings = outcome->scene.settings;
  const QString name = QString::fromUtf8(kSamplers.at(size_t(settings.sampler)).label);
  return settings.sampler == Sampler::Refresh ? name : name + QString(", $M = %1$").arg(settings.innerSteps);
}

void PlaneSlide::paintPlane(SlideCanvas& canvas, const PlaneMap& map) const {
  const Ink& ink = canvas.ink;
  const plane::Scene& scene = outcome->scene;
  const QColor color = colorOf(scene.settings.sampler, ink);
  canvas.save();
  canvas.fillRect(map.box, ink.card);
  canvas.setClipRect(map.box);
  paintPrior(canvas, map, scene);
  paintReading(canvas, map, scene.reading);
  if (!scene.wholeRun) paintTrails(canvas, map, outcome->chosen.stops, position, color);
  if (withRefresh) paintParticles(canvas, map, {outcome->refresh.stops, position}, ink.refresh);
  paintParticles(canvas, map, {outcome->chosen.stops, position}, color);
  if (!scene.wholeRun && outcome->chosen.varianceKept < 1e-9)  // all are one point, which would be missed
    canvas.dot(map(BetweenStops(outcome->chosen.stops, position)[0]), 9, color);
  paintTarget(canvas, map, outcome->target);
  if (!scene.wholeRun) {
    canvas.dot(map(scene.x), 6.5, ink.text, QPen(ink.card, 2));
    canvas.formula({map(scene.x) + QPointF(10, -4), QSizeF(40, 24)}, "x_t", {24, ink.text}, Qt::AlignLeft);
  }
  canvas.restore();
}

void PlaneSlide::paint(SlideCanvas& canvas, const QRectF& page) const {
  const Ink& ink = canvas.ink;
  const plane::Scene& scene = outcome->scene;
  const Settings& settings = scene.settings;
  const PlaneMap map = mapOf(page);
  paintPlane(canvas, map);
  paintLegend(canvas, map.box, scene.wholeRun);
  canvas.prose({map.box.topLeft() + QPointF(16, 8), QSizeF(400, 36)}, progress(), {21, ink.text});

  const auto band = [&](double top, double height) {
    return QRectF(map.box.right() + 24, map.box.top() + top, kSideWidth - 32, height);
  };
  canvas.prose(band(0, 38), title(), {26, ink.text, true});
  canvas.prose(band(38, 24),
               scene.exactMoment ? "Exact moment, $m_y = \\rm{E}[z ∣ \\tilde x, y]$"
                                 : "Approximation (9), $c = κ v$ with $κ = " + figure(settings.kappa) + "$",
               {15, ink.muted});
  canvas.prose(band(82, 24), "The target's variance, kept", {16, ink.text, true});
  double top = 106;
  if (settings.sampler != Sampler::Refresh) {
    paintVarianceBar(canvas, band(top, 48), title(), outcome->chosen.varianceKept,
                     colorOf(settings.sampler, ink));
    top += 50;
  }
  paintVarianceBar(canvas, band(top, 48), "Point refresh, $M = 1$", outcome->refresh.varianceKept,
                   ink.refresh);
  if (distances) chartOf(*distances, settings, ink).paint(canvas, band(226, map.box.height() - 226), 16, 72);
}

QString PlaneSlide::progress() const {
  const plane::Scene& scene = outcome->scene;
  const int steps = int(outcome->chosen.stops.size()) - 1;
  if (scene.wholeRun) return QString("Outer step %1 of %2").arg(qRound(position * steps)).arg(steps);
  if (scene.settings.sampler == Sampler::Ddim)
    return "$σ = " + QString::number(std::lerp(scene.sigmaT, scene.sigmaNext, position), 'f', 2) + "$";
  return "$s = " + QString::number(position, 'f', 2) + "$";
}

}  // namespace dcts::learn
