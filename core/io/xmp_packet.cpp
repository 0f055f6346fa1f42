#include "io/xmp_packet.h"

#include <QMap>
#include <QRegularExpression>
#include <QXmlStreamReader>

#include "io/qt_types.h"

namespace dcts {
namespace {

/// Keeps the last occurrence of each attribute in each rdf:Description start tag.
QString removeDuplicateAttributes(const QString& xml) {
  static const QRegularExpression kStartTag(
      R"(<rdf:Description((?:\s+[^\s=<>]+\s*=\s*(?:"[^"]*"|'[^']*'))++))");
  static const QRegularExpression kAttribute(R"(([^\s=]+)\s*=\s*("[^"]*"|'[^']*'))");
  QString result;
  qsizetype position = 0;
  for (const QRegularExpressionMatch& tag : kStartTag.globalMatch(xml)) {
    const QString attributeList = tag.captured(1);
    QMap<QString, QString> attributes;
    for (const QRegularExpressionMatch& attribute : kAttribute.globalMatch(attributeList))
      attributes[attribute.captured(1)] = attribute.captured();
    result += xml.mid(position, tag.capturedStart(1) - position) + ' ' + attributes.values().join(' ');
    position = tag.capturedEnd();
  }
  return result + xml.mid(position);
}

QString repairXml(const QByteArray& packet) {
  static const QRegularExpression kControlCharacter(R"([\x00-\x08\x0b\x0c\x0e-\x1f]|&#0;)");
  static const QRegularExpression kBareAmpersand(R"(&(?!(amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);))");
  QString xml = decodeUtf8OrLatin1(packet.mid(packet.indexOf('<')));
  return removeDuplicateAttributes(xml.remove(kControlCharacter).replace(kBareAmpersand, "&amp;"));
}

QString formatAttribute(const QXmlStreamAttribute& attribute) {
  return ' ' + attribute.qualifiedName().toString() + "=\"" + attribute.value().toString().toHtmlEscaped() +
         '"';
}

/// Reads from the current start tag to its end tag, and returns that XML.
QString readElementXml(QXmlStreamReader& reader) {
  QString xml;
  for (int depth = 0; !reader.atEnd(); reader.readNext()) {
    if (reader.isStartElement()) {
      xml += '<' + reader.qualifiedName().toString();
      for (const QXmlStreamAttribute& attribute : reader.attributes()) xml += formatAttribute(attribute);
      xml += '>';
      ++depth;
    } else if (reader.isCharacters()) {
      xml += reader.text().toString().toHtmlEscaped();
    } else if (reader.isEndElement()) {
      xml += "</" + reader.qualifiedName().toString() + '>';
      if (--depth == 0) break;
    }
  }
  return xml;
}

}  // namespace

SplitXmp splitXmpPacket(const QByteArray& packet) {
  constexpr size_t kMaxPropertyCount = 2000;
  SplitXmp split{.properties = {}, .isComplete = false};
  QMap<QString, QString> declarations{
      {"xmlns:rdf", R"( xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#")"}};
  const auto addProperty = [&](const QString& name, const QString& attribute, const QString& element) {
    const QString xml = "<rdf:RDF" + declarations.values().join("") + "><rdf:Description rdf:about=\"\"" +
                        attribute + '>' + element + "</rdf:Description></rdf:RDF>";
    split.properties.push_back({name, xml.toUtf8()});
  };
  QXmlStreamReader reader(repairXml(packet));
  reader.setNamespaceProcessing(false);
  while (!reader.atEnd() && !split.isComplete && split.properties.size() < kMaxPropertyCount) {
    reader.readNext();
    split.isComplete = reader.isEndElement() && reader.qualifiedName() == u"rdf:RDF";
    if (!reader.isStartElement()) continue;
    const QXmlStreamAttributes attributes = reader.attributes();
    for (const QXmlStreamAttribute& attribute : attributes)
      if (attribute.qualifiedName().startsWith(u"xmlns:"))
        declarations[attribute.qualifiedName().toString()] = formatAttribute(attribute);
    if (reader.qualifiedName() != u"rdf:Description") continue;
    for (const QXmlStreamAttribute& attribute : attributes)
      if (const QString name = attribute.qualifiedName().toString();
          name.contains(':') && !name.startsWith("xml") && !name.startsWith("rdf:"))
        addProperty(name, formatAttribute(attribute), {});
    while (split.properties.size() < kMaxPropertyCount && reader.readNextStartElement()) {
      const QString name = reader.qualifiedName().toString();
      const QString element = readElementXml(reader);
      if (!reader.hasError()) addProperty(name, {}, element);
    }
  }
  return split;
}

}  // namespace dcts
