#include "engine/tensor_file.h"

#include "base/error.h"
#include "engine/formats/checkpoint.h"

namespace dcts {

StoredTensor readTensorFile(const std::filesystem::path& file) {
  constexpr int64_t kMostBytes = 256 << 20;
  const auto refusal = [&](const std::string& cause) {
    return Error(text("Cannot read ", file.string(), ": ", cause, "."));
  };
  const auto outline = readCheckpoint(file, Reading::Outline).tensors;
  if (outline.size() != 1) throw refusal(text("it holds ", outline.size(), " tensors, not one"));
  const auto& [name, unread] = *outline.begin();
  if (std::max<int64_t>(unread.numel() * sizeof(float), unread.storage().nbytes()) > kMostBytes)
    throw refusal(text("its tensor is over the limit of ", kMostBytes >> 20, " MB"));
  const Tensor stored = readCheckpoint(file).tensors.at(name);
  const Tensor dense = stored.to(at::kFloat).contiguous();
  const float* values = dense.const_data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}, !stored.is_floating_point()};
}

}  // namespace dcts
