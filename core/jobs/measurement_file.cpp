#include "engine/formats/json.h"
#include "io/array_image.h"
#include "io/file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/arrays.h"
#include "jobs/channels.h"
#include "jobs/import.h"
#include "jobs/measurement_archive.h"
#include "jobs/migration.h"
#include "jobs/picture_notes.h"
#include "jobs/saved_recipe.h"

namespace dcts {
namespace {

MeasurementFile picturedMeasurement(const std::filesystem::path& path) {
  if (const QSize size = imageSize(path); std::max(size.width(), size.height()) > kFaceSide)
    throw Error(text("The picture is ", size.width(), "×", size.height(), ", but a measurement is at most ",
                     kFaceSide, "×", kFaceSide,
                     ": a single aligned face. Restore a whole photo without a task."));
  const QImage picture = readImage(path);
  MeasurementFile file{path.string(), toImage(picture), true, {.range = Range::Signed}};
  if (isGray(file.values)) file.values = toGray(file.values, kLumaWeights);
  if (const QString note = picture.text(kMeasurementNote); !note.isEmpty()) try {
      const auto json = migrateDocument(DocumentType::MeasurementNote,
                                        parseJson<nlohmann::ordered_json>(note.toStdString()));
      file.stated.noise = json.at("noise").get<double>();
      file.stated.values = valuesFrom(json);
    } catch (const nlohmann::json::exception&) {
      throw Error(text("The picture's \"", kMeasurementNote, "\" text is damaged."));
    }
  return file;
}

}  // namespace

MeasurementFile archivedMeasurement(std::string name, const Measurement& measurement) {
  const OperatorSpec& op = measurement.op;
  MeasurementFile file{std::move(name), measurement.y};
  ImportChoices& stated = file.stated;
  stated.task = op.task;
  stated.centring = Centring::Centre;
  stated.fftScale = FftScale::Orthonormal;
  stated.range = infoOf(op.task).magnitudes ? Range::Unit : Range::Signed;
  stated.noise = measurement.noise;
  stated.truth = measurement.truth;
  for (const Parameter& parameter : infoOf(op.task).parameters)
    stated.values.emplace(parameter.key, parameter.in(op.values));
  return file;
}

MeasurementFile readMeasurementFile(const std::filesystem::path& file) {
  return namingFile(file, [&]() -> MeasurementFile {
    if (isImageFile(file)) return picturedMeasurement(file);
    const auto arrays = readArrays(file);
    if (!arrays) throw Error("This is not a NumPy array, a PyTorch tensor or a picture.");
    if (isMeasurementArchive(*arrays)) return archivedMeasurement(file.string(), fromArchive(*arrays));
    return {file.string(), toImage(pickArray(*arrays, {"y", "measurement"}))};
  });
}

}  // namespace dcts
