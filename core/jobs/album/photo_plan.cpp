#include "jobs/album/photo_plan.h"

#include <cmath>
#include <complex>

#include "base/error.h"

namespace dcts {
namespace {

const DegradationField* findDegradationField(std::string_view key) {
  const auto* field = std::ranges::find(kDegradationFields, key, &DegradationField::key);
  return field != kDegradationFields.end() ? field : nullptr;
}

void grant(const FaceWish& wish, FacePlan& face) {
  const auto valueFor = [&wish](std::string_view key, double otherwise) {
    return wish.key == key ? wish.value : otherwise;
  };
  if (const DegradationField* field = findDegradationField(wish.key))
    face.*field->given = wish.value;
  else if (wish.key == "seed")
    face.seed = int(wish.value);
  else
    face.moveTo(nudged(face.points, {valueFor("right", 0), valueFor("down", 0)}, valueFor("turn", 0),
                       valueFor("scale", 1)));
}

/// From the frame's centre, along its own axes, in halves of its side.
std::complex<double> offsetIn(const FaceFrame& frame, Spot place) {
  return std::complex(place.x - frame.centre.x, place.y - frame.centre.y) *
         std::polar(2 / frame.side, -frame.angle);
}

/// Whether the box around it does, on the frame's axes.
bool touches(const Stroke& stroke, const FaceFrame& frame) {
  const double reach = 1 + 2 * stroke.radius / frame.side;
  return std::ranges::all_of(
      std::array<std::complex<double>, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, [&](auto side) {
        return std::ranges::any_of(stroke.path,
                                   [&](Spot spot) { return (offsetIn(frame, spot) * side).real() < reach; });
      });
}

FacePlan& numberedFace(PhotoPlan& plan, int number) {
  if (number < 1 || number > int(plan.faces.size()))
    throw Error(text("There is no face ", number, ": the photo has ", plan.faces.size(), "."));
  return plan.faces[number - 1];
}

}  // namespace

Shake Shake::straight(double length, double degrees) {
  return {Kind::Straight, lineShake(length, degrees), length, degrees};
}

void FacePlan::moveTo(const FacePoints& moved) {
  frameOf(moved);
  points = moved;
  confidence = 1;
}

FaceRequest PhotoPlan::makeRequest(const FacePlan& face, const Prior& prior) const {
  return {{face.points,
           face.confidence,
           {face.grain, face.blur, face.resolution, face.shake.kernel},
           face.hints,
           face.selected,
           face.seed,
           face.scratches},
          options,
          sampling,
          prior};
}

std::optional<size_t> PhotoPlan::faceUnder(Spot place) const {
  std::optional<size_t> nearest;
  double least = INFINITY;
  for (size_t i = 0; i < faces.size(); ++i) {
    const auto offset = offsetIn(frameOf(faces[i].points), place);
    if (std::max(std::abs(offset.real()), std::abs(offset.imag())) > 1 || std::abs(offset) >= least) continue;
    least = std::abs(offset);
    nearest = i;
  }
  return nearest;
}

void PhotoPlan::addHint(ColourHint hint) {
  const auto face = faceUnder(hint.place);
  if (!face) throw Error("A colour hint must lie on a face or its hair.");
  if (hint.radius <= 0) hint.radius = frameOf(faces[*face].points).side / 64;
  faces[*face].hints.push_back(hint);
}

void PhotoPlan::addScratches(std::span<const Stroke> strokes) {
  bool taken = false;
  for (FacePlan& face : faces) {
    const FaceFrame frame = frameOf(face.points);
    for (const Stroke& stroke : strokes) {
      if (!face.selected || !touches(stroke, frame)) continue;
      face.scratches.push_back(stroke);
      taken = true;
    }
  }
  if (!taken) throw Error(text("That marks no ticked face. ", kScratchCoverage));
}

void PhotoPlan::addFace(const FacePoints& points, QSize photoSize) {
  frameOf(points);
  for (const Spot& spot : {points.leftEye, points.rightEye, points.mouth})
    if (!QRectF({}, photoSize).contains(spot.x, spot.y))
      throw Error("The eyes and the mouth must lie in the photo.");
  faces.push_back({points});
}

void validate(const FaceWish& wish) {
  const auto require = [&wish](double min, double max) {
    if (!(wish.value >= min && wish.value <= max))
      throw UsageError(text("A face's ", wish.key, " must lie between ", min, " and ", max, "."));
  };
  if (const DegradationField* field = findDegradationField(wish.key)) return require(field->min, field->max);
  if (std::ranges::count(FaceWish::kOtherKeys, wish.key) == 0)
    throw UsageError(text("A face has no \"", wish.key,
                          "\". Choose blur, grain, resolution, seed, right, down, turn or scale."));
  if (Settings settings; wish.key == "seed") return optionNamed("seed").set(settings, wish.value);
  wish.key == "scale" ? require(0.25, 4) : require(-10000, 10000);
}

PhotoPlan planPhoto(const QImage& photo, const PhotoWishes& wishes, const std::stop_token& stop) {
  if (wishes.maskSize.isValid() && wishes.maskSize != photo.size())
    throw Error(text("The mask is ", wishes.maskSize.width(), "×", wishes.maskSize.height(),
                     ", but the photo is ", photo.width(), "×", photo.height(), "."));
  PhotoPlan plan{wishes.options, wishes.sampling};
  PhotoColour& colour = plan.options.colour = estimateColour(photo);
  colour.tone = wishes.tone.value_or(colour.tone);
  plan.options.correctFading &= colour.tone == Tone::Faded;
  plan.options.colorize &= colour.monochrome();

  for (const PhotoFace& found : findFaces(photo, stop))
    plan.faces.push_back({.points = found.points, .confidence = found.confidence});
  for (const FacePoints& points : wishes.added) plan.addFace(points, photo.size());
  for (FacePlan& face : plan.faces) face.shake = wishes.shake;
  for (const int number : wishes.skipped) numberedFace(plan, number).selected = false;
  for (const FaceWish& wish : wishes.changes)
    for (FacePlan& face :
         wish.face == 0 ? std::span(plan.faces) : std::span(&numberedFace(plan, wish.face), 1))
      grant(wish, face);
  for (const ColourHint& hint : wishes.hints) plan.addHint(hint);
  if (!wishes.scratches.empty()) plan.addScratches(wishes.scratches);
  return plan;
}

}  // namespace dcts
