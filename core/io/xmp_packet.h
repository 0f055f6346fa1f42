#pragma once

// XMP packets as XML text.

#include <QStringList>
#include <vector>

namespace dcts {

struct XmpProperty {
  QString name;       ///< such as "dc:description"
  QByteArray packet;  ///< a complete packet with only this property
};

struct SplitXmp {
  std::vector<XmpProperty> properties;
  bool isComplete = true;  ///< false if an XML error ended the parsing
};

/// Splits a packet that the XMP toolkit rejects into its top-level properties, in document order. Repairs
/// Latin-1 text, control characters, unescaped ampersands and duplicate attributes.
SplitXmp splitXmpPacket(const QByteArray& packet);

}  // namespace dcts
