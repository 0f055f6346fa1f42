#pragma once

#include "ui/photo/photo_session.h"

namespace dcts::ui {

/// Keeps before and after ready to paint: the whole photo coarsely, and the part on show at the screen's own
/// resolution. They are composed off the window's thread, and the last ones stay until the next exist.
class PhotoLayers : public QObject {
  Q_OBJECT

 public:
  struct Layer {
    QRect region;  ///< in the photo's pixels
    QImage before;
    QImage after;
  };

  explicit PhotoLayers(PhotoSession& session);
  ~PhotoLayers() override { stop_.request_stop(); }

  /// `scale` is the screen's pixels to one of the photo's.
  void look(const QRect& region, double scale);
  /// The coarse one first. Either may be empty.
  const std::array<Layer, 2>& layers() const { return layers_; }
  bool upToDate() const { return !busy_; }

 signals:
  void changed();

 private:
  struct Request {
    PhotoPointer photo;
    PhotoOptions options = {};
    std::vector<RestoredFace> faces = {};
    QRect region = {};
    double scale = 0;

    bool showsSameResult(const Request& other) const;
  };

  static std::array<Layer, 2> compose(const Request& request, Layer whole, const std::stop_token& stop);
  void advance();

  PhotoSession& session_;
  QRect region_;
  double scale_ = 0;
  Request done_;
  std::array<Layer, 2> layers_;
  bool busy_ = false;
  std::stop_source stop_;
  Background background_;
};

}  // namespace dcts::ui
