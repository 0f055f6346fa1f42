#include "io/tags.h"

#include <tiff.h>

#include <QColorSpace>
#include <QRegularExpression>
#include <set>

#include "io/codecs/containers.h"
#include "io/tag_data.h"
#include "io/xmp_packet.h"

namespace dcts {
namespace {

const Exiv2::byte* toExiv2Bytes(QByteArrayView bytes) {
  return reinterpret_cast<const Exiv2::byte*>(bytes.data());
}

double getExifNumber(const Exiv2::ExifData& exif, const char* key, double defaultValue) {
  const auto tag = exif.findKey(Exiv2::ExifKey(key));
  return tag != exif.end() && tag->count() > 0 ? tag->toFloat() : defaultValue;
}

/// Adds the properties of `packet` to `xmp`, replacing those of the same name. Returns false if it is
/// invalid.
bool mergeValidXmp(Exiv2::XmpData& xmp, const QByteArray& packet) try {
  Exiv2::XmpData added;
  if (Exiv2::XmpParser::decode(added, packet.toStdString()) != 0) return false;
  std::set<std::string> addedKeys;
  for (const auto& tag : added) addedKeys.insert(getPropertyKey(tag));
  for (auto tag = xmp.begin(); tag != xmp.end();)
    tag = addedKeys.contains(getPropertyKey(*tag)) ? xmp.erase(tag) : std::next(tag);
  for (const auto& tag : added) xmp.add(tag);
  return true;
} catch (const std::exception&) {
  return false;
}

/// Merges the valid properties of `packet`, and reports the others as losses of `source`.
void mergeXmp(Exiv2::XmpData& xmp, const QByteArray& packet, std::string_view source,
              std::vector<std::string>& losses) {
  const size_t previousCount = xmp.count();
  // The toolkit reports some XML errors as an empty packet.
  if (packet.isEmpty() || (mergeValidXmp(xmp, packet) && size_t(xmp.count()) > previousCount)) return;
  const SplitXmp split = splitXmpPacket(packet);
  QStringList invalidNames;
  for (const XmpProperty& property : split.properties)
    if (!mergeValidXmp(xmp, property.packet)) invalidNames << property.name;
  if (!invalidNames.empty())
    losses.push_back(text("These properties of its ", source, " are invalid, and are not kept: ",
                          invalidNames.join(", ").left(200).toStdString(), '.'));
  if (!split.isComplete) losses.push_back(text("Part of its ", source, " is invalid XML, and is not kept."));
}

/// Adds the entries of the IFD at `offset`, and of its EXIF and GPS IFDs, to `exif`.
void readExifDirectory(const QByteArray& bytes, uint64_t offset, const std::string& group,
                       Exiv2::ExifData& exif) {
  constexpr uint16_t kMakerNoteTag = 0x927c;  // it contains offsets into the input
  const TiffDirectory directory(bytes, offset);
  for (const auto& [tag, type, valueSize, data] : directory.entries) {
    if (tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD) {
      if (group == "Image")
        readExifDirectory(bytes, directory.getIntegers(tag).front(),
                          tag == TIFFTAG_GPSIFD ? "GPSInfo" : "Photo", exif);
    } else if (type <= TIFF_DOUBLE && tag != kMakerNoteTag && tag != TIFFTAG_INTEROPERABILITYIFD) {
      const auto value = Exiv2::Value::create(Exiv2::TypeId(type));
      value->read(toExiv2Bytes(data), data.size(),
                  directory.bigEndian ? Exiv2::bigEndian : Exiv2::littleEndian);
      exif.add(Exiv2::ExifKey(tag, group), value.get());
    }
  }
}

/// Reads EXIF and IPTC into `tags`, and prepends the main XMP packet to `decoded.xmpPackets`.
void readEmbeddedTags(const QByteArray& bytes, Decoded& decoded, Tags& tags) {
  const std::string& format = decoded.facts.format;
  if (format == "tiff") {
    const TiffDirectory directory(bytes, decoded.exifOffset);
    decoded.xmpPackets.prepend(directory.getData(TIFFTAG_XMLPACKET).toByteArray());
    decoded.iptc = directory.getData(TIFFTAG_RICHTIFFIPTC).toByteArray();
  }
  if (!decoded.iptc.isEmpty())
    Exiv2::IptcParser::decode(tags.iptc, toExiv2Bytes(decoded.iptc), decoded.iptc.size());
  if (decoded.exifOffset != 0) {
    readExifDirectory(bytes, decoded.exifOffset, "Image", tags.exif);
  } else if (!decoded.exif.isEmpty()) {
    Exiv2::ExifParser::decode(tags.exif, toExiv2Bytes(decoded.exif), decoded.exif.size());
  } else if (QStringList{"jpeg", "png", "tiff", "webp", "raw"}.contains(format.c_str())) {
    const auto image = openWithExiv2(bytes);
    tags.exif = image->exifData();
    tags.iptc = image->iptcData();
    if (format != "tiff") decoded.xmpPackets.prepend(QByteArray::fromStdString(image->xmpPacket()));
  }
}

/// EXIF takes precedence over the container, unless it has its default of 72 dpi.
void resolveResolution(const Exiv2::ExifData& exif, QSizeF& dpi) {
  const double unit = getExifNumber(exif, "Exif.Image.ResolutionUnit", 2);  // 2 is inches, and 3 centimetres
  const QSizeF exifDpi = (unit == 3 ? 2.54 : 1) * QSizeF(getExifNumber(exif, "Exif.Image.XResolution", 0),
                                                         getExifNumber(exif, "Exif.Image.YResolution", 0));
  if (unit > 1 && exifDpi.width() > 1 && exifDpi.height() > 1 && (!dpi.isValid() || exifDpi.width() != 72))
    dpi = exifDpi;
}

}  // namespace

std::unique_lock<std::mutex> lockExiv2() {
  static std::mutex mutex;
  static std::once_flag started;
  std::call_once(started, [] {
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
#if !EXIV2_TEST_VERSION(0, 28, 3)  // later versions always read CR3
    Exiv2::enableBMFF();
#endif
    Exiv2::XmpParser::initialize();
    Exiv2::XmpProperties::registerNs("http://ns.adobe.com/xmp/note/", "xmpNote");
    Exiv2::XmpProperties::registerNs("urn:dcts-studio:photo:1/", "dcts");
  });
  return std::unique_lock(mutex);
}

bool isStale(const Exiv2::Metadatum& tag) {
  static const QRegularExpression kStale(
      R"(^Exif\.(Thumbnail|SubImage\d|SubThumb1|Image\d|MpfInfo|PanasonicRaw|\w*Preview)\.)"
      R"(|^Exif\.Image\.(.*SubfileType|ImageWidth|ImageLength|BitsPerSample|Compression|Photometric.*|FillOrder)"
      R"(|Strip.*|Tile.*|RowsPerStrip|SamplesPerPixel|S?M..SampleValue|PlanarConfiguration|Predictor|ColorMap)"
      R"(|SubIFDs|Ink.*|NumberOfInks|DotRange|ExtraSamples|SampleFormat|JPEG.*|T[46]Options|YCbCr(Sub|Coef).*)"
      R"(|PageNumber|ReferenceBlackWhite|XMLPacket|IPTCNAA|ImageResources|InterColorProfile|0x935c|ImageSourceData)"
      R"(|CFA.*|TIFFEPStandardID)$)"
      R"(|^(Exif|Iptc|Xmp)\.\w+\.(Preview(Image|Offset|Length|Format|Version|$)|Thumbnail))"
      R"(|^Xmp\.(Container|GContainer|GImage|GAudio|GDepth|hdrgm|xmpNote)\.|^Xmp\.GCamera\.(Motion|Micro))"
      R"(|^Xmp\.dcts\.Recipe|^Xmp\.photoshop\.DocumentAncestors)");
  constexpr uint16_t kLastDngTag = 0xcdff;
  const std::string key = tag.key();
  return (key.starts_with("Exif.Image.") && tag.tag() >= TIFFTAG_DNGVERSION && tag.tag() <= kLastDngTag) ||
         kStale.match(QString::fromStdString(key)).hasMatch();
}

void readTags(const QByteArray& bytes, Decoded& decoded) {
  PhotoFacts& facts = decoded.facts;
  const auto lock = lockExiv2();
  Tags tags;
  try {
    readEmbeddedTags(bytes, decoded, tags);
  } catch (const std::exception& error) {
    facts.losses.push_back(text("Its tags cannot be read, and are not kept (", error.what(), ")."));
  }
  for (const QByteArray& packet : decoded.xmpPackets) mergeXmp(tags.xmp, packet, "XMP", facts.losses);
  mergeXmp(tags.xmp, facts.sidecar, "XMP sidecar", facts.warnings);

  // Cameras name Adobe RGB this way, and embed no profile.
  const auto index = tags.exif.findKey(Exiv2::ExifKey("Exif.Iop.InteroperabilityIndex"));
  if (index != tags.exif.end() && index->toString() == "R03") {
    if (facts.format == "raw")
      *index = std::string("R98");  // it was developed to sRGB
    else if (facts.profile.isEmpty())
      facts.profile = QColorSpace(QColorSpace::AdobeRgb).iccProfile();
  }
  resolveResolution(tags.exif, facts.dpi);

  const double orientation = getExifNumber(tags.exif, "Exif.Image.Orientation", decoded.orientation);
  tags.orientation = orientation >= 1 && orientation <= 8 ? int(orientation) : 1;
  tags.storedSize = decoded.pixels.size();
  if (!decoded.isUpright)
    decoded.orientation = tags.orientation;
  else if (tags.orientation >= 5)
    tags.storedSize.transpose();

  for (const auto& tag : tags.xmp) {
    const std::string key = tag.key();
    if (key == kRecipeTag) facts.recipe = tag.toString();
    if (key == "Xmp.GImage.Data" || key == "Xmp.GDepth.Data") facts.losses.emplace_back(kAuxiliaryImageLoss);
    if (key == "Xmp.GAudio.Data") facts.losses.emplace_back("Its embedded audio clip is not kept.");
  }
  tags.exif = removeStale(tags.exif);
  tags.iptc = removeStale(tags.iptc);
  if (!tags.exif.empty() || !tags.iptc.empty() || !std::all_of(tags.xmp.begin(), tags.xmp.end(), isStale))
    facts.tags = std::make_shared<const Tags>(std::move(tags));
}

}  // namespace dcts
