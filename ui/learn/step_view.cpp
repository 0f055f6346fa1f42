#include "ui/learn/step_view.h"

#include <QKeyEvent>

#include "ui/support/convert.h"
#include "ui/theme/theme.h"

namespace dcts::ui {
namespace {

/// What to say over pictures that are out of date for more than a moment.
QString waitingWords(const Scrubber& scrubber) {
  if (scrubber.waits())
    return "This step is about " + duration(scrubber.secondsToPlace()) + " away. Press Compute, or Ctrl+R.";
  if (scrubber.shown() || (!scrubber.locked() && scrubber.slide().opened)) return {};
  if (scrubber.runner().inLongRun()) return "Waiting for the run in Restore to end";
  return scrubber.locked() ? "On the way to this step: about " + duration(scrubber.secondsToPlace()) + " left"
                           : "";
}

}  // namespace

using learn::StepPart;

StepView::StepView(Scrubber& scrubber) : scrubber_(scrubber) {
  setAccessibleName("Opened step");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&scrubber, &Scrubber::changed, this, &StepView::follow);
  connect(&scrubber, &Scrubber::progressed, this, &StepView::follow);
}

void StepView::follow() {
  const learn::StepSlide& slide = scrubber_.slide();
  const decltype(painted_) now{slide.opened, slide.curves, slide.closeUp, waitingWords(scrubber_)};
  if (std::exchange(painted_, now) == now) return;
  const learn::PartText text = slide.text(slide.closeUp.value_or(StepPart::Flow));
  setAccessibleDescription(learn::spoken(text.title + ": " + text.numbers + ". " + text.meaning) +
                           " Left and right arrows go through the parts.");
  update();
}

QPointF StepView::placeOf(StepPart part) const {
  return scrubber_.slide().cellOf(part, fit().page).center() * fit().scale;
}

std::optional<StepPart> StepView::partAt(QPointF place) const {
  for (size_t index = 0; index < learn::kStepPartKeys.size(); ++index)
    if (scrubber_.slide().cellOf(StepPart(index), fit().page).contains(place / fit().scale))
      return StepPart(index);
  return {};
}

void StepView::paintEvent(QPaintEvent* /*event*/) {
  learn::SlideCanvas canvas(this, learn::Ink::of(theme().dark));
  canvas.fillRect(rect(), canvas.ink.ground);
  canvas.scale(fit().scale, fit().scale);
  scrubber_.slide().paint(canvas, fit().page);
  paintWait(canvas);
}

void StepView::paintWait(learn::SlideCanvas& canvas) const {
  const QString words = waitingWords(scrubber_);
  if (words.isEmpty()) return;
  const QRectF note(fit().page.center() - QPointF(290, 28), QSizeF(580, 56));
  canvas.card(note + QMarginsF(1, 1, 1, 1), canvas.ink.flow, 9);
  canvas.card(note, canvas.ink.ground);
  canvas.plain(note, words, {18, canvas.ink.text}, Qt::AlignHCenter);
}

void StepView::mousePressEvent(QMouseEvent* event) {
  const std::optional<StepPart> part = partAt(event->position());
  scrubber_.setCloseUp(part == scrubber_.slide().closeUp ? std::nullopt : part);
}

void StepView::mouseMoveEvent(QMouseEvent* event) {
  setCursor(partAt(event->position()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

// The overview comes before the first part and after the last.
void StepView::keyPressEvent(QKeyEvent* event) {
  constexpr int kOverview = int(learn::kStepPartKeys.size());
  const std::optional<StepPart>& now = scrubber_.slide().closeUp;
  const auto turn = [&](int by) {
    const int next = ((now ? int(*now) : kOverview) + by) % (kOverview + 1);
    scrubber_.setCloseUp(next == kOverview ? std::nullopt : std::optional(StepPart(next)));
  };
  if (event->key() == Qt::Key_Right) return turn(1);
  if (event->key() == Qt::Key_Left) return turn(kOverview);
  if (event->key() == Qt::Key_Up) return scrubber_.setCloseUp({});
  QWidget::keyPressEvent(event);
}

}  // namespace dcts::ui
