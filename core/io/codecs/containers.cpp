#include "io/codecs/containers.h"

#include <algorithm>
#include <array>

namespace dcts {

uint64_t readUnsigned(QByteArrayView bytes, uint64_t offset, int size, bool bigEndian) {
  const QByteArrayView field = sliceClamped(bytes, offset, size);
  uint64_t value = 0;
  if (field.size() == size)
    for (int i = 0; i < size; ++i) value = value << 8 | uint8_t(field[bigEndian ? i : size - 1 - i]);
  return value;
}

QByteArray encodeBigEndian(uint64_t value, int size) {
  QByteArray bytes(size, 0);
  for (int i = size - 1; i >= 0; --i, value >>= 8) bytes[i] = char(value);
  return bytes;
}

QByteArrayView sliceClamped(QByteArrayView bytes, uint64_t offset, uint64_t size) {
  const QByteArrayView rest = bytes.sliced(qsizetype(std::min<uint64_t>(offset, bytes.size())));
  return rest.first(qsizetype(std::min<uint64_t>(size, rest.size())));
}

std::vector<IsoBox> parseBoxes(QByteArrayView bytes) {
  constexpr size_t kMaxBoxCount = 100'000;
  std::vector<IsoBox> boxes;
  while (bytes.size() >= 8 && boxes.size() < kMaxBoxCount) {
    uint64_t size = readUnsigned(bytes, 0, 4);
    const uint64_t headerSize = size == 1 ? 16 : 8;
    if (size <= 1) size = size == 1 ? readUnsigned(bytes, 8, 8) : bytes.size();
    if (size < headerSize || size > uint64_t(bytes.size())) break;
    boxes.push_back({bytes.sliced(4, 4).toByteArray(), sliceClamped(bytes, headerSize, size - headerSize)});
    bytes = sliceClamped(bytes, size);
  }
  return boxes;
}

QByteArrayView findBox(QByteArrayView bytes, std::initializer_list<const char*> path) {
  for (const char* type : path) {
    const std::vector<IsoBox> boxes = parseBoxes(bytes);
    const auto box = std::ranges::find(boxes, QByteArray(type), &IsoBox::type);
    if (box == boxes.end()) return {};
    bytes = sliceClamped(box->payload, box->type == "meta" ? 4 : 0);  // skips the version and flags
  }
  return bytes;
}

QByteArray encodeBox(const QByteArray& type, const QByteArray& payload) {
  return encodeBigEndian(8 + payload.size(), 4) + type + payload;
}

TiffDirectory::TiffDirectory(QByteArrayView file, uint64_t offset)
    : bigEndian(file.startsWith("MM")), bigTiff(readUnsigned(file, 2, 2, bigEndian) == 43) {
  static constexpr std::array kTypeSizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
  constexpr uint64_t kMaxEntryCount = 4096;
  const int wordSize = bigTiff ? 8 : 4;
  const int countSize = bigTiff ? 8 : 2;
  const auto read = [&](uint64_t position, int size) {
    return readUnsigned(file, position, size, bigEndian);
  };
  if (offset == 0) offset = read(wordSize, wordSize);
  for (uint64_t i = 0; i < std::min(read(offset, countSize), kMaxEntryCount); ++i) {
    const uint64_t start = offset + countSize + i * (4 + 2 * wordSize);
    const auto type = uint16_t(read(start + 2, 2));
    const uint64_t count = read(start + 4, wordSize);
    if (type >= kTypeSizes.size() || count > uint64_t(file.size())) continue;
    const uint64_t size = count * kTypeSizes[type];
    const uint64_t valueField = start + 4 + wordSize;
    const QByteArrayView data =
        sliceClamped(file, size <= uint64_t(wordSize) ? valueField : read(valueField, wordSize), size);
    if (size > 0 && uint64_t(data.size()) == size)
      entries.push_back({uint16_t(read(start, 2)), type, kTypeSizes[type], data});
  }
}

QByteArrayView TiffDirectory::getData(uint16_t tag) const {
  const auto entry = std::ranges::find(entries, tag, &Entry::tag);
  return entry == entries.end() ? QByteArrayView() : entry->data;
}

std::vector<uint64_t> TiffDirectory::getIntegers(uint16_t tag) const {
  std::vector<uint64_t> values;
  if (const auto entry = std::ranges::find(entries, tag, &Entry::tag); entry != entries.end())
    for (qsizetype offset = 0; offset < entry->data.size() && values.size() < 16; offset += entry->valueSize)
      values.push_back(readUnsigned(entry->data, offset, entry->valueSize, bigEndian));
  return values;
}

}  // namespace dcts
