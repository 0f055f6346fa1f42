#pragma once

#include <cstddef>
#include <cstdint>

namespace dcts {

/// Someone else's pixels, interleaved. Alpha is straight, and comes last.
struct PixelView {
  uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  size_t stride = 0;  ///< bytes per row
  int channels = 3;   ///< 1, 3 or 4
  bool deep = false;  ///< 16 bits a channel
  bool blueFirst = false;
};

}  // namespace dcts
