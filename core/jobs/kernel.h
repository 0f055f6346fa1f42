#pragma once

#include <filesystem>

#include "base/image.h"

namespace dcts {

/// How a kernel file is meant.
enum class KernelUse {
  Convolve,   ///< a point-spread function
  Correlate,  ///< made for DPS or DAPS
};

/// An array, a picture or a text table, as validateKernel() wants it. Throws Error.
Image loadKernel(const std::filesystem::path& file, KernelUse use = KernelUse::Convolve);

/// The same blur with the smallest odd sides. The centre of an even side n is at index n/2, as in psf2otf.
Image centredKernel(const Image& kernel);

}  // namespace dcts
