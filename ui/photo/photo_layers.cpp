#include "ui/photo/photo_layers.h"

namespace dcts::ui {
namespace {

/// The painter's own filter skips pixels when it reduces.
QImage reducedTo(const QImage& picture, QSize size) {
  if (size.width() >= picture.width()) return picture;
  return picture.scaled(size.expandedTo({1, 1}), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

}  // namespace

bool PhotoLayers::Request::showsSameResult(const Request& other) const {
  return photo == other.photo && options == other.options &&
         std::ranges::equal(faces, other.faces, [](const RestoredFace& a, const RestoredFace& b) {
           return a.layer == b.layer && a.face.points == b.face.points;
         });
}

PhotoLayers::PhotoLayers(PhotoSession& session) : session_(session) {
  connect(&session, &PhotoSession::changed, this, &PhotoLayers::advance);
}

void PhotoLayers::look(const QRect& region, double scale) {
  region_ = region;
  scale_ = scale;
  advance();
}

std::array<PhotoLayers::Layer, 2> PhotoLayers::compose(const Request& request, Layer whole,
                                                       const std::stop_token& stop) {
  const OpenPhoto& photo = *request.photo;
  whole.region = photo.file.pixels.rect();
  if (whole.before.isNull()) whole.before = photo.forScreen(photo.overview);
  if (whole.after.isNull())
    whole.after =
        photo.forScreen(composeReduced(photo.overview, photo.size(), request.faces, request.options));
  Layer part = whole;
  if (request.scale * photo.size().width() >= photo.overview.width()) {
    PhotoOptions options = request.options;
    if (request.scale <= 1) options.enlargement = 1;  // the screen could not show it
    part = {request.region, photo.forScreen(photo.file.pixels.copy(request.region)),
            photo.forScreen(composeRegion(photo.file.pixels, request.faces, options, request.region, stop))};
  }
  for (QImage* picture : {&part.before, &part.after})
    *picture = reducedTo(*picture, part.region.size() * request.scale);
  return {whole, part};
}

void PhotoLayers::advance() {
  if (session_.photo() != done_.photo) {
    layers_ = {};
    done_ = {session_.photo()};
  }
  if (busy_ || !session_.photo()) return;
  const Request request{session_.photo(), session_.plan().options, restoredFaces(session_.results()),
                        region_ & session_.photo()->file.pixels.rect(), scale_};
  const bool same = request.showsSameResult(done_);
  if (request.region.isEmpty() || (same && request.region == done_.region && request.scale == done_.scale))
    return;
  Layer whole = layers_[0];
  if (!same) whole.after = {};
  const auto finish = [this, request](const std::array<Layer, 2>& layers) {
    busy_ = false;
    if (request.photo == done_.photo) {
      layers_ = layers;
      done_ = request;
    }
    advance();
    emit changed();
  };
  busy_ = true;
  background_.run([request, whole, stop = stop_.get_token()] { return compose(request, whole, stop); },
                  finish,
                  [this, finish](const QString& message) {
                    finish(layers_);
                    emit session_.failed(message);
                  });
}

}  // namespace dcts::ui
