#include <QRegularExpression>
#include <QTransform>
#include <array>
#include <map>

#include "io/tag_data.h"

namespace dcts {
namespace {

using Numbers = QList<double>;

Numbers parseNumbers(const std::string& list) {
  static const QRegularExpression kSeparator("[\\s,]+");
  Numbers numbers;
  for (const QString& item : QString::fromStdString(list).split(kSeparator, Qt::SkipEmptyParts))
    numbers << item.toDouble();
  return numbers;
}

std::string formatNumbers(const Numbers& numbers, const char* separator) {
  QStringList items;
  for (const double number : numbers) items << QString::number(number, 'g', 7);
  return items.join(separator).toStdString();
}

/// Returns the map of an EXIF `orientation` between coordinates in [0, 1].
QTransform getOrientationTransform(int orientation) {
  return std::array<QTransform, 8>{{{1, 0, 0, 1, 0, 0},
                                    {-1, 0, 0, 1, 1, 0},
                                    {-1, 0, 0, -1, 1, 1},
                                    {1, 0, 0, -1, 0, 1},
                                    {0, 1, 1, 0, 0, 0},
                                    {0, 1, -1, 0, 1, 0},
                                    {0, -1, -1, 0, 1, 1},
                                    {0, -1, 1, 0, 0, 1}}}
      .at(orientation - 1);
}

/// Maps a point (x, y), a circle (x, y, diameter) or a rectangle (x, y, width, height). (x, y) is the center,
/// or the top left corner if `fromCorner`.
Numbers transformShape(const Numbers& shape, const QTransform& transform, bool fromCorner = false) {
  if (shape.size() < 2 || shape.size() > 4) return shape;
  const QSizeF size = shape.size() > 2 ? QSizeF(shape[2], shape.back()) : QSizeF(0, 0);
  QRectF box(QPointF(shape[0], shape[1]), size);
  if (!fromCorner) box.moveCenter(box.topLeft());
  box = transform.mapRect(box);
  const QPointF anchor = fromCorner ? box.topLeft() : box.center();
  return Numbers{anchor.x(), anchor.y(), box.width(), box.height()}.first(shape.size());
}

Numbers roundToPixels(Numbers numbers) {
  for (double& number : numbers) number = std::round(number);
  return numbers;
}

/// Maps the regions of MWG, ACDSee and IPTC, whose coordinates are sibling fields of a structure.
void transformRegions(Exiv2::XmpData& xmp, const QTransform& relative, const QTransform& absolute) {
  std::map<std::string, Exiv2::Xmpdatum*> tagsByKey;
  for (auto& tag : xmp) tagsByKey[tag.key()] = &tag;
  for (const auto& [key, tag] : tagsByKey) {
    const bool iptc = key.ends_with(":rbX");
    if (!iptc && !key.ends_with("stArea:x")) continue;
    const std::string prefix = key.substr(0, key.size() - 1);
    std::vector<Exiv2::Xmpdatum*> fields;
    Numbers shape;
    for (const char* suffix :
         iptc ? std::array{"X", "Y", "W", "H", "Rx"} : std::array{"x", "y", "w", "h", "d"})
      if (const auto field = tagsByKey.find(prefix + suffix); field != tagsByKey.end() && shape.size() < 4) {
        fields.push_back(field->second);
        shape << parseNumbers(field->second->toString()).value(0);
      }
    // A polygon's vertices take the unit of their boundary.
    const size_t vertices = key.find(":rbVertices[");
    const auto unit = tagsByKey.find(vertices != std::string::npos ? key.substr(0, vertices) + ":rbUnit"
                                                                   : prefix + (iptc ? "Unit" : "unit"));
    const bool inPixels = unit != tagsByKey.end() && unit->second->toString() == "pixel";
    shape = transformShape(shape, inPixels ? absolute : relative, iptc && shape.size() == 4);
    for (size_t i = 0; i < fields.size(); ++i) *fields[i] = formatNumbers({shape[qsizetype(i)]}, "");
  }
}

}  // namespace

void transformCoordinates(Tags& tags, QSize size) {
  if (tags.storedSize.isEmpty() || (tags.orientation == 1 && tags.storedSize == size)) return;
  const QTransform relative = getOrientationTransform(tags.orientation);
  const QTransform absolute =
      QTransform::fromScale(1.0 / tags.storedSize.width(), 1.0 / tags.storedSize.height()) * relative *
      QTransform::fromScale(size.width(), size.height());
  const double scale = std::sqrt(std::abs(absolute.determinant()));
  const auto isSubject = [](const std::string& key) {
    return key.ends_with(".SubjectArea") || key.ends_with(".SubjectLocation");
  };
  const auto transformSubject = [&](const Exiv2::Metadatum& tag) {
    return roundToPixels(transformShape(parseNumbers(tag.toString()), absolute));
  };

  for (auto& tag : tags.exif) {
    const std::string key = tag.key();
    if (isSubject(key)) tag.setValue(formatNumbers(transformSubject(tag), " "));
    if (key.ends_with(".FocalPlaneXResolution") || key.ends_with(".FocalPlaneYResolution"))
      if (tag.count() == 1 && scale != 1)
        tag = Exiv2::URational(uint32_t(std::lround(1000 * scale * tag.toFloat())), 1000);
  }
  transformRegions(tags.xmp, relative, absolute);
  for (auto& tag : tags.xmp) {
    const std::string key = tag.key();
    if (key.ends_with("MPReg:Rectangle")) {
      tag = formatNumbers(transformShape(parseNumbers(tag.toString()), relative, true), ", ");
    } else if (key.starts_with("Xmp.GPano.") && key.ends_with("Pixels")) {
      tag = formatNumbers(roundToPixels({scale * parseNumbers(tag.toString()).value(0)}), "");
    } else if (isSubject(key)) {
      Exiv2::XmpArrayValue sequence(Exiv2::xmpSeq);
      for (const double number : transformSubject(tag)) sequence.read(formatNumbers({number}, ""));
      tag.setValue(&sequence);
    }
  }
}

}  // namespace dcts
