#pragma once

// NumPy's .npy and .npz files. Failures are thrown as Error.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dcts {

/// Any real NumPy array, in C order. A scalar has an empty shape and one value.
struct Array {
  std::vector<int64_t> shape;
  std::vector<float> values;
  std::string string = {};   ///< in place of the values, where the array is a single string
  std::string refusal = {};  ///< in place of all else, why this entry of an archive cannot be read

  bool operator==(const Array&) const = default;
};

using Arrays = std::map<std::string, Array>;

bool isNpy(std::string_view bytes);

/// Booleans, integers and floats of any width, byte order and layout. Pickled objects are refused.
Array decodeNpy(std::string_view bytes);
/// Stored or compressed. An entry that is no plain array matters only to who uses it, so it gets a refusal.
Arrays decodeNpz(std::string_view bytes);
Array readNpy(const std::filesystem::path& file);
Arrays readNpz(const std::filesystem::path& file);

/// As float32.
std::string encodeNpy(const Array& array);
std::string encodeNpz(const Arrays& arrays);

}  // namespace dcts
