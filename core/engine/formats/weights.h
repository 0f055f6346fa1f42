#pragma once

#include <filesystem>
#include <istream>
#include <map>
#include <string>

#include "engine/tensor.h"

namespace dcts {

/// Named tensors, as a checkpoint holds them.
struct Weights {
  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> metadata;
};

/// An outline's tensors have a shape and a type, but no values: it is quick to read whatever the file's size.
enum class Reading { Whole, Outline };

/// Room for a tensor that is about to be read. Only that of a whole reading takes memory.
Tensor unreadTensor(at::IntArrayRef shape, at::ScalarType type, Reading reading);

/// Opens a file for `parse`, and adds the file's name to the cause that it throws.
Weights readWeightsFile(const std::filesystem::path& file,
                        Weights (&parse)(std::istream&, uint64_t fileBytes, Reading), Reading reading);

}  // namespace dcts
