#include "engine/training/degradations.h"

#include <numbers>

#include "base/camera_shake.h"
#include "engine/training/image_filters.h"

namespace dcts {
namespace {

/// Pairs are made on a larger canvas and then cropped, which removes the filters' border effects.
constexpr int kPairMargin = 16, kPairCanvasSize = kFaceSide + 2 * kPairMargin;

/// Mirrors, zooms and rotates `face` onto the canvas.
Tensor augmentGeometry(const Tensor& face, RandomSource& random) {
  Tensor image = face.to(at::kFloat, false, false, at::MemoryFormat::Contiguous);
  if (random.drawBernoulli(0.5)) image = image.flip(2);
  const int64_t factor = face.size(2) / kFaceSide;
  if (factor == 1 && random.drawBernoulli(0.5))  // resampling blurs, so half of the small faces skip it
    return at::reflection_pad2d(image, {kPairMargin, kPairMargin, kPairMargin, kPairMargin});
  const double zoom = random.drawUniform(0.88, 1.06), degrees = random.drawNormal(0, 4);
  const double scaleX = zoom * std::exp(random.drawNormal(0, 0.03));
  const double scaleY = zoom * std::exp(random.drawNormal(0, 0.03));
  image = warpImage(image, factor * kPairCanvasSize, degrees, scaleX, scaleY);
  return (factor == 1 ? image : at::avg_pool2d(image, factor)).clamp_(0, 255);
}

/// Changes saturation, gamma, colour cast and contrast. The target gets them too, so the network keeps tone.
Tensor augmentTone(Tensor image, bool isGrayscale, RandomSource& random) {
  if (isGrayscale)
    image = computeLuma(image).expand({3, -1, -1});
  else if (random.drawBernoulli(0.5))
    image = at::lerp(image.mean(0, true), image, random.drawUniform(0.5, 1.25)).clamp_(0, 255);
  if (!random.drawBernoulli(0.7)) return image;
  const double sepia = random.drawBernoulli(0.5) ? random.drawUniform(0, 0.3) : 0;
  const Tensor cast = isGrayscale ? at::tensor({-1.F, 0.1F, 1.F}) * sepia : random.drawNoise({3}) * 0.08;
  const Tensor gamma = (cast + random.drawNormal(0, 0.18)).exp().view({3, 1, 1});
  image = (image / 255).log_().mul_(gamma).exp_();
  if (!random.drawBernoulli(0.4)) return image * 255;
  const double black = random.drawUniform(-8, 55), white = random.drawUniform(190, 275);
  return (black + (white - black) * image).clamp_(0, 255);
}

/// Isotropic, anisotropic, defocus or motion blur, with a standard deviation of about `sigma` pixels.
Tensor applyRandomBlur(const Tensor& image, double sigma, RandomSource& random) {
  const double selector = random.drawUniform();
  if (selector < 0.55 || sigma < 0.7) return applyGaussianBlur(image, sigma);
  const int radius = int(3 * sigma) + 1;
  const Tensor x = at::arange(-radius, radius + 1, at::kFloat), y = x.unsqueeze(1);
  if (selector < 0.75) {
    const double angle = random.drawUniform(0, std::numbers::pi), aspectRatio = random.drawUniform(0.35, 1);
    const Tensor major = x * std::cos(angle) - y * std::sin(angle);
    const Tensor minor = (x * std::sin(angle) + y * std::cos(angle)) / aspectRatio;
    return convolveImage(image, ((major.square() + minor.square()) / (-2 * sigma * sigma)).exp());
  }
  if (selector < 0.88) return convolveImage(image, (1.7 * sigma + 0.5 - at::hypot(x, y)).clamp(0, 1));
  const int seed = random.drawIndex(std::numeric_limits<int>::max());
  const Tensor path = toTensor(cameraShake(seed, 2 * radius + 1, random.drawUniform(0.5, 0.9)))[0];
  return convolveImage(image, applyGaussianBlur(path, 0.5)[0]);
}

/// Gaussian noise: white or spatially correlated, luma or RGB, constant or signal-dependent.
Tensor addRandomNoise(const Tensor& image, double sigma, bool isGrayscale, RandomSource& random) {
  const int channelCount = isGrayscale || random.drawBernoulli(0.35) ? 1 : 3;
  Tensor noise = random.drawNoise({channelCount, image.size(1), image.size(2)});
  if (random.drawBernoulli(0.4)) {
    noise = applyGaussianBlur(noise, random.drawUniform(0.4, 1.2));
    noise *= 0.6 / noise.square().mean().sqrt();
  }
  if (random.drawBernoulli(0.3)) noise = noise * (image.clamp(8, 255) / 128).sqrt();
  return image.add(noise, sigma);
}

/// A periodic halftone or paper texture, or dust spots.
Tensor addPrintArtifacts(const Tensor& image, RandomSource& random) {
  const int size = int(image.size(2));
  if (random.drawBernoulli(0.6)) {
    const double angle = random.drawUniform(0, std::numbers::pi), period = random.drawUniform(2.3, 6);
    const Tensor x = at::arange(size, at::kFloat) * (2 * std::numbers::pi / period), y = x.unsqueeze(1);
    const Tensor pattern =
        (x * std::cos(angle) - y * std::sin(angle)).cos() + (x * std::sin(angle) + y * std::cos(angle)).cos();
    return image.add(pattern, random.drawUniform(1, 9));
  }
  const Tensor impulses = at::zeros({1, size, size});
  for (int i = 0; i < 12; ++i)
    impulses.data_ptr<float>()[random.drawIndex(size * size)] = float(random.drawNormal(100, 250));
  return image + applyGaussianBlur(impulses, random.drawUniform(0.6, 1.2));
}

Tensor applyRandomSharpening(const Tensor& image, RandomSource& random) {
  const double amount = random.drawUniform(0.3, 1.5);
  return at::lerp(image, applyGaussianBlur(image, random.drawUniform(0.6, 2)), -amount);
}

Tensor applyRandomJpeg(const Tensor& image, double minQuality, double maxQuality, RandomSource& random) {
  const int quality = int(random.drawUniform(minQuality, maxQuality));
  return simulateJpeg(image, quality, random.drawBernoulli(0.8));
}

Interpolation drawInterpolation(RandomSource& random) {
  using enum Interpolation;
  return std::array{Linear, Cubic, Cubic, Lanczos}[random.drawIndex(4)];
}

/// The first order: a camera that downsamples by `scale`, adds noise, processes and compresses.
Tensor simulateCamera(Tensor image, double scale, bool allowAliasing, bool isGrayscale,
                      RandomSource& random) {
  image = resizeImage(
      image, std::lround(kPairCanvasSize * scale),
      allowAliasing && random.drawBernoulli(0.4) ? drawInterpolation(random) : Interpolation::Area);
  if (random.drawBernoulli(0.65))
    image = addRandomNoise(image, std::pow(random.drawUniform(), 2) * (6 + 28 * scale), isGrayscale, random);
  if (scale > 0.25 && random.drawBernoulli(0.06))
    image = applyBilateralFilter(image, random.drawUniform(10, 50));
  if (random.drawBernoulli(0.2)) image = applyRandomSharpening(image, random);
  return random.drawBernoulli(0.7) ? applyRandomJpeg(image, 45 - 35 * scale, 98, random) : image;
}

/// The second order: the photo is upscaled or printed, and then scanned or recompressed.
Tensor simulateReproduction(Tensor image, bool isGrayscale, RandomSource& random) {
  const int64_t size = std::lround(double(image.size(2)) * random.drawUniform(1, 4));
  image = resizeImage(image, std::min<int64_t>(size, kPairCanvasSize), drawInterpolation(random));
  if (random.drawBernoulli(0.5))
    image = addRandomNoise(image, std::pow(random.drawUniform(), 1.5) * 14, isGrayscale, random);
  if (random.drawBernoulli(0.25)) image = addPrintArtifacts(image, random);
  if (random.drawBernoulli(0.15)) image = applyRandomSharpening(image, random);
  return random.drawBernoulli(0.85) ? applyRandomJpeg(image, 40, 96, random) : image;
}

Tensor applyRandomDegradation(Tensor image, bool isGrayscale, RandomSource& random) {
  const double scale = std::exp2(-std::max(random.drawTriangular(-0.9, 2, 3.7), 0.0));
  const double blurSigma = std::pow(random.drawUniform(), 1.5) * std::min(1.3 / scale + 1.2, 5.5);
  // Face alignment rotates a photo's pixel and JPEG grids.
  const double degrees = random.drawBernoulli(0.5) ? random.drawNormal(0, 7) : 0;
  image = applyRandomBlur(image, blurSigma, random);
  if (degrees != 0) image = warpImage(image, kPairCanvasSize, degrees);
  image = simulateCamera(image, scale, blurSigma * scale > 0.2 || scale > 0.3, isGrayscale, random);
  if (random.drawBernoulli(0.35)) image = simulateReproduction(image, isGrayscale, random);
  image = resizeImage(image.clamp(0, 255), kPairCanvasSize, drawInterpolation(random));
  return degrees != 0 ? warpImage(image, kPairCanvasSize, -degrees) : image;
}

}  // namespace

Tensor makeFacePair(const Tensor& face, double cleanFraction, RandomSource& random) {
  const bool isGrayscale = random.drawBernoulli(0.2);
  const Tensor clean = augmentTone(augmentGeometry(face, random), isGrayscale, random).round().contiguous();
  const Tensor degraded =
      random.drawBernoulli(cleanFraction) ? clean : applyRandomDegradation(clean, isGrayscale, random);
  const auto drawOffset = [&] { return kPairMargin / 2 + random.drawIndex(kPairMargin + 1); };
  const int top = drawOffset(), left = drawOffset();
  const Tensor pair = at::stack({clean, degraded}).narrow(2, top, kFaceSide).narrow(3, left, kFaceSide);
  return pair.clamp(0, 255).round_().to(at::kByte).contiguous();
}

}  // namespace dcts
