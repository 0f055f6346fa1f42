#pragma once

// Bounds-checked readers for the container structures that several formats share.

#include <QByteArray>
#include <vector>

namespace dcts {

/// Returns the `size`-byte unsigned integer at `offset`, or 0 if it extends past `bytes`.
uint64_t readUnsigned(QByteArrayView bytes, uint64_t offset, int size, bool bigEndian = true);
QByteArray encodeBigEndian(uint64_t value, int size);
/// Returns the part of [offset, offset + size) that lies within `bytes`.
QByteArrayView sliceClamped(QByteArrayView bytes, uint64_t offset, uint64_t size = UINT64_MAX);

/// A box of ISO BMFF, HEIF or JPEG 2000.
struct IsoBox {
  QByteArray type;
  QByteArrayView payload;
};

/// Stops at the first box that extends past `bytes`.
std::vector<IsoBox> parseBoxes(QByteArrayView bytes);
/// Returns the payload of the box at `path`, such as {"meta", "iprp"}, or an empty view.
QByteArrayView findBox(QByteArrayView bytes, std::initializer_list<const char*> path);
QByteArray encodeBox(const QByteArray& type, const QByteArray& payload);

/// An image file directory (IFD) of a TIFF or BigTIFF. It refers to the parsed bytes.
struct TiffDirectory {
  struct Entry {
    uint16_t tag;
    uint16_t type;
    int valueSize;  ///< in bytes
    QByteArrayView data;
  };

  /// `offset` 0 selects the first IFD. Invalid entries are skipped.
  explicit TiffDirectory(QByteArrayView file, uint64_t offset = 0);

  /// Returns an empty view if `tag` is absent.
  QByteArrayView getData(uint16_t tag) const;
  /// Returns at most the first 16 values of `tag`.
  std::vector<uint64_t> getIntegers(uint16_t tag) const;

  bool bigEndian;
  bool bigTiff;
  std::vector<Entry> entries;
};

}  // namespace dcts
