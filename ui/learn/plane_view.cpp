#include "ui/learn/plane_view.h"

#include <QKeyEvent>

#include "ui/theme/theme.h"

namespace dcts::ui {

using plane::Point;

PlaneView::PlaneView(PlaneLab& lab) : lab_(lab) {
  setAccessibleName("Particles");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&lab, &PlaneLab::moved, this, &PlaneView::follow);
  connect(&lab, &PlaneLab::changed, this, [this] {
    if (held_ && std::ranges::count(PlaneHandle::allOf(lab_.scene()), *held_) == 0) hold({});
  });
}

void PlaneView::follow() {
  const learn::PlaneSlide& slide = lab_.slide();
  if (slide.outcome && std::exchange(describedOutcome_, slide.outcome) != slide.outcome)
    setAccessibleDescription(
        QString("%1 keeps %2% of the target's variance. N chooses a handle, and arrows move it.")
            .arg(learn::spoken(slide.title()))
            .arg(100 * slide.outcome->chosen.varianceKept, 0, 'f', 0));
  update();
}

bool PlaneView::event(QEvent* event) {
  if (event->type() == QEvent::Leave) held_.reset();
  if (event->type() == QEvent::Enter || event->type() == QEvent::Leave) update();
  return QWidget::event(event);
}

void PlaneView::paintEvent(QPaintEvent* /*event*/) {
  learn::SlideCanvas canvas(this, learn::Ink::of(theme().dark));
  canvas.fillRect(rect(), canvas.ink.ground);
  if (!lab_.slide().outcome) return;
  canvas.scale(fit().scale, fit().scale);
  lab_.slide().paint(canvas, fit().page);
  if (underMouse() || held_) paintHandles(canvas);
}

// They are drawn on the scene of the particles, so that the picture is all of one moment.
void PlaneView::paintHandles(learn::SlideCanvas& canvas) const {
  using Kind = PlaneHandle::Kind;
  const learn::Ink& ink = canvas.ink;
  const plane::Scene& scene = lab_.slide().outcome->scene;
  const QRectF box = map().box;
  canvas.setClipRect(box);
  for (const PlaneHandle& handle : PlaneHandle::allOf(scene)) {
    const QPointF at = map()(handle.place(scene));
    const QColor color = handle.kind == Kind::State ? ink.text
                         : handle.blob < 0          ? ink.measurement
                                                    : ink.muted;
    if (handle == held_) canvas.dot(at, 13, learn::faded(color, 0.3));
    if (handle.kind == Kind::State || handle.kind == Kind::Line || handle.kind == Kind::Centre)
      canvas.dot(at, 6.5, color, QPen(ink.card, 2));
    else
      canvas.dot(at, 4, ink.card, QPen(color, 1.6));
  }
  canvas.prose({box.left(), box.top() + 14, box.width() - 16, 24},
               held_ ? held_->hint() : "Drag a handle. Double-click to add a Gaussian", {14, ink.muted},
               Qt::AlignRight);
}

/// The nearest handle in reach, or else the one that moves the shape under the mouse.
std::optional<PlaneHandle> PlaneView::handleAt(QPointF place) const {
  constexpr double kReach = 0.2;
  if (!map().box.contains(place / fit().scale)) return {};
  const plane::Scene& scene = lab_.scene();
  const Point point = pointAt(place);
  const auto gap = [&](const PlaneHandle& handle) { return (handle.place(scene) - point).length(); };
  if (const PlaneHandle nearest = std::ranges::min(PlaneHandle::allOf(scene), {}, gap); gap(nearest) < kReach)
    return nearest;
  for (int index = int(scene.blobs.size()) - 1; index >= 0; --index) {
    const plane::Blob& blob = scene.blobs[index];
    const Point offset = point - blob.centre, axis = Point::heading(blob.angle);
    if (std::hypot(offset.dot(axis) / blob.along, offset.dot(axis.turned()) / blob.across) < 2)
      return PlaneHandle{PlaneHandle::Kind::Centre, index};
  }
  if (std::abs(scene.reading.direction().dot(point) - scene.reading.value()) < kReach)
    return PlaneHandle{PlaneHandle::Kind::Line};
  return {};
}

void PlaneView::hold(std::optional<PlaneHandle> handle) {
  if (std::exchange(held_, handle) == handle) return;
  setCursor(held_ ? Qt::OpenHandCursor : Qt::ArrowCursor);
  update();
}

void PlaneView::moveHeld(Point to) {
  const Point corner = map()(map().box.topRight()) - Point{0.1, 0.1};
  const double across = std::min(corner.x, plane::Scene::kFurthest),
               up = std::min(corner.y, plane::Scene::kFurthest);
  to = {std::clamp(to.x, -across, across), std::clamp(to.y, -up, up)};
  if (held_) lab_.edit([handle = *held_, to](plane::Scene& scene) { handle.moveTo(scene, to); });
}

void PlaneView::addBlob(Point centre) {
  const int count = int(lab_.scene().blobs.size());
  if (count == plane::Scene::kMostBlobs)
    return emit lab_.failed(
        QString("The prior has %1 Gaussians at most. Double-click one to remove it.").arg(count));
  lab_.edit([](plane::Scene& scene) { scene.blobs.emplace_back(); });
  hold(PlaneHandle{PlaneHandle::Kind::Centre, count});
  moveHeld(centre);
}

void PlaneView::removeHeldBlob() {
  if (!held_ || held_->blob < 0 || lab_.scene().blobs.size() == 1) return;
  lab_.edit([index = held_->blob](plane::Scene& scene) { scene.blobs.erase(scene.blobs.begin() + index); });
  hold({});
}

void PlaneView::weighHeldBlob(double factor) {
  if (!held_ || held_->blob < 0) return;
  lab_.edit([index = held_->blob, factor](plane::Scene& scene) {
    double& weight = scene.blobs[index].weight;
    weight = std::clamp(weight * factor, plane::Blob::kLeastWeight, plane::Blob::kMostWeight);
  });
}

void PlaneView::mousePressEvent(QMouseEvent* event) {
  hold(handleAt(event->position()));
  if (held_) grip_ = held_->place(lab_.scene()) - pointAt(event->position());
}

void PlaneView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton))
    moveHeld(pointAt(event->position()) + grip_);
  else
    hold(handleAt(event->position()));
}

void PlaneView::mouseDoubleClickEvent(QMouseEvent* event) {
  hold(handleAt(event->position()));
  grip_ = {};
  if (held_ && held_->blob >= 0)
    removeHeldBlob();
  else if (map().box.contains(event->position() / fit().scale))
    addBlob(pointAt(event->position()));
}

void PlaneView::wheelEvent(QWheelEvent* event) {
  hold(handleAt(event->position()));
  weighHeldBlob(std::pow(1.2, event->angleDelta().y() / 120.0));
}

void PlaneView::keyPressEvent(QKeyEvent* event) {
  const std::vector<PlaneHandle> all = PlaneHandle::allOf(lab_.scene());
  const auto nudge = [&](Point by) {
    if (!held_) hold(all.front());
    moveHeld(held_.value_or(all.front()).place(lab_.scene()) + by * 0.1);
  };
  switch (event->key()) {
    case Qt::Key_N: {
      const bool back = event->modifiers().testFlag(Qt::ShiftModifier);
      if (!held_) return hold(back ? all.back() : all.front());
      const auto now = std::ranges::find(all, *held_) - all.begin();
      return hold(all[(now + (back ? std::ssize(all) - 1 : 1)) % std::ssize(all)]);
    }
    case Qt::Key_Left:
      return nudge({-1, 0});
    case Qt::Key_Right:
      return nudge({1, 0});
    case Qt::Key_Up:
      return nudge({0, 1});
    case Qt::Key_Down:
      return nudge({0, -1});
    case Qt::Key_Plus:
      return weighHeldBlob(1.2);
    case Qt::Key_Minus:
      return weighHeldBlob(1 / 1.2);
    case Qt::Key_Insert:
      return addBlob({});
    case Qt::Key_Delete:
      return removeHeldBlob();
    default:
      QWidget::keyPressEvent(event);
  }
}

}  // namespace dcts::ui
