#include <QDateTime>
#include <QRegularExpression>

#include "io/qt_types.h"
#include "io/tag_data.h"
#include "io/tags.h"

namespace dcts {
namespace {

template <class Key, class Data, class Value>
void updateIfPresent(Data& data, const char* key, const Value& value) {
  if (const auto tag = data.findKey(Key(key)); tag != data.end()) *tag = value;
}

/// Returns the tags that describe `photo.pixels`. `addResolution` is for a container that has no resolution.
Tags buildOutputTags(const PhotoFile& photo, bool addResolution) {
  const PhotoFacts& facts = photo.facts;
  Tags tags = facts.tags ? *facts.tags : Tags{};
  tags.xmp = removeStale(tags.xmp);
  transformCoordinates(tags, photo.pixels.size());
  const auto update = [&tags](const char* exifKey, const char* xmpKey, const auto& value, bool add = false) {
    if (add) tags.exif[exifKey] = value;
    updateIfPresent<Exiv2::ExifKey>(tags.exif, exifKey, value);
    updateIfPresent<Exiv2::XmpKey>(tags.xmp, xmpKey, text(value));
  };
  update("Exif.Image.Orientation", "Xmp.tiff.Orientation", uint16_t(1));
  update("Exif.Photo.PixelXDimension", "Xmp.exif.PixelXDimension", uint32_t(photo.pixels.width()));
  update("Exif.Photo.PixelYDimension", "Xmp.exif.PixelYDimension", uint32_t(photo.pixels.height()));
  update("Exif.Image.ImageWidth", "Xmp.tiff.ImageWidth", uint32_t(photo.pixels.width()));
  update("Exif.Image.ImageLength", "Xmp.tiff.ImageLength", uint32_t(photo.pixels.height()));
  for (auto& tag : tags.xmp)
    if (const std::string key = tag.key(); key.contains(":AppliedToDimensions/")) {
      if (key.ends_with("stDim:w")) tag = text(photo.pixels.width());
      if (key.ends_with("stDim:h")) tag = text(photo.pixels.height());
    }
  if (facts.dpi.isValid()) {
    const auto formatRational = [](double dpi) { return text(std::lround(100 * dpi), "/100"); };
    update("Exif.Image.XResolution", "Xmp.tiff.XResolution", formatRational(facts.dpi.width()),
           addResolution);
    update("Exif.Image.YResolution", "Xmp.tiff.YResolution", formatRational(facts.dpi.height()),
           addResolution);
    update("Exif.Image.ResolutionUnit", "Xmp.tiff.ResolutionUnit", uint16_t(2), addResolution);
  }
  if (!facts.recipe.empty()) tags.xmp[kRecipeTag] = facts.recipe;
  return tags;
}

/// Returns an ISO 8601 date, or an empty string. PNG recommends RFC 1123; ISO's and EXIF's forms are common.
QString convertToIsoDate(QString date) {
  static const QRegularExpression kExifDate(R"(^(\d{4})[:-](\d\d)[:-](\d\d) )");
  if (QDateTime::fromString(date.replace(kExifDate, "\\1-\\2-\\3T"), Qt::ISODate).isValid()) return date;
  return QDateTime::fromString(date.replace("GMT", "+0000"), Qt::RFC2822Date).toString(Qt::ISODate);
}

/// Stores PNG texts and JPEG comments in their standard XMP properties, or else in the array dcts:Text.
void addNotesToXmp(const Notes& notes, Exiv2::XmpData& xmp) {
  static const std::map<std::string, std::string> kXmpKeys{{"Title", "Xmp.dc.title"},
                                                           {"Author", "Xmp.dc.creator"},
                                                           {"Description", "Xmp.dc.description"},
                                                           {"Copyright", "Xmp.dc.rights"},
                                                           {"Comment", "Xmp.exif.UserComment"},
                                                           {"Creation Time", "Xmp.photoshop.DateCreated"},
                                                           {"Software", "Xmp.xmp.CreatorTool"}};
  const auto contains = [&](const std::string& key) { return xmp.findKey(Exiv2::XmpKey(key)) != xmp.end(); };
  for (const auto& [keyword, bytes] : notes) {
    if (keyword.starts_with("dcts-")) continue;
    const auto decode = [](const std::string& value) {
      return decodeUtf8OrLatin1(QByteArray::fromStdString(value));
    };
    const QString value = keyword == "Creation Time" ? convertToIsoDate(decode(bytes)) : decode(bytes);
    if (const auto key = kXmpKeys.find(keyword);
        key != kXmpKeys.end() && !value.isEmpty() && !contains(key->second)) {
      xmp[key->second] = value.toStdString();
      continue;
    }
    const Exiv2::XmpArrayValue emptyBag(Exiv2::xmpBag);
    if (!contains("Xmp.dcts.Text")) xmp.add(Exiv2::XmpKey("Xmp.dcts.Text"), &emptyBag);
    xmp["Xmp.dcts.Text"] = (decode(keyword) + ": " + decode(bytes)).toStdString();  // appends
  }
}

/// Returns an empty packet if `xmp` is empty or invalid.
QByteArray encodeXmp(const Exiv2::XmpData& xmp, uint16_t flags = 0) try {
  std::string packet;
  return Exiv2::XmpParser::encode(packet, xmp, flags | Exiv2::XmpParser::useCompactFormat) == 0
             ? QByteArray::fromStdString(packet)
             : QByteArray();
} catch (const std::exception&) {
  return {};
}

std::map<std::string, Exiv2::XmpData> groupByProperty(const Exiv2::XmpData& xmp) {
  std::map<std::string, Exiv2::XmpData> properties;
  for (const auto& tag : xmp) properties[getPropertyKey(tag)].add(tag);
  return properties;
}

/// Exiv2 writes no XMP at all if it cannot encode one property.
void removeUnencodable(Exiv2::XmpData& xmp, std::vector<std::string>& losses) {
  if (xmp.empty() || !encodeXmp(xmp).isEmpty()) return;
  for (const auto& [key, property] : groupByProperty(std::exchange(xmp, {})))
    if (encodeXmp(property).isEmpty())
      losses.push_back(text("Its tag ", key, " cannot be written, and is not kept."));
    else
      for (const auto& tag : property) xmp.add(tag);
}

/// Moves the largest properties to Extended XMP if `xmp` exceeds one JPEG segment.
void writeJpegXmp(QByteArray& jpeg, const Exiv2::XmpData& xmp) {
  if (const QByteArray packet = encodeXmp(xmp); packet.size() <= kMaxJpegXmpBytes) {
    if (!packet.isEmpty()) setJpegXmp(jpeg, packet, {});
    return;
  }
  constexpr qsizetype kReservedBytes = 4096;  // for the wrapper, its padding and the digest
  std::multimap<qsizetype, Exiv2::XmpData> propertiesBySize;
  for (const auto& [key, property] : groupByProperty(xmp))
    if (!key.starts_with("Xmp.xmpNote."))
      propertiesBySize.emplace(encodeXmp(property, Exiv2::XmpParser::omitPacketWrapper).size(), property);
  Exiv2::XmpData standard, extended;
  qsizetype totalSize = kReservedBytes;
  for (const auto& [size, property] : propertiesBySize) {
    totalSize += size;
    for (const auto& tag : property) (totalSize <= kMaxJpegXmpBytes ? standard : extended).add(tag);
  }
  const QByteArray extension = encodeXmp(extended, Exiv2::XmpParser::omitPacketWrapper);
  standard["Xmp.xmpNote.HasExtendedXMP"] = computeXmpDigest(extension).toStdString();
  setJpegXmp(jpeg, encodeXmp(standard), extension);
}

QByteArray embedTags(const QByteArray& bytes, const Tags& tags) {
  const auto image = openWithExiv2(bytes);
  const bool png = image->imageType() == Exiv2::ImageType::png;
  const bool jpeg = image->imageType() == Exiv2::ImageType::jpeg;
  Exiv2::ExifData& exif = image->exifData();  // a TIFF's already holds the layout of its pixels
  for (const auto& tag : tags.exif)
    if (!png && exif.findKey(Exiv2::ExifKey(tag.key())) == exif.end()) exif.add(tag);
  if (!jpeg) image->setXmpData(tags.xmp);
  image->setIptcData(tags.iptc);
  image->writeMetadata();
  Exiv2::BasicIo& file = image->io();
  QByteArray tagged(reinterpret_cast<const char*>(file.mmap()), qsizetype(file.size()));
  if (jpeg) writeJpegXmp(tagged, tags.xmp);
  if (png && !tags.exif.empty()) {  // Exiv2 0.27 would write it as a text, which few programs look for
    Exiv2::Blob block;
    Exiv2::ExifData source = tags.exif;  // Exiv2 0.28 takes a mutable reference
    Exiv2::ExifParser::encode(block, Exiv2::littleEndian, source);
    addPngChunk(tagged, "eXIf",
                QByteArray(reinterpret_cast<const char*>(block.data()), qsizetype(block.size())));
  }
  return tagged;
}

}  // namespace

void writeTags(QByteArray& bytes, const PhotoFile& photo, std::vector<std::string>& losses) {
  const bool webp = bytes.startsWith("RIFF");
  const auto lock = lockExiv2();
  Tags tags = buildOutputTags(photo, webp);
  if (webp || bytes.startsWith("II")) addNotesToXmp(photo.facts.notes, tags.xmp);
  if (webp && !tags.iptc.empty()) {  // WebP has no IPTC chunk, and XMP has the same fields
    Exiv2::copyIptcToXmp(tags.iptc, tags.xmp);
    tags.iptc.clear();
  }
  removeUnencodable(tags.xmp, losses);
  if (tags.exif.empty() && tags.xmp.empty() && tags.iptc.empty()) return;
  for (;;) try {
      bytes = embedTags(bytes, tags);
      return;
    } catch (const std::exception& error) {
      if (tags.exif.empty()) throw Error(text("Its tags cannot be written (", error.what(), ")."));
      tags.exif.clear();  // a JPEG holds 64 KB of it
      losses.emplace_back("Its EXIF tags do not fit this format, and were left out.");
    }
}

QByteArray encodeTagsAsXmp(const PhotoFile& photo, std::vector<std::string>& losses) {
  const auto lock = lockExiv2();
  Tags tags = buildOutputTags(photo, false);
  Exiv2::copyExifToXmp(tags.exif, tags.xmp);
  Exiv2::copyIptcToXmp(tags.iptc, tags.xmp);
  removeUnencodable(tags.xmp, losses);
  return encodeXmp(tags.xmp);
}

void writeUnmodifiedXmp(QByteArray& jpeg, const Tags& tags) {
  const auto lock = lockExiv2();
  writeJpegXmp(jpeg, tags.xmp);
}

}  // namespace dcts
