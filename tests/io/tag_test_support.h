#pragma once

#include <exiv2/image.hpp>

#include "file_test.h"
#include "io/photo_file.h"

namespace dcts {

/// Returns every tag that Exiv2 finds in `file`, by key.
inline std::map<std::string, std::string> readAllTags(const fs::path& file) {
  const auto image = Exiv2::ImageFactory::open(file.string());
  image->readMetadata();
  std::map<std::string, std::string> tags;
  for (const auto& tag : image->exifData()) tags[tag.key()] = tag.toString();
  for (const auto& tag : image->xmpData()) tags[tag.key()] = tag.toString();
  for (const auto& tag : image->iptcData()) tags[tag.key()] = tag.toString();
  return tags;
}

inline std::string joinLines(const std::vector<std::string>& lines) {
  std::string joined;
  for (const std::string& line : lines) joined += line + '\n';
  return joined;
}

}  // namespace dcts
