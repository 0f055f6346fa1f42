#pragma once

#include <QTransform>

#include "ui/photo/photo_session.h"

class QPainter;

namespace dcts::ui {

/// The marks on the photo, and what the tool in hand makes of the pointer. Places are the photo's, and `view`
/// takes them to the screen.
class PhotoTools : public QObject {
 public:
  explicit PhotoTools(PhotoSession& session);

  /// Whether the tool takes a drag from here. If not, a drag moves the view.
  bool press(QPointF place, const QTransform& view);
  void drag(QPointF place);
  void release(const QTransform& view);
  void click(QPointF place, const QTransform& view);

  /// What to do next; empty while the person only looks.
  QString prompt() const;
  void paint(QPainter& painter, const QTransform& view) const;

 private:
  void addPoint(QPointF place);
  void dab(QPointF place, const QTransform& view);
  void brush(const std::vector<Spot>& path, const QTransform& view);
  void paintScratches(QPainter& painter, const QTransform& view, size_t index) const;
  void paintFace(QPainter& painter, const QTransform& view, size_t index) const;
  /// With the one that is being dragged.
  FacePoints pointsOf(size_t index) const;

  PhotoSession& session_;
  Tool inHand_;
  QPolygonF trail_;  ///< the points clicked, or the path drawn, so far
  Spot FacePoints::* held_ = nullptr;
};

}  // namespace dcts::ui
