#pragma once

// Shared by the readers and writers behind tags.h. Compiles with Exiv2 0.27 and 0.28.

#include <QSize>
#include <exiv2/exiv2.hpp>
#include <mutex>

namespace dcts {

inline constexpr const char* kRecipeTag = "Xmp.dcts.Recipe";

struct Tags {
  Exiv2::ExifData exif;
  Exiv2::XmpData xmp;
  Exiv2::IptcData iptc;
  // The tags' coordinates refer to the stored image.
  QSize storedSize;
  int orientation = 1;
};

/// Adobe's XMP parser, inside Exiv2, serves one thread at a time.
std::unique_lock<std::mutex> lockExiv2();

inline auto openWithExiv2(const QByteArray& bytes) {
  auto image = Exiv2::ImageFactory::open(reinterpret_cast<const Exiv2::byte*>(bytes.data()), bytes.size());
  image->readMetadata();
  return image;
}

/// Whether `tag` describes how the input stored its pixels, contains a preview, or points into the input.
bool isStale(const Exiv2::Metadatum& tag);

template <class Data>
Data removeStale(const Data& data) {
  Data kept;
  for (const auto& tag : data)
    if (!isStale(tag)) kept.add(tag);
  return kept;
}

/// Returns the key of the top-level property that `tag` is part of.
inline std::string getPropertyKey(const Exiv2::Xmpdatum& tag) {
  const std::string key = tag.key();
  return key.substr(0, key.find_first_of("[/"));
}

/// Maps every coordinate in `tags` from the stored image to the upright image of `size`.
void transformCoordinates(Tags& tags, QSize size);

}  // namespace dcts
