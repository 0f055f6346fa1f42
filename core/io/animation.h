#pragma once

// Failures are thrown as Error, and leave the file as it was.

#include <QImage>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace dcts {

struct Animation {
  /// Draws a frame. All have one size, with even sides. A frame may be asked for more than once.
  std::function<QImage(int)> frame;
  std::vector<int> centiseconds;  ///< how long each frame shows
};

/// It loops, with one palette for all frames.
void writeGif(const std::filesystem::path& file, const Animation& animation);
/// H.264, as slide programs take it. This runs the program ffmpeg.
void writeMp4(const std::filesystem::path& file, const Animation& animation, const std::string& comment);

}  // namespace dcts
