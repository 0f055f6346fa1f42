#include "engine/training/image_filters.h"

#include <numbers>

namespace dcts {
namespace {

// The example quantization tables of ITU-T T.81, Annex K.
// clang-format off
constexpr std::array<float, 64> kJpegLumaTable{
    16, 11, 10, 16,  24,  40,  51,  61,    12, 12, 14, 19,  26,  58,  60,  55,
    14, 13, 16, 24,  40,  57,  69,  56,    14, 17, 22, 29,  51,  87,  80,  62,
    18, 22, 37, 56,  68, 109, 103,  77,    24, 35, 55, 64,  81, 104, 113,  92,
    49, 64, 78, 87, 103, 121, 120, 101,    72, 92, 95, 98, 112, 100, 103,  99};
constexpr std::array<float, 64> kJpegChromaTable{
    17, 18, 24, 47, 99, 99, 99, 99,    18, 21, 26, 66, 99, 99, 99, 99,
    24, 26, 56, 99, 99, 99, 99, 99,    47, 66, 99, 99, 99, 99, 99, 99,
    99, 99, 99, 99, 99, 99, 99, 99,    99, 99, 99, 99, 99, 99, 99, 99,
    99, 99, 99, 99, 99, 99, 99, 99,    99, 99, 99, 99, 99, 99, 99, 99};
// clang-format on

/// Resamples both axes to `size`. `kernel` maps a distance in input pixels, below `radius`, to a weight.
Tensor applySeparableFilter(const Tensor& image, int64_t size, double radius,
                            const std::function<double(double)>& kernel) {
  const int64_t inputSize = image.size(2);
  Tensor matrix = at::zeros({size, inputSize});
  auto weights = matrix.accessor<float, 2>();
  for (int64_t row = 0; row < size; ++row) {
    const double center = (double(row) + 0.5) * double(inputSize) / double(size) - 0.5;
    for (auto column = int64_t(std::floor(center - radius)) + 1; double(column) < center + radius; ++column)
      weights[row][std::clamp<int64_t>(column, 0, inputSize - 1)] +=
          float(kernel(std::abs(double(column) - center)));
  }
  matrix /= matrix.sum(1, true);
  return at::bmm(matrix.expand({image.size(0), -1, -1}), image.matmul(matrix.t()));
}

Tensor makeYcbcrMatrix() {
  return at::tensor({0.299F, 0.587F, 0.114F, -0.168736F, -0.331264F, 0.5F, 0.5F, -0.418688F, -0.081312F})
      .view({3, 3});
}

Tensor transformChannels(const Tensor& matrix, const Tensor& image) {
  return matrix.mm(image.flatten(1)).view({-1, image.size(1), image.size(2)});
}

/// Quantizes the DCT of each 8×8 block of `planes`, whose size is a multiple of 8.
Tensor quantizeDctBlocks(const Tensor& planes, at::ArrayRef<float> table, int quality) {
  static const Tensor kDct = [] {
    const Tensor index = at::arange(8, at::kFloat);
    const Tensor rows = (index.unsqueeze(1) * (index + 0.5) * (std::numbers::pi / 8)).cos();
    const Tensor unitRows = rows / rows.norm(2, 1, true);
    return at::kron(unitRows, unitRows);
  }();
  const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
  const Tensor steps = ((at::tensor(table) * percent + 50) / 100).floor().clamp(1, 255);
  const Tensor blocks = at::pixel_unshuffle(planes.unsqueeze(1), 8);
  const Tensor levels = at::matmul(kDct / steps.unsqueeze(1), blocks.flatten(2)).round_();
  return at::pixel_shuffle(at::matmul(kDct.t() * steps, levels).reshape(blocks.sizes()), 8).squeeze(1);
}

}  // namespace

Tensor resizeImage(const Tensor& image, int64_t size, Interpolation interpolation) {
  if (size == image.size(2)) return image;
  switch (interpolation) {
    case Interpolation::Area: {
      const double radius = (double(image.size(2)) / double(size) + 1) / 2;
      return applySeparableFilter(image, size, radius, [&](double d) { return std::min(radius - d, 1.0); });
    }
    case Interpolation::Linear:
      return at::upsample_bilinear2d(image.unsqueeze(0), {size, size}, false)[0];
    case Interpolation::Cubic:
      return at::upsample_bicubic2d(image.unsqueeze(0), {size, size}, false)[0];
    case Interpolation::Lanczos:
      return applySeparableFilter(image, size, 4, [](double d) {
        const double angle = std::numbers::pi * std::max(d, 1e-6);
        return std::sin(angle) * std::sin(angle / 4) / (angle * angle);
      });
  }
  std::unreachable();
}

Tensor applyGaussianBlur(const Tensor& image, double sigma) {
  if (sigma <= 0.25) return image;  // no neighbouring pixel is within 4σ
  return applySeparableFilter(image, image.size(2), 4 * sigma,
                              [&](double d) { return std::exp(-d * d / (2 * sigma * sigma)); });
}

Tensor convolveImage(const Tensor& image, const Tensor& kernel) {
  const int64_t size = image.size(2), radius = kernel.size(0) / 2;
  const int64_t fftSize = (size + 2 * radius + 31) / 32 * 32;  // avoids large prime factors
  const std::array shape{fftSize, fftSize};
  const Tensor spectrum =
      at::fft_rfft2(at::reflection_pad2d(image, {radius, radius, radius, radius}), shape) *
      at::fft_rfft2(kernel / kernel.sum(), shape);
  return at::fft_irfft2(spectrum, shape).narrow(1, 2 * radius, size).narrow(2, 2 * radius, size).contiguous();
}

Tensor applyBilateralFilter(const Tensor& image, double rangeSigma) {
  const int64_t size = image.size(2);
  const Tensor padded = at::reflection_pad2d(image, {2, 2, 2, 2});
  Tensor sum = at::zeros_like(image), weightSum = at::zeros({size, size});
  for (int y = -2; y <= 2; ++y)
    for (int x = -2; x <= 2; ++x) {
      if (x * x + y * y > 4) continue;
      const Tensor shifted = padded.narrow(1, 2 + y, size).narrow(2, 2 + x, size);
      const Tensor distance = (shifted - image).abs_().sum(0) / rangeSigma;
      const Tensor weight = (distance.square() / -2 - (x * x + y * y) / 8.0).exp();
      sum.addcmul_(shifted, weight);
      weightSum += weight;
    }
  return sum / weightSum;
}

Tensor warpImage(const Tensor& image, int64_t size, double degrees, double scaleX, double scaleY) {
  constexpr int kBicubic = 2, kReflect = 2;
  const double angle = degrees * std::numbers::pi / 180, cosine = std::cos(angle), sine = std::sin(angle);
  // Pixel centers, where the input spans [-1, 1].
  const Tensor x = (at::arange(size, at::kFloat) * 2 + (1 - size)) / image.size(2), y = x.unsqueeze(1);
  const Tensor grid = at::stack(
      {x * (cosine / scaleX) - y * (sine / scaleX), x * (sine / scaleY) + y * (cosine / scaleY)}, 2);
  return at::grid_sampler_2d(image.unsqueeze(0), grid.unsqueeze(0), kBicubic, kReflect, false)[0];
}

Tensor computeLuma(const Tensor& image) {
  return transformChannels(makeYcbcrMatrix().slice(0, 0, 1), image);
}

Tensor simulateJpeg(const Tensor& image, int quality, bool subsampleChroma) {
  const int64_t size = image.size(2), padding = -size & 15;
  const Tensor toYcbcr = makeYcbcrMatrix();
  const Tensor planes = transformChannels(
      toYcbcr, at::replication_pad2d(image.clamp(0, 255).round_().sub_(128), {0, padding, 0, padding}));
  Tensor chroma = planes.slice(0, 1);
  chroma = quantizeDctBlocks(subsampleChroma ? at::avg_pool2d(chroma, 2) : chroma, kJpegChromaTable, quality);
  const Tensor decoded = at::cat({quantizeDctBlocks(planes.slice(0, 0, 1), kJpegLumaTable, quality),
                                  resizeImage(chroma, size + padding, Interpolation::Linear)});
  const Tensor rgb = transformChannels(toYcbcr.inverse(), decoded);
  return (rgb.narrow(1, 0, size).narrow(2, 0, size) + 128).clamp_(0, 255).round_();
}

}  // namespace dcts
