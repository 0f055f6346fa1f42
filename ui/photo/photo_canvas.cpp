#include "ui/photo/photo_canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <cmath>

#include "ui/support/gestures.h"
#include "ui/support/held_key.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/overlay.h"

namespace dcts::ui {
namespace {

constexpr double kLargestScale = 32;
constexpr double kBlockyScale = 8;  ///< from here up, pixels show as the blocks that they are

}  // namespace

PhotoCanvas::PhotoCanvas(PhotoSession& session) : session_(session), layers_(session), tools_(session) {
  setAccessibleName("Photo");
  setAccessibleDescription(
      "Left and Right move the divider, or a tool's pointer. Enter clicks. Shift and the arrow keys pan.");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(240, 240);
  setBackgroundRole(QPalette::Shadow);
  setAutoFillBackground(true);
  connect(&session, &PhotoSession::changed, this, &PhotoCanvas::refresh);
  connect(&session, &PhotoSession::selectionChanged, this, &PhotoCanvas::showSelected);
  connect(&layers_, &PhotoLayers::changed, this, qOverload<>(&QWidget::update));
  watchHeldKey(this, Qt::Key_B, [this](bool held) {
    peeking_ = held;
    update();
  });
}

void PhotoCanvas::refresh() {
  if (seen_.lock() != session_.photo()) {
    seen_ = session_.photo();
    divider_ = 0.5;
    fit();
  }
  if (session_.tool().kind == Tool::Kind::Look) keyPointer_.reset();
  update();
}

void PhotoCanvas::showMarks(bool shown) {
  marks_ = shown;
  update();
}

void PhotoCanvas::setNews(const QString& news) {
  news_ = news;
  update();
}

double PhotoCanvas::fitScale() const {
  if (!session_.photo()) return 1;
  const QSizeF room = size().shrunkBy(QMargins() + space::kNormal);
  const QSize photo = session_.photo()->size();
  return std::min({room.width() / photo.width(), room.height() / photo.height(), kLargestScale});
}

double PhotoCanvas::actualScale() const {
  return session_.plan().options.enlargement / devicePixelRatio();
}

void PhotoCanvas::showActualSize() {
  moveTo(centre_, actualScale());
}

QTransform PhotoCanvas::view() const {
  // On whole pixels of the screen, so that 100% is sharp.
  const QPointF corner =
      QPointF(((QRectF(rect()).center() - centre_ * scale()) * devicePixelRatio()).toPoint()) /
      devicePixelRatio();
  return {scale(), 0, 0, scale(), corner.x(), corner.y()};
}

void PhotoCanvas::fit() {
  moveTo({}, 0);
}

void PhotoCanvas::moveTo(QPointF centre, double scale) {
  if (!session_.photo()) return;
  scale_ = scale;
  const QSizeF photo = session_.photo()->size();
  const auto held = [this](double wanted, double length, double room) {
    const double half = std::min(room / this->scale(), length) / 2;
    return std::clamp(wanted, half, length - half);
  };
  centre_ = {held(centre.x(), photo.width(), width()), held(centre.y(), photo.height(), height())};
  layers_.look(view().inverted().mapRect(QRectF(rect())).toAlignedRect(), this->scale() * devicePixelRatio());
  update();
  emit viewChanged();
}

void PhotoCanvas::zoomAround(double factor, QPointF anchor) {
  // A small photo is fitted above 100%, and can still go down to that.
  const double least = std::min(fitScale(), actualScale());
  const double wanted = std::clamp(scale() * factor, least, kLargestScale);
  if (wanted == fitScale()) return fit();
  moveTo(view().inverted().map(anchor) - (anchor - QRectF(rect()).center()) / wanted, wanted);
}

void PhotoCanvas::showSelected() {
  const auto face = session_.selected();
  if (!face) return fit();
  parentWidget()->layout()->activate();  // the face's panel has just taken its room
  const FaceFrame frame = frameOf(session_.plan().faces.at(*face).points);
  const double wanted = std::min(std::min(width(), height()) / (1.15 * frame.side), kLargestScale);
  moveTo(pointOf(frame.centre), wanted > fitScale() ? wanted : 0);
  moveDivider((view().map(pointOf(frame.centre)).x() - photoBox().left()) / photoBox().width());
}

void PhotoCanvas::resizeEvent(QResizeEvent* /*event*/) {
  moveTo(centre_, scale_);
}

QRect PhotoCanvas::photoBox() const {
  return session_.photo() ? view().mapRect(QRectF({}, session_.photo()->size())).toRect() & rect() : rect();
}

bool PhotoCanvas::wipes() const {
  const PhotoOptions& options = session_.plan().options;
  return session_.tool().kind == Tool::Kind::Look &&
         (options.correctFading || options.enlargement > 1 ||
          std::ranges::any_of(session_.results(),
                              [](const FaceResult& face) { return face.restored.layer != nullptr; }));
}

int PhotoCanvas::dividerX() const {
  return photoBox().left() + int(std::lround(divider_ * photoBox().width()));
}

bool PhotoCanvas::nearDivider(QPointF point) const {
  return wipes() && std::abs(point.x() - dividerX()) <= kGripRadius;
}

void PhotoCanvas::moveDivider(double share) {
  divider_ = std::clamp(share, 0.0, 1.0);
  update();
}

QString PhotoCanvas::hint() const {
  for (const QString& words : {news_, tools_.prompt(), session_.activity()})
    if (!words.isEmpty()) return words;
  return session_.ready() && session_.plan().faces.empty()
             ? "No face found. If there is one, press Add and click its eyes and mouth"
             : "";
}

void PhotoCanvas::paintEvent(QPaintEvent* /*event*/) {
  using Layer = PhotoLayers::Layer;
  QPainter painter(this);
  const QRect box = photoBox();
  // A shake is traced, and a face is placed, on the photo as it was.
  const Tool::Kind tool = session_.tool().kind;
  const bool original =
      peeking_ || (tool != Tool::Kind::Look && tool != Tool::Kind::Hint && tool != Tool::Kind::Brush);
  if (original || !wipes()) {
    paintSide(painter, original ? &Layer::before : &Layer::after, box);
  } else {
    paintSide(painter, &Layer::before, {box.topLeft(), QPoint(dividerX() - 1, box.bottom())});
    paintSide(painter, &Layer::after, {QPoint(dividerX(), box.top()), box.bottomRight()});
  }
  if (!peeking_ && (marks_ || tool != Tool::Kind::Look)) tools_.paint(painter, view());
  if (!peeking_ && wipes()) paintDivider(painter, box, dividerX());
  if (keyPointer_)
    paintBox(painter, QRectF(*keyPointer_, *keyPointer_).marginsAdded(QMarginsF() + 4), theme().accent,
             Qt::white);
  if (const QString words = hint(); !words.isEmpty())
    paintTag(painter, plainTag(words), rect().marginsRemoved({0, 0, 0, space::kNormal}),
             Qt::AlignBottom | Qt::AlignHCenter);
  if (showsFocus(*this)) paintBox(painter, rect(), Qt::transparent, theme().accent, 0);
}

void PhotoCanvas::paintSide(QPainter& painter, QImage PhotoLayers::Layer::* side, const QRect& part) const {
  if (part.isEmpty()) return;
  painter.save();
  painter.setClipRect(part);
  const auto& [whole, detail] = layers_.layers();
  const bool covered = view().mapRect(QRectF(detail.region)).toAlignedRect().contains(part);
  for (const PhotoLayers::Layer* layer : {&whole, &detail}) {
    const QImage& picture = layer->*side;
    if (picture.isNull() || (covered && layer == &whole)) continue;
    const QRectF target = view().mapRect(QRectF(layer->region));
    const double stretch = target.width() * devicePixelRatio() / picture.width();
    // Both sides get the same filter, although an enlarged result has more pixels.
    const bool blocky = target.width() * devicePixelRatio() / layer->after.width() >= kBlockyScale;
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          std::abs(stretch - 1) > 0.002 && (!blocky || layer == &whole));
    painter.drawImage(target, picture);
  }
  const bool before = side == &PhotoLayers::Layer::before;
  if (wipes() || peeking_)
    paintTag(painter, plainTag(before ? "Before" : "After"), photoBox(),
             Qt::AlignTop | (before ? Qt::AlignLeft : Qt::AlignRight));
  painter.restore();
}

void PhotoCanvas::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  lastPoint_ = event->position();
  keyPointer_.reset();
  drag_ = tools_.press(view().inverted().map(lastPoint_), view()) ? Drag::Tool : Drag::Undecided;
}

void PhotoCanvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  if (!event->buttons().testFlag(Qt::LeftButton)) {
    if (session_.tool().kind == Tool::Kind::Brush) return setCursor(brushCursor(session_.tool().width));
    const auto face = session_.plan().faceUnder(spotOf(view().inverted().map(point)));
    return setCursor(session_.tool().kind != Tool::Kind::Look ? Qt::CrossCursor
                     : nearDivider(point)                     ? Qt::SplitHCursor
                     : face && face != session_.selected()    ? Qt::PointingHandCursor
                     : fitted()                               ? Qt::ArrowCursor
                                                              : Qt::OpenHandCursor);
  }
  if (drag_ == Drag::Undecided) {
    if ((point - lastPoint_).manhattanLength() < QApplication::startDragDistance() / 2.0) return;
    drag_ = nearDivider(lastPoint_) || (fitted() && wipes())
                ? Drag::Wipe
                : Drag::Pan;  // with nothing to pan, any drag wipes
  }
  if (drag_ == Drag::Wipe) moveDivider((point.x() - photoBox().left()) / photoBox().width());
  if (drag_ == Drag::Pan) moveTo(centre_ - (point - lastPoint_) / scale(), scale_);
  if (drag_ == Drag::Tool) tools_.drag(view().inverted().map(point));
  lastPoint_ = point;
  update();
}

void PhotoCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  if (drag_ == Drag::Tool) tools_.release(view());
  if (drag_ == Drag::Undecided) tools_.click(view().inverted().map(event->position()), view());
  update();
}

void PhotoCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
  if (session_.tool().kind != Tool::Kind::Look) return mousePressEvent(event);
  drag_ = Drag::Pan;  // its release is no click
  lastPoint_ = event->position();
  fitted() ? zoomAround(std::max(1 / zoom(), 2.0), lastPoint_) : fit();
}

void PhotoCanvas::wheelEvent(QWheelEvent* event) {
  zoomAround(wheelZoom(*event), event->position());
}

void PhotoCanvas::keyPressEvent(QKeyEvent* event) {
  constexpr double kPointerStride = 4;
  const int key = event->key();
  const QPointF direction = arrowDirection(key);
  const QPointF pointer = keyPointer_.value_or(QRectF(rect()).center());
  if (key == Qt::Key_Home || key == Qt::Key_End)
    moveDivider(key == Qt::Key_End ? 1 : 0);
  else if (key == Qt::Key_Return || key == Qt::Key_Enter)
    tools_.click(view().inverted().map(pointer), view());
  else if (direction.isNull())
    QWidget::keyPressEvent(event);
  else if (event->modifiers().testFlag(Qt::ShiftModifier))
    moveTo(centre_ + direction * kKeyStride * width() / scale(), scale_);
  else if (session_.tool().kind != Tool::Kind::Look)
    keyPointer_ = pointer + direction * kPointerStride;
  else
    moveDivider(divider_ + direction.x() * kKeyStride);
  update();
}

}  // namespace dcts::ui
