#include "cli/face_input.h"

#include <iostream>

#include "jobs/face.h"

namespace dcts {

Image readFace(const std::filesystem::path& file) {
  Face face = loadFace(file);
  if (const auto note = framingNote(face)) std::cerr << file.string() << ": " << *note << '\n';
  return std::move(face.image);
}

}  // namespace dcts
