#include "engine/tensor.h"

#include <cmath>
#include <ranges>

namespace dcts {

Tensor toTensor(const Image& image) {
  Tensor tensor = at::empty({1, image.channels, image.height, image.width});
  std::copy(image.values.begin(), image.values.end(), tensor.data_ptr<float>());
  return tensor;
}

Image toImage(const Tensor& tensor) {
  Image image(int(tensor.size(0)), int(tensor.size(1)), int(tensor.size(2)));
  at::from_blob(image.values.data(), tensor.sizes()).copy_(tensor);
  return image;
}

Tensor perSample(const Tensor& values, const Tensor& like) {
  std::vector<int64_t> shape(like.dim(), 1);
  shape[0] = -1;
  return values.reshape(shape);
}

double relativeError(const Tensor& value, const Tensor& reference) {
  if (value.sizes() != reference.sizes()) return INFINITY;
  const auto exact = [](const Tensor& t) {
    return (t.is_complex() ? at::view_as_real(t) : t).cpu().to(at::kDouble);
  };
  const Tensor expected = exact(reference);
  const double error =
      (exact(value) - expected).norm().item<double>() / (expected.norm().item<double>() + 1e-30);
  return std::isfinite(error) ? error : INFINITY;
}

std::string summarizeError(const c10::Error& error) {
  std::string summary;
  for (const auto range : std::views::split(error.msg(), '\n')) {
    const std::string_view line(range);
    if (line.contains(": error: ")) return std::string(line);  // it follows the kernel's source code
    if (summary.empty() && line.find_first_not_of(" \t") != line.npos) summary = line;
  }
  return summary;
}

}  // namespace dcts
