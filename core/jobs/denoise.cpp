#include "jobs/denoise.h"

#include "base/atomic_file.h"
#include "engine/engine.h"
#include "io/array_image.h"
#include "io/file.h"
#include "jobs/arrays.h"

namespace dcts {
namespace {

Array noisyArray(const std::filesystem::path& file) {
  const auto arrays = readArrays(file);
  if (!arrays) throw Error("This is not a NumPy array or a PyTorch tensor.");
  return pickArray(*arrays, {"x"});
}

std::vector<Image> noisyPictures(const Array& batch) {
  if (batch.shape.size() != 4 || batch.values.empty()) return {toImage(batch)};
  std::vector<Image> pictures;
  const auto size = std::ssize(batch.values) / batch.shape.front();
  for (auto first = batch.values.begin(); first != batch.values.end(); first += size)
    pictures.push_back(toImage(Array{{batch.shape.begin() + 1, batch.shape.end()}, {first, first + size}}));
  return pictures;
}

}  // namespace

void denoiseFile(Engine& engine, const Prior& prior, const std::filesystem::path& input, double sigma,
                 const std::filesystem::path& output) {
  const Array noisy = namingFile(input, [&] { return noisyArray(input); });
  const std::vector<Image> pictures = namingFile(input, [&] { return noisyPictures(noisy); });
  engine.loadPrior(prior.source);
  Array result{toArray(pictures.front()).shape, {}};
  if (noisy.shape.size() == 4) result.shape.insert(result.shape.begin(), std::ssize(pictures));
  for (const Image& x : pictures) {
    const Image denoised = namingFile(input, [&] { return engine.denoise(x, sigma); });
    if (!denoised.finite())
      throw Error(text(input.string(), ": The prior gives NaN or infinite values for it."));
    result.values.insert(result.values.end(), denoised.values.begin(), denoised.values.end());
  }
  writeAtomically(output, encodeNpy(result));
}

}  // namespace dcts
