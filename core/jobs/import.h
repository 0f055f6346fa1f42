#pragma once

// From a person's file to a Measurement:
//   file    = readMeasurementFile(path)
//   choices = settle(file, what the person has said)     again after each answer
//   openQuestions(file, choices)                         ask these
//   importMeasurement(file, choices)
// All are safe on any thread, and throw Error.

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/tasks.h"
#include "jobs/kernel.h"

namespace dcts {

/// Where black and white lie: [-1, 1], [0, 1] or 0 to 255.
enum class Range { Signed, Unit, Byte };
/// Where Fourier magnitudes have their zero frequency.
enum class Centring { Centre, Corner };
/// What their transform divides by: the side, or (as NumPy's and MATLAB's fft2 do) nothing.
enum class FftScale { Orthonormal, Unscaled };

inline constexpr double kDefaultNoise = 0.05;

/// Each task reads only the fields that concern it.
struct ImportChoices {
  std::optional<Task> task = {};
  ParameterValues values = {};            ///< of any tasks; a pattern comes from loadPattern()
  std::optional<Centring> centring = {};  ///< phase
  std::optional<FftScale> fftScale = {};  ///< phase
  std::optional<Range> range = {};        ///< phase: of the picture that was transformed
  std::optional<double> noise = {};       ///< σ_y, in the units of [-1, 1] whatever the range
  std::optional<Image> truth = {};        ///< from loadFace()
};

struct MeasurementFile {
  std::string name;  ///< for messages
  Image values;      ///< channels first: an array's as stored, a picture's in [-1, 1]
  bool picture = false;
  ImportChoices stated = {};  ///< what the file itself says: everything, for an .npz that was saved here
};

/// An .npz, an .npy, a PyTorch tensor or a picture.
MeasurementFile readMeasurementFile(const std::filesystem::path& file);

/// As if `measurement` had been read from an .npz that was saved here.
MeasurementFile archivedMeasurement(std::string name, const Measurement& measurement);

/// `given`, with its gaps filled from what the file states and then from what its shape and values make
/// certain. An unstated σ_y is estimated for a picture, and is kDefaultNoise for an array.
ImportChoices settle(const MeasurementFile& file, ImportChoices given = {});

struct Question {
  enum class Topic { Task, Pattern, Range, Centring, FftScale };

  Topic topic;
  std::string why;  ///< a sentence, such as "Its values lie between 0.02 and 0.97."
};

/// The sentence that goes with a question about the range.
std::string describeValues(const Image& values);
/// What settle() left open. Nothing is asked of a file whose shape does not fit its task, which
/// importMeasurement() refuses.
std::vector<Question> openQuestions(const MeasurementFile& file, const ImportChoices& settled);

/// With standard values where nothing is chosen.
OperatorSpec operatorOf(const ImportChoices& choices);
/// See TaskInfo::magnitudes.
bool holdsMagnitudes(const ImportChoices& choices);
/// The values as y: in the units of [-1, 1], and for phase centred and orthonormal. Open choices change
/// nothing.
Image convertedValues(const MeasurementFile& file, const ImportChoices& settled);

/// A valid measurement. Throws Error while a question is open, or if the file does not fit the choices.
Measurement importMeasurement(const MeasurementFile& file, const ImportChoices& settled);

}  // namespace dcts
