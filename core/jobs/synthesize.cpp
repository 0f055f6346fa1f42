#include "jobs/synthesize.h"

#include <nlohmann/json.hpp>

#include "base/atomic_file.h"
#include "engine/engine.h"
#include "io/array_image.h"
#include "io/file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/measurement_archive.h"
#include "jobs/migration.h"
#include "jobs/picture_notes.h"
#include "jobs/result_file.h"

namespace dcts {

Measurement synthesize(const Image& z, const OperatorSpec& op, double noise, int seed) {
  return degrade(z, withPattern(op, seed), noise, seed);
}

void requireMeasurementSuffix(const std::filesystem::path& file, Task task) {
  if (suffixOf(file) == "npz" || suffixOf(file) == "npy") return;
  if (infoOf(task).magnitudes)
    throw UsageError("Phase magnitudes do not fit a picture. Save them as .npz or .npy.");
  if (!hasImageSuffix(file))
    throw UsageError(
        text("Cannot tell a format from the name ", file.string(), ". End it in .npz, .npy or .png."));
}

void saveMeasurement(const std::filesystem::path& file, const Measurement& measurement) {
  requireMeasurementSuffix(file, measurement.op.task);
  if (suffixOf(file) == "npz") return writeAtomically(file, encodeNpz(toArchive(measurement)));
  if (suffixOf(file) == "npy") return writeAtomically(file, encodeNpy(toArray(measurement.y)));
  auto note = toJson(measurement.op, measurement.noise);
  note["format"] = getFormatVersion(DocumentType::MeasurementNote);
  writeImage(file, toQImage(measurement.y), {{kSoftwareNote, kSoftware}, {kMeasurementNote, note.dump()}});
}

}  // namespace dcts
