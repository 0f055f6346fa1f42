// Each picture format, with its tags and its colour profile.

#include "fuzz.h"
#include "io/colour_profile.h"
#include "io/photo_file.h"

void dcts::fuzz(std::string_view bytes) {
  constexpr int kMostPixelsToWrite = 1 << 16;
  const PhotoFile photo = decodePhoto(QByteArray(bytes.data(), qsizetype(bytes.size())));
  if (photo.pixels.width() * photo.pixels.height() > kMostPixelsToWrite) return;
  toSrgb(photo.pixels, photo.facts.profile);
  require(decodePhoto(encodePhoto(photo)).pixels.size() == photo.pixels.size(), "A photo keeps its size.");
}
