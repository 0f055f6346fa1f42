#include "jobs/album/photo_run.h"

#include <nlohmann/json.hpp>

#include "base/atomic_file.h"
#include "io/colour_profile.h"
#include "io/file.h"
#include "jobs/album/photo_json.h"
#include "jobs/migration.h"

namespace dcts {
namespace {

bool changesAllPixels(const PhotoOptions& options) {
  return options.enlargement > 1 || options.correctFading;
}

}  // namespace

std::vector<FaceResult> runFaces(Engine& engine, const Prior& prior, const QImage& photo,
                                 const PhotoPlan& plan, const PhotoProgress& progress,
                                 const std::stop_token& stop) {
  std::vector<FaceResult> results;
  const auto tell = [&](int done, int total) {
    if (progress) progress((double(results.size()) + double(done) / total) / double(plan.faces.size()));
  };
  for (const FacePlan& face : plan.faces)
    results.push_back(
        restoreFace(engine, photo, plan.makeRequest(face, prior), {.progress = tell, .stop = stop}));
  return results;
}

std::vector<RestoredFace> restoredFaces(std::span<const FaceResult> results) {
  std::vector<RestoredFace> faces;
  for (const FaceResult& result : results) faces.push_back(result.restored);
  return faces;
}

std::string PhotoReport::summary() const {
  const auto count = [this](FaceOutcome outcome) {
    return size_t(
        std::ranges::count(faces, outcome, [](const FaceResult& face) { return face.restored.outcome; }));
  };
  const PhotoOptions& options = plan.options;
  const std::string whole =
      text(options.correctFading ? ", colour corrected" : "",
           options.enlargement > 1 ? text(", enlarged ", options.enlargement, "×") : "");
  const size_t restored = count(FaceOutcome::Restored);
  switch (status) {
    case PhotoStatus::Restored:
      return text(restored, restored < faces.size() ? text(" of ", faces.size()) : "",
                  faces.size() == 1 ? " face" : " faces", " restored", whole);
    case PhotoStatus::Unchanged:
      return text(whole.empty() ? "Left unchanged: " : "No face changed: ",
                  restored > 0                     ? "the strength is 0"
                  : count(FaceOutcome::Clean) == 0 ? "no face is ticked"
                  : faces.size() == 1              ? "the face is already clear"
                                                   : "the faces are already clear",
                  whole);
    case PhotoStatus::NoFace:
      return "No face found" + (whole.empty() ? ", left unchanged" : whole);
    case PhotoStatus::Skipped:
      return "Skipped: it is the result of an earlier restoration";
    case PhotoStatus::Failed:
      break;
  }
  return error;
}

PhotoReport reportOf(const PhotoPlan& plan, std::span<const FaceResult> results) {
  PhotoReport report{.status = results.empty() ? PhotoStatus::NoFace : PhotoStatus::Unchanged, .plan = plan};
  for (FaceResult face : results) {
    if (face.restored.outcome == FaceOutcome::Restored && plan.options.strength > 0)
      report.status = PhotoStatus::Restored;
    face.restored.layer.reset();
    face.frames.reset();
    report.faces.push_back(std::move(face));
  }
  return report;
}

PhotoFile composeResult(const PhotoFile& photo, const PhotoPlan& plan, std::span<const FaceResult> results,
                        const Prior& prior, const std::stop_token& stop, Engine* engine) {
  PhotoFile result = photo;
  std::optional<Engine> temporaryEngine;
  for (PhotoFile& page : result.extraPages) {
    if (engine == nullptr) engine = &temporaryEngine.emplace();
    const PhotoPlan pagePlan = planPhoto(page.pixels, {plan.options, plan.sampling}, stop);
    page =
        composeResult(page, pagePlan, runFaces(*engine, prior, page.pixels, pagePlan, {}, stop), prior, stop);
  }
  if (reportOf(plan, results).status == PhotoStatus::Restored || changesAllPixels(plan.options)) {
    result.pixels = composePhoto(photo.pixels, restoredFaces(results), plan.options, stop);
    result.original.clear();
  }
  PhotoFacts& facts = result.facts;
  if (facts.dpi.isValid()) facts.dpi *= plan.options.enlargement;  // it prints at the same size
  std::erase_if(facts.notes, [](const auto& note) { return note.first.starts_with("dcts-"); });
  PhotoOptions options = plan.options;
  options.network = options.network.filename();  // an output reveals no path
  facts.recipe = nlohmann::ordered_json{{"format", getFormatVersion(DocumentType::Recipe)},
                                        {"version", DCTS_VERSION},
                                        {"settings", photoSettingsJson(options, plan.sampling, prior)},
                                        {"prior-sha256", sha256Of(prior)}}
                     .dump(-1, ' ', true);
  return result;
}

std::vector<std::string> saveResult(const std::filesystem::path& file, const PhotoFile& result) {
  requirePhotoSuffix(file);
  // Encoding an unchanged JPEG again would only cost it quality.
  if (!result.original.isEmpty() && result.facts.format == "jpeg" && suffixOf(file).starts_with("jp")) {
    const QByteArray bytes = copyOriginalJpeg(result);
    writeAtomically(file, std::string_view(bytes.constData(), bytes.size()));
    return result.facts.warnings;
  }
  std::vector<std::string> losses = result.facts.warnings;
  losses.append_range(result.facts.losses);
  std::ranges::move(writePhoto(file, result), std::back_inserter(losses));
  return losses;
}

void requirePhotoSuffix(const std::filesystem::path& file) {
  if (!hasImageSuffix(file))
    throw UsageError(text("Cannot tell a photo's format from the name ", file.string(),
                          ". End it in .jpg, .png, .tif, .webp or .bmp."));
}

QImage portraitOf(const QImage& picture, const QByteArray& profile, const FacePoints& points, int side,
                  double scale) {
  constexpr double kCloser = 0.8;
  FacePoints close = nudged(points, {}, 0, kCloser);
  for (Spot* spot : {&close.leftEye, &close.rightEye, &close.mouth})
    *spot = {spot->x * scale, spot->y * scale};
  return flattened(toSrgb(inPhotoFormat(alignedFace(picture, close, side)), profile))
      .convertToFormat(QImage::Format_RGB32);
}

}  // namespace dcts
