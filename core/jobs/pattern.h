#pragma once

// A task's pattern, be it a kernel or a mask, in files. Failures are thrown as Error.

#include "engine/parameter.h"
#include "io/npy.h"
#include "jobs/kernel.h"
#include "jobs/mask_file.h"

namespace dcts {

/// A valid pattern for the parameter. `use` concerns a kernel.
Image loadPattern(const Parameter& parameter, const std::filesystem::path& file,
                  KernelUse use = KernelUse::Convolve);

/// As it is stored: with two axes, and a kernel as a point-spread function.
Array patternArray(const Parameter& parameter, const Image& pattern);
Image patternFrom(const Parameter& parameter, const Array& array);

/// For a picture's text: a kernel as an .npy, and a mask as a bit per pixel, the highest bit first.
std::string packPattern(const Parameter& parameter, const Image& pattern);
Image unpackPattern(const Parameter& parameter, const std::string& bytes);

}  // namespace dcts
