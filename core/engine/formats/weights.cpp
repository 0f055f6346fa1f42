#include "engine/formats/weights.h"

#include <fstream>

#include "base/shortened.h"
#include "engine/stop_scope.h"

namespace dcts {

Tensor unreadTensor(at::IntArrayRef shape, at::ScalarType type, Reading reading) {
  StopScope::throwIfStopped();
  return at::empty(shape, at::dtype(type).device(reading == Reading::Whole ? at::kCPU : at::kMeta));
}

Weights readWeightsFile(const std::filesystem::path& file,
                        Weights (&parse)(std::istream&, uint64_t fileBytes, Reading), Reading reading) {
  try {
    std::error_code failure;
    const uint64_t bytes = std::filesystem::file_size(file, failure);
    if (failure) throw Error(failure.message());
    std::ifstream in(file, std::ios::binary);
    if (!in) throw Error(std::generic_category().message(errno));
    return parse(in, bytes, reading);
  } catch (const Error& cause) {
    const std::string why = shortened(cause.what());
    throw Error(text("Cannot read ", file.string(), ": ", why, why.ends_with('.') ? "" : "."));
  }
}

}  // namespace dcts
