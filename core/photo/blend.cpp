#include "photo/blend.h"

#include <opencv2/imgproc.hpp>

#include "photo/face_grid.h"
#include "photo/face_layer.h"
#include "photo/scratches.h"

namespace dcts {
namespace {

float mendedAt(const FaceLayer& layer, cv::Point pixel) {
  return layer.bounds.contains(pixel) ? layer.mended(pixel - layer.bounds.tl()) : 0;
}

/// A face's share of each pixel of `area`, enlarged `zoom` times, or nothing if it has none.
/// Its mask is a rounded square that fades towards the canvas's edge, but for its scratches. Where masks
/// overlap, the nearer face prevails.
std::vector<Plane> sharesIn(const std::vector<BlendedFace>& faces, cv::Rect area, int zoom, cv::Size photo) {
  constexpr float kPrecedence = 14, kFrameOverCanvas = float(kFaceSide) / kCanvasSide;
  const cv::Size size = area.size() * zoom;
  std::vector<Plane> shares(faces.size());
  std::vector<size_t> near;
  for (size_t i = 0; i < faces.size(); ++i)
    if (!(boundsOf(faces[i].frame.getCanvasFrame(), photo) & area).empty()) near.push_back(i);
  if (near.empty()) return shares;

  Plane uncovered(size, 1.F), claims(size, 1e-30F);
  for (const size_t i : near) {
    const auto place = [&](double x, double y) {
      return cv::Point2f(
          placeInFrame(faces[i].frame, {area.x + (x + 0.5) / zoom, area.y + (y + 0.5) / zoom}));
    };
    const cv::Point2d across = placeInFrame({{}, faces[i].frame.side, faces[i].frame.angle}, {1.0 / zoom, 0});
    const FaceLayer* layer = faces[i].layer.get();
    const bool scratched = layer != nullptr && !layer->mended.empty();
    shares[i].create(size);
    for (int y = 0; y < size.height; ++y) {
      const cv::Point2d first = place(0, y);
      for (int x = 0; x < size.width; ++x) {
        const cv::Point2f at = first + across * x;
        const float uu = at.x * at.x, vv = at.y * at.y;
        float mask = computeFrameMask(kFrameOverCanvas * at.x, kFrameOverCanvas * at.y);
        if (scratched && std::max(uu, vv) < 1)
          mask = std::max(mask, mendedAt(*layer, area.tl() + cv::Point(x / zoom, y / zoom)));
        uncovered(y, x) *= 1 - mask;
        claims(y, x) += shares[i](y, x) =
            near.size() == 1 || mask == 0 ? mask : mask * std::exp(-kPrecedence * (uu + 0.6F * vv));
      }
    }
  }
  const Plane scale = (1 - uncovered) / claims;
  for (const size_t i : near) shares[i] = shares[i].mul(scale);
  return shares;
}

/// A part of the photo as floats, in the result's layout and units.
class Tile {
 public:
  Tile(const PixelView& photo, const PixelView& result, cv::Rect area)
      : layout_(result), unit_(result.deep ? 257 : 1) {
    matOf(photo)(area).convertTo(values_, CV_32F);
    if (photo.channels == result.channels) return;
    std::vector<cv::Mat> channels(3, values_);
    channels.resize(result.channels, Plane(area.size(), 255 * unit_));
    cv::merge(channels, values_);
  }

  /// Adds share·change to the pixels from `corner` on. `change` is in one channel of kLumaChroma.
  template <class Value>
  void add(const cv::Mat_<Value>& change, int channel, const Plane& share, float gain, cv::Point corner) {
    static const cv::Matx33f kToRgb = toLumaChroma().inv();
    const int channels = layout_.channels;
    if (channels == 1 && channel > 0) return;
    for (int c = 0; c < std::min(channels, 3); ++c) {
      const float factor = gain * unit_ * kToRgb(layout_.blueFirst ? 2 - c : c, channel);
      for (int y = 0; y < change.rows; ++y) {
        float* row = values_.ptr<float>(corner.y + y, corner.x) + c;
        const Value* amounts = change[y];
        const float* shares = share[y];
        for (int x = 0; x < change.cols; ++x) row[x * channels] += factor * shares[x] * amounts[x];
      }
    }
  }

  void enlarge(int zoom) {
    if (const Plane hidden = findTransparentPixels(values_);
        !hidden.empty()) {  // their colors must not bleed
      std::vector<cv::Mat> channels;
      cv::split(values_, channels);
      for (int c = 0; c < 3; ++c) channels[c] = filledIn(channels[c], hidden);
      cv::merge(channels, values_);
    }
    cv::resize(values_, values_, {}, zoom, zoom, cv::INTER_LANCZOS4);
  }

  void stretch(const PhotoColour& colour) {
    cv::Scalar gain = cv::Scalar::all(1), black;
    for (int c = 0; c < std::min(layout_.channels, 3); ++c) {
      const int from = layout_.blueFirst ? 2 - c : c;
      black[c] = colour.black[from] * unit_;
      gain[c] = 255 / (colour.white[from] - colour.black[from]);
    }
    values_ -= black;
    cv::multiply(values_, gain, values_);
  }

  void write(cv::Rect part, const cv::Mat& pixels) const { values_(part).convertTo(pixels, pixels.type()); }

 private:
  PixelView layout_;
  float unit_;  ///< one level
  cv::Mat values_;
};

cv::Rect zoomed(cv::Rect area, int zoom) {
  return {area.tl() * zoom, area.size() * zoom};
}

void blendTile(const PixelView& photo, const Blend& blend, cv::Rect wanted, const PixelView& result,
               const cv::Mat& pixels) {
  constexpr int kLanczosReach = 4;
  const cv::Size size(photo.width, photo.height);
  const int zoom = blend.enlargement, margin = zoom > 1 ? kLanczosReach : 0;
  const cv::Rect area =
      (wanted - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & cv::Rect({}, size);
  const auto changes = [&](const BlendedFace& face) {
    return face.layer && !(face.layer->bounds & area).empty();
  };
  const bool touched = blend.strength > 0 && std::ranges::any_of(blend.faces, changes);
  if (!touched && zoom == 1 && !blend.stretch && photo.channels == result.channels)
    return matOf(photo)(wanted).copyTo(pixels);

  Tile tile(photo, result, area);
  // Calls add(layer, its part that lies in the tile, its share there, that part's corner in the tile).
  const auto forLayers = [&](int scale, const auto& add) {
    if (!touched) return;
    const std::vector<Plane> shares = sharesIn(blend.faces, area, scale, size);
    for (size_t i = 0; i < shares.size(); ++i) {
      if (shares[i].empty() || !changes(blend.faces[i])) continue;
      const FaceLayer& layer = *blend.faces[i].layer;
      const cv::Rect common = layer.bounds & area, inTile = zoomed(common - area.tl(), scale);
      add(layer, zoomed(common - layer.bounds.tl(), scale), shares[i](inTile), inTile.tl());
    }
  };
  const auto strength = float(blend.strength);
  forLayers(1, [&](const FaceLayer& layer, cv::Rect part, const Plane& share, cv::Point corner) {
    for (int c = 0; c < 3; ++c)
      tile.add(layer.change[c](part), c, share, strength / FaceLayer::kStepsPerLevel, corner);
  });
  if (zoom > 1) {
    tile.enlarge(zoom);
    forLayers(zoom, [&](const FaceLayer& layer, cv::Rect part, const Plane& share, cv::Point corner) {
      if (layer.finer.contains(zoom)) tile.add(layer.finer.at(zoom)(part), 0, share, strength, corner);
    });
  }
  if (blend.stretch) tile.stretch(*blend.stretch);
  tile.write(zoomed(wanted - area.tl(), zoom), pixels);
}

}  // namespace

std::array<int, 4> changedPixels(const FaceFrame& frame, int photoWidth, int photoHeight) {
  const cv::Rect bounds = boundsOf(frame.getCanvasFrame(), {photoWidth, photoHeight});
  return {bounds.x, bounds.y, bounds.width, bounds.height};
}

BlendedFace reducedFace(const BlendedFace& face, double scaleX, double scaleY) {
  const FaceFrame& frame = face.frame;
  BlendedFace reduced{{{frame.centre.x * scaleX, frame.centre.y * scaleY}, frame.side * scaleX, frame.angle},
                      {}};
  if (!face.layer) return reduced;
  const cv::Rect from = face.layer->bounds;
  auto layer = std::make_shared<FaceLayer>();
  layer->bounds = {cv::Point(cvFloor(from.x * scaleX), cvFloor(from.y * scaleY)),
                   cv::Point(cvCeil(from.br().x * scaleX), cvCeil(from.br().y * scaleY))};
  const cv::Point2d origin(layer->bounds.x / scaleX - from.x, layer->bounds.y / scaleY - from.y);
  for (int c = 0; c < 3; ++c)
    resampled(Plane(face.layer->change[c]), origin, 1 / scaleX, layer->bounds.size())
        .convertTo(layer->change[c], CV_16S);
  if (!face.layer->mended.empty())
    layer->mended =
        cv::min(Plane(2 * resampled(face.layer->mended, origin, 1 / scaleX, layer->bounds.size())), 1.0);
  reduced.layer = layer;
  return reduced;
}

void blendFaces(const PixelView& photo, const Blend& blend, int left, int top, const PixelView& result,
                const std::stop_token& stop) {
  constexpr int kTileSide = 192;
  const int zoom = blend.enlargement;
  const cv::Rect region(left, top, result.width / zoom, result.height / zoom);
  const int columns = (region.width + kTileSide - 1) / kTileSide,
            rows = (region.height + kTileSide - 1) / kTileSide;
  cv::parallel_for_({0, columns * rows}, [&](const cv::Range& tiles) {
    for (int i = tiles.start; i < tiles.end && !stop.stop_requested(); ++i) {
      const cv::Rect wanted =
          cv::Rect(left + i % columns * kTileSide, top + i / columns * kTileSide, kTileSide, kTileSide) &
          region;
      blendTile(photo, blend, wanted, result, matOf(result)(zoomed(wanted - region.tl(), zoom)));
    }
  });
  throwIfStopped(stop);
}

}  // namespace dcts
