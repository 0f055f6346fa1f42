#pragma once

#include <functional>

#include "engine/stop_scope.h"
#include "engine/tensor.h"

namespace dcts {

struct Deferred;

/// Activations, in a backend's precision and layout.
struct Features {
  Tensor values;            ///< [B, C, H, W]
  Tensor moments = {};      ///< optional: each channel's sum and sum of squares over `values`, [B, C, 2]
  Tensor pendingBias = {};  ///< optional, from a transient convolution: float32 [C], still to be added
  /// On the CPU, in place of `values`: an activation that the next op applies as it reads.
  std::shared_ptr<const Deferred> deferred = {};
};

/// Features that an op reads as one, joined along the channels. There are one or two.
using Joined = c10::ArrayRef<Features>;

enum class ConvKind {
  Same,             ///< stride 1, keeping the size
  Down,             ///< stride 2, padded by (k - 1)/2
  DownPaddedAfter,  ///< 3×3, stride 2, padded by one at the right and bottom only
  AfterUpsampling,  ///< nearest-neighbour 2×, then 3×3
  Shuffled,         ///< 1×1 to channels [row][column][C], which become 2×2 pixels
};

/// What happens to a convolution's result, so that a backend can fuse it.
struct Epilogue {
  const Features* add = nullptr;  ///< added to the result; a batch of one is shared by all samples
  bool upsampleAdd = false;       ///< `add` has half the size, and is enlarged by nearest neighbour
  bool normalized = false;        ///< a norm will read the result, so its moments are worth keeping
  bool transient = false;         ///< it is read once, by activate() or as an `add`, which may overwrite it
};

/// A convolution with its weights packed for one backend.
class Conv {
 public:
  using Function = std::function<Features(Joined, const Epilogue&)>;

  Conv() = default;
  explicit Conv(Function function) : function_(std::move(function)) {}
  explicit operator bool() const { return bool(function_); }

  Features operator()(Joined input, const Epilogue& epilogue = {}) const {
    StopScope::throwIfStopped();
    return function_(input, epilogue);
  }

 private:
  Function function_;
};

struct GroupNorm {
  Tensor weight;  ///< float32 [C]
  Tensor bias;
  int groups = 32;
  double eps = 1e-5;
};

/// pool(SiLU(norm(x + offset)·(1 + scale) + shift)), where every part is optional.
/// The tensors are float32 [B, C], and may be column ranges of a wider matrix. Scale and shift come together.
struct Activation {
  Tensor offset = {};
  const GroupNorm* norm = nullptr;
  Tensor scale = {};
  Tensor shift = {};
  bool silu = true;
  bool pooled = false;  ///< 2×2 average
};

/// The ops that networks are written in. This class runs them as plain LibTorch calls, which are the
/// reference and carry gradients; backends override them. It outlives the convolutions that it makes.
class NetworkOps {
 public:
  NetworkOps(at::Device device, at::ScalarType precision) : device_(device), precision_(precision) {}
  virtual ~NetworkOps() = default;

  at::Device device() const { return device_; }
  at::ScalarType precision() const { return precision_; }

  /// `weight` is float32 [out, in, k, k] on this device. `bias` may be undefined.
  virtual Conv conv(const Tensor& weight, const Tensor& bias, ConvKind kind);
  /// Starts a network call on a float32 image.
  virtual Features enter(const Tensor& image);
  virtual Features activate(Joined input, const Activation& activation);
  /// Self-attention over all pixels. The input's channels are [head][q, k, v][depth].
  virtual Features attend(const Features& qkv, int heads);
  /// The first `channels` channels, as float32 in any layout.
  virtual Tensor leave(const Features& features, int channels);

 protected:
  /// conv() without joining and epilogue.
  virtual std::function<Tensor(const Tensor&)> makeBareConv(const Tensor& weight, const Tensor& bias,
                                                            ConvKind kind);

 private:
  at::Device device_;
  at::ScalarType precision_;
};

/// A 3×3 after nearest upsampling is four 2×2 convolutions at the lower size: 2.25× fewer operations.
/// Returns them as [row][column][out] × in × 2 × 2. Padded by one, phase (a, b) of the result holds
/// output pixel (2i + a, 2j + b) at (i + a, j + b).
Tensor phaseWeights(const Tensor& weight);

}  // namespace dcts
