#include "engine/formats/safetensors.h"

#include <c10/util/safe_numerics.h>

#include "base/atomic_file.h"
#include "base/error.h"
#include "engine/formats/json.h"

namespace dcts {
namespace {

constexpr uint64_t kMaxHeaderBytes = 100'000'000;  // the format's own limit
constexpr std::array<std::pair<std::string_view, at::ScalarType>, 8> kSafetensorTypes{
    {{"F32", at::kFloat},
     {"F16", at::kHalf},
     {"BF16", at::kBFloat16},
     {"F64", at::kDouble},
     {"I64", at::kLong},
     {"I32", at::kInt},
     {"U8", at::kByte},
     {"BOOL", at::kBool}}};

Tensor readEntry(std::istream& in, const nlohmann::json& entry, uint64_t dataStart, uint64_t dataBytes,
                 Reading reading) {
  const auto typeName = entry.at("dtype").get<std::string>();
  const auto type =
      std::ranges::find_if(kSafetensorTypes, [&](const auto& known) { return known.first == typeName; });
  if (type == kSafetensorTypes.end()) throw Error("it holds numbers of the unsupported type " + typeName);
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  uint64_t bytes = at::elementSize(type->second);
  for (const int64_t side : shape)
    if (side < 0 || c10::mul_overflows(bytes, uint64_t(side), &bytes))
      throw Error("a tensor has an impossible shape");
  if (begin > end || end - begin != bytes) throw Error("a tensor's size does not match its shape");
  if (end > dataBytes) throw Error("it is cut short");
  // An empty tensor's other sides are bounded by nothing.
  Tensor tensor = unreadTensor(bytes == 0 ? std::vector<int64_t>{0} : shape, type->second, reading);
  if (reading == Reading::Outline) return tensor;
  in.seekg(std::streamoff(dataStart + begin));
  if (!in.read(static_cast<char*>(tensor.data_ptr()), std::streamsize(bytes)))
    throw Error("reading it failed");
  return tensor;
}

}  // namespace

Weights parseSafetensors(std::istream& in, uint64_t fileBytes, Reading reading) {
  uint64_t headerBytes = 0;
  if (!in.read(reinterpret_cast<char*>(&headerBytes), sizeof headerBytes) || headerBytes > kMaxHeaderBytes)
    throw Error("it is not a safetensors file");
  const uint64_t dataStart = sizeof headerBytes + headerBytes;
  if (dataStart > fileBytes) throw Error("it is cut short");
  std::string header(headerBytes, ' ');
  in.read(header.data(), std::streamsize(headerBytes));
  Weights weights;
  try {
    uint64_t claimed = 0;
    const auto entries = parseJson(header);
    for (const auto& [name, entry] : entries.items()) {
      if (name == "__metadata__")
        entry.get_to(weights.metadata);
      else
        claimed += (weights.tensors[name] = readEntry(in, entry, dataStart, fileBytes - dataStart, reading))
                       .nbytes();
      if (claimed > fileBytes) throw Error("its tensors overlap");
    }
  } catch (const nlohmann::json::exception&) {
    throw Error("its safetensors header is damaged");
  }
  return weights;
}

Weights readSafetensors(const std::filesystem::path& file) {
  return readWeightsFile(file, parseSafetensors, Reading::Whole);
}

void writeSafetensors(const std::filesystem::path& file, const Weights& weights) {
  nlohmann::json entries{{"__metadata__", weights.metadata}};
  uint64_t dataBytes = 0;
  for (const auto& [name, tensor] : weights.tensors) {
    const auto type = std::ranges::find(kSafetensorTypes, tensor.scalar_type(),
                                        [](const auto& known) { return known.second; });
    TORCH_CHECK(type != kSafetensorTypes.end(), "safetensors cannot hold ", name);
    entries[name] = {{"dtype", type->first},
                     {"shape", tensor.sizes().vec()},
                     {"data_offsets", {dataBytes, dataBytes + tensor.nbytes()}}};
    dataBytes += tensor.nbytes();
  }
  std::string header = entries.dump();
  header.resize((header.size() + 7) / 8 * 8, ' ');
  const uint64_t headerBytes = header.size();
  std::string bytes(reinterpret_cast<const char*>(&headerBytes), sizeof headerBytes);
  bytes.reserve(sizeof headerBytes + headerBytes + dataBytes);
  bytes += header;
  for (const auto& [name, tensor] : weights.tensors) {
    const Tensor dense = tensor.cpu().contiguous();
    bytes.append(static_cast<const char*>(dense.const_data_ptr()), dense.nbytes());
  }
  writeAtomically(file, bytes);
}

}  // namespace dcts
