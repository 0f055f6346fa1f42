// Pickles, both forms of torch.save, and safetensors.

#include "engine/formats/checkpoint.h"

#include "engine/tensor_file.h"
#include "fuzz.h"

void dcts::fuzz(std::string_view bytes) {
  const auto file = asFile(bytes);
  const Weights outline = readCheckpoint(file, Reading::Outline);
  const Weights whole = readCheckpoint(file);
  for (const auto& [name, tensor] : whole.tensors)
    require(tensor.clone().sizes() == outline.tensors.at(name).sizes(), "An outline has the true shapes.");
  if (whole.tensors.size() == 1) readTensorFile(file);
}

// LibTorch's reader leaks a zip's directory when its constructor throws.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
  return "leak:mz_zip_reader";
}
