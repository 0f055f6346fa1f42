#include "engine/backends/cpu/weight_gradient.h"

#include <ATen/Parallel.h>

// With Y = Aᵀ·[(G·g·Gᵀ) ⊙ (Bᵀ·d·B)]·A for each tile d (Lavin and Gray, 2016), the gradient of the kernel g is
// Gᵀ·[Σ (A·∂Y·Aᵀ) ⊙ (Bᵀ·d·B)]·G. The sum over tiles is one matrix product at each of the 36 positions.

namespace dcts::cpu {
namespace {

using GradientLanes [[gnu::vector_size(4 * kGradientLanes), gnu::aligned(4)]] = float;

/// Bᵀ·v for 6 values, or A·v for 4. `stride` separates the values, and the results.
template <int kSize>
[[gnu::always_inline]] inline void transformLine(GradientLanes* v, int stride) {
  const GradientLanes a = v[0], b = v[stride], c = v[2 * stride], d = v[3 * stride];
  if constexpr (kSize == 6) {
    const GradientLanes e = v[4 * stride], f = v[5 * stride];
    v[0] = 4 * a - 5 * c + e;
    v[stride] = (e - 4 * c) + (d - 4 * b);
    v[2 * stride] = (e - 4 * c) - (d - 4 * b);
    v[3 * stride] = (e - c) + 2 * (d - b);
    v[4 * stride] = (e - c) - 2 * (d - b);
    v[5 * stride] = 4 * b - 5 * d + f;
  } else {
    v[stride] = (a + c) + (b + d);
    v[2 * stride] = (a + c) - (b + d);
    v[3 * stride] = (a + 4 * c) + (2 * b + 8 * d);
    v[4 * stride] = (a + 4 * c) - (2 * b + 8 * d);
    v[5 * stride] = d;
  }
}

/// One tile of a channels-last image, with zeros beyond the border.
struct GradientTile {
  const float* image;
  int64_t height, width, channels, top, left;
  float* target;  ///< [36, channels], with `positionStride` floats between positions
  int64_t positionStride;
};

template <int kSize>
[[gnu::always_inline]] inline void transformTile(const GradientTile& tile) {
  for (int64_t channel = 0; channel < tile.channels; channel += kGradientLanes) {
    GradientLanes values[36];
    for (int row = 0; row < kSize; ++row) {
      for (int column = 0; column < kSize; ++column) {
        const int64_t y = tile.top + row, x = tile.left + column;
        values[6 * row + column] = y >= 0 && y < tile.height && x >= 0 && x < tile.width
                                       ? *reinterpret_cast<const GradientLanes*>(
                                             tile.image + (y * tile.width + x) * tile.channels + channel)
                                       : GradientLanes{};
      }
      transformLine<kSize>(values + 6 * row, 1);
    }
    for (int column = 0; column < 6; ++column) transformLine<kSize>(values + column, 6);
    for (int position = 0; position < 36; ++position)
      *reinterpret_cast<GradientLanes*>(tile.target + position * tile.positionStride + channel) =
          values[position];
  }
}

[[gnu::target_clones("avx2", "default")]] void transformGradientTile(const GradientTile& tile, bool isInput) {
  isInput ? transformTile<6>(tile) : transformTile<4>(tile);
}

/// Returns [36, count, C] for the tiles from `first` on, which are numbered through the batch.
Tensor transformTiles(const Tensor& images, bool isInput, int64_t first, int64_t count) {
  const int64_t channels = images.size(1), height = images.size(2), width = images.size(3);
  const int64_t rows = (height + 3) / 4, columns = (width + 3) / 4, border = isInput ? 1 : 0;
  // The extra row keeps the 36 positions out of one cache set.
  const Tensor tiles = at::empty({36, count + 1, channels});
  at::parallel_for(0, count, 16, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t index = first + i, sample = index / (rows * columns);
      transformGradientTile(
          {images.const_data_ptr<float>() + sample * height * width * channels, height, width, channels,
           index / columns % rows * 4 - border, index % columns * 4 - border,
           tiles.data_ptr<float>() + i * channels, tiles.stride(0)},
          isInput);
    }
  });
  return tiles.narrow(1, 0, count);
}

}  // namespace

Tensor computeWeightGradient(const Tensor& input, const Tensor& outputGradient) {
  constexpr int64_t kTilesPerChunk = 256;
  const Tensor x = input.contiguous(at::MemoryFormat::ChannelsLast),
               gradient = outputGradient.contiguous(at::MemoryFormat::ChannelsLast);
  const int64_t tileCount = x.size(0) * ((x.size(2) + 3) / 4) * ((x.size(3) + 3) / 4);
  const Tensor sum = at::empty({36, gradient.size(1), x.size(1)});
  for (int64_t first = 0; first < tileCount; first += kTilesPerChunk) {
    const int64_t count = std::min(kTilesPerChunk, tileCount - first);
    sum.baddbmm_(transformTiles(gradient, false, first, count).mT(), transformTiles(x, true, first, count),
                 first > 0 ? 1 : 0);
  }
  const Tensor g = at::tensor({6.F, 0.F, 0.F, -4.F, -4.F, -4.F, -4.F, 4.F, -4.F, 1.F, 2.F, 4.F, 1.F, -2.F,
                               4.F, 0.F, 0.F, 24.F})
                       .view({6, 3}) /
                   24;
  return at::mm(sum.flatten(1).t(), at::kron(g, g)).view({gradient.size(1), x.size(1), 3, 3});
}

}  // namespace dcts::cpu
