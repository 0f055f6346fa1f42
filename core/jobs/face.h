#pragma once

#include <QImage>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/image.h"

namespace dcts {

/// A 3×256×256 picture to degrade or to score against.
struct Face {
  enum class Framing {
    AsIs,           ///< the picture was 256×256
    Aligned,        ///< its largest face, framed as the priors know faces
    CentralSquare,  ///< no face was found
  };

  Image image;
  Framing framing = Framing::AsIs;
};

/// Safe on any thread. The first search for a face takes about a second, so keep these off the window's
/// thread.
Face faceOf(const QImage& photo);
/// Throws Error.
Face loadFace(const std::filesystem::path& file);

/// A sentence on how the face was framed, unless it was taken as it is.
std::optional<std::string> framingNote(const Face& face);

/// A public-domain portrait that is built into the program.
struct Sample {
  std::string name;
  std::string credit;
  Image image;
};

const std::vector<Sample>& samples();

}  // namespace dcts
