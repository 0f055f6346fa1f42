#pragma once

// EXIF, XMP and IPTC in a file's bytes, by Exiv2.

#include "io/codecs/codecs.h"

namespace dcts {

/// Adds the tags of the file and its sidecar, and the resolution and orientation that they specify.
void readTags(const QByteArray& bytes, Decoded& decoded);
/// Puts the photo's tags and recipe into its encoded file. Tags that describe the pixels are brought
/// up to date, and previews of the old picture are left out.
void writeTags(QByteArray& bytes, const PhotoFile& photo, std::vector<std::string>& losses);
/// Returns one XMP packet with the equivalents of all the photo's tags, or nothing if it has none.
QByteArray encodeTagsAsXmp(const PhotoFile& photo, std::vector<std::string>& losses);
/// Replaces the XMP of `jpeg` with that of `tags` as it was read.
void writeUnmodifiedXmp(QByteArray& jpeg, const Tags& tags);

}  // namespace dcts
