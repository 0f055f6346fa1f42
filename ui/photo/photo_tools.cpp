#include "ui/photo/photo_tools.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/widgets/controls.h"
#include "ui/widgets/overlay.h"

namespace dcts::ui {
namespace {

constexpr std::array kFaceSpots{&FacePoints::leftEye, &FacePoints::rightEye, &FacePoints::mouth};
constexpr double kReach = 14;  // on the screen
// On a photo, the dark theme's colours read best in either theme.
const QColor kChosenMark(0x6ea0ff);
const QColor kDoubtMark(0xff8577);

bool within(QPointF a, QPointF b, const QTransform& view) {
  return QLineF(view.map(a), view.map(b)).length() <= kReach;
}

/// With a dark rim, to be seen on anything.
void strokeMark(QPainter& painter, const QPainterPath& path, const QColor& colour, double width) {
  painter.strokePath(
      path, QPen(QColor(0, 0, 0, colour.alpha() / 3), width + 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.strokePath(path, QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void paintRing(QPainter& painter, QPointF centre, double radius, const QColor& fill) {
  QPainterPath ring;
  ring.addEllipse(centre, radius, radius);
  painter.fillPath(ring, fill);
  strokeMark(painter, ring, Qt::white, 1.5);
}

}  // namespace

PhotoTools::PhotoTools(PhotoSession& session) : session_(session) {
  connect(&session, &PhotoSession::changed, this, [this] {
    if (std::exchange(inHand_, session_.tool()) == session_.tool()) return;
    trail_.clear();
    held_ = nullptr;
  });
}

bool PhotoTools::press(QPointF place, const QTransform& view) {
  if (const auto face = session_.selected(); face && inHand_.kind == Tool::Kind::Align)
    for (const auto spot : kFaceSpots)
      if (within(pointOf(pointsOf(*face).*spot), place, view)) held_ = spot;
  if (held_ == nullptr && inHand_.kind != Tool::Kind::DrawShake && inHand_.kind != Tool::Kind::Brush)
    return false;
  trail_ = {place};
  return true;
}

void PhotoTools::drag(QPointF place) {
  if (!trail_.isEmpty()) trail_ << place;
}

void PhotoTools::release(const QTransform& view) {
  const auto face = session_.selected();
  const FacePoints moved = face ? pointsOf(*face) : FacePoints{};
  std::vector<Spot> path;
  std::ranges::transform(std::exchange(trail_, {}), std::back_inserter(path), spotOf);
  const bool aligning = std::exchange(held_, nullptr) != nullptr;
  if (inHand_.kind == Tool::Kind::Brush && !path.empty()) return brush(path, view);
  if (path.size() < 2) return;
  if (aligning) return session_.editFace("alignment", [&](FacePlan& plan) { plan.moveTo(moved); });
  session_.editFace("shake", [&](FacePlan& plan) { plan.shake = {Shake::Kind::Drawn, pathShake(path)}; });
  session_.toggleTool({});
}

void PhotoTools::click(QPointF place, const QTransform& view) {
  if (inHand_.kind == Tool::Kind::AddFace) return addPoint(place);
  if (inHand_.kind == Tool::Kind::Hint) return dab(place, view);
  if (inHand_.kind == Tool::Kind::Brush) return brush({spotOf(place)}, view);
  const auto face = session_.plan().faceUnder(spotOf(place));
  if (face && face != session_.selected()) session_.select(face);
}

void PhotoTools::addPoint(QPointF place) {
  trail_ << place;
  if (trail_.size() < 3) return;
  const QPolygonF points = std::exchange(trail_, {});
  const size_t count = session_.plan().faces.size();
  session_.edit("new face", [&](PhotoPlan& plan) {
    plan.addFace({spotOf(points[0]), spotOf(points[1]), spotOf(points[2])}, session_.photo()->size());
  });
  if (session_.plan().faces.size() > count) session_.select(count);
}

void PhotoTools::dab(QPointF place, const QTransform& view) {
  session_.edit("colour hint", [&](PhotoPlan& plan) {
    const auto isHit = [&](const ColourHint& hint) {
      return QLineF(view.map(pointOf(hint.place)), view.map(place)).length() <= kReach / 2;
    };
    for (FacePlan& face : plan.faces)
      if (std::erase_if(face.hints, isHit) > 0) return;
    const QColor& colour = inHand_.colour;
    plan.addHint(
        {spotOf(place), 0, {uint8_t(colour.red()), uint8_t(colour.green()), uint8_t(colour.blue())}});
  });
}

void PhotoTools::brush(const std::vector<Spot>& path, const QTransform& view) {
  constexpr double kLeastRadius = 0.75;  // a thinner one could pass between the pixels' centres
  const Stroke stroke{std::max(inHand_.width / 2 / view.m11(), kLeastRadius), path};
  session_.edit("brush stroke", [&](PhotoPlan& plan) { plan.addScratches({&stroke, 1}); });
}

FacePoints PhotoTools::pointsOf(size_t index) const {
  FacePoints points = session_.plan().faces.at(index).points;
  if (held_ != nullptr && !trail_.isEmpty() && index == session_.selected())
    points.*held_ = spotOf(pointOf(points.*held_) + trail_.back() - trail_.front());
  return points;
}

QString PhotoTools::prompt() const {
  switch (inHand_.kind) {
    case Tool::Kind::AddFace:
      return QStringList{"Click the middle of one eye", "Now the other eye", "Now the middle of the mouth"}
          .value(trail_.size());
    case Tool::Kind::Align:
      return "Drag the rings onto the eyes and the middle of the mouth";
    case Tool::Kind::Hint:
      return "Click hair, lips or eyes to colour them. Click a dab to remove it";
    case Tool::Kind::DrawShake:
      return "Zoom in on the streak that a point of light left, and trace it";
    case Tool::Kind::Brush:
      return "Paint over scratches inside the squares. Hold B to see them again";
    case Tool::Kind::Look:
      break;
  }
  return {};
}

void PhotoTools::paint(QPainter& painter, const QTransform& view) const {
  painter.setRenderHint(QPainter::Antialiasing);
  for (size_t index = 0; index < session_.plan().faces.size(); ++index) paintFace(painter, view, index);
  if (inHand_.kind == Tool::Kind::AddFace)
    for (const QPointF point : trail_) paintRing(painter, view.map(point), 5, kChosenMark);
  if (inHand_.kind == Tool::Kind::Brush) paintBrushTrail(painter, view.map(trail_), inHand_.width);
  if (inHand_.kind == Tool::Kind::DrawShake) {
    QPainterPath path;
    path.addPolygon(view.map(trail_));
    strokeMark(painter, path, kChosenMark, 2);
  }
}

// The square that the brush covers, and the strokes that the result on show has not filled yet.
void PhotoTools::paintScratches(QPainter& painter, const QTransform& view, size_t index) const {
  const FacePlan& face = session_.plan().faces[index];
  if (!face.selected) return;
  const auto onScreen = [&](const auto& spots) {
    QPolygonF points;
    for (const Spot& spot : spots) points << view.map(pointOf(spot));
    return points;
  };
  QPainterPath square;
  square.addPolygon(onScreen(frameOf(face.points).corners()));
  square.closeSubpath();
  strokeMark(painter, square, kChosenMark, 1.5);
  const auto& result = session_.shown(index);
  const size_t filled = result ? result->restored.face.scratches.size() : 0;
  for (size_t i = filled; i < face.scratches.size(); ++i)
    paintBrushTrail(painter, onScreen(face.scratches[i].path), 2 * face.scratches[i].radius * view.m11());
}

void PhotoTools::paintFace(QPainter& painter, const QTransform& view, size_t index) const {
  if (inHand_.kind == Tool::Kind::Brush) return paintScratches(painter, view, index);
  const FacePlan& face = session_.plan().faces[index];
  const auto& result = session_.shown(index);
  const bool chosen = index == session_.selected();
  const bool doubtful = face.selected && result && result->restored.doubt >= kDoubtful;
  const QColor colour = chosen     ? kChosenMark
                        : doubtful ? kDoubtMark
                                   : QColor(255, 255, 255, face.selected ? 220 : 110);

  // Corners alone, well clear of the features.
  const FaceFrame frame = frameOf(face.points);
  const auto at = [&](double u, double v) { return view.map(pointOf(frame.at(0.72 * u, 0.05 + 0.85 * v))); };
  const double arm = std::min(0.4, 36 / (frame.side * view.m11()));
  QPainterPath corners;
  for (const int u : {-1, 1})
    for (const int v : {-1, 1})
      corners.addPolygon(QPolygonF{at(u * (1 - 1.2 * arm), v), at(u, v), at(u, v * (1 - arm))});
  strokeMark(painter, corners, colour, chosen ? 2 : 1.5);
  QRectF badge(0, 0, index < 9 ? 18 : 24, 18);
  badge.moveCenter(at(0, 1));
  paintBox(painter, badge, chosen || doubtful ? colour : QColor(16, 16, 16, 190), {}, 9);
  painter.setFont(fontOf(Type::Heading));
  painter.setPen(chosen || doubtful ? QColor(Qt::black) : colour);
  painter.drawText(badge, Qt::AlignCenter, QString::number(index + 1));

  if (chosen && inHand_.kind == Tool::Kind::Align)
    for (const auto spot : kFaceSpots)
      paintRing(painter, view.map(pointOf(pointsOf(index).*spot)), 9, Qt::transparent);
  if (inHand_.kind == Tool::Kind::Hint)
    for (const ColourHint& hint : face.hints)
      paintRing(painter, view.map(pointOf(hint.place)), 5, QColor(hint.rgb[0], hint.rgb[1], hint.rgb[2]));
}

}  // namespace dcts::ui
