#include "io/npy.h"

#include <QFloat16>
#include <QRegularExpression>
#include <QtEndian>
#include <algorithm>

#include "io/file.h"

namespace dcts {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr int kMaxDimensions = 32;
constexpr size_t kMaxNpyHeaderBytes = 10'000;  // as in NumPy

struct NpyHeader {
  bool bigEndian = false;
  char kind = 'f';  ///< NumPy's letter for the type
  int width = 4;    ///< in bytes; for a string, in characters
  bool fortranOrder = false;
  std::vector<int64_t> shape = {};
};

/// Takes the first `count` bytes off `bytes`.
std::string_view takeBytes(std::string_view& bytes, size_t count) {
  if (bytes.size() < count) throw Error("The array is cut short.");
  const auto taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

NpyHeader takeHeader(std::string_view& bytes) {
  if (!isNpy(bytes)) throw Error("This is not a NumPy array.");
  const bool wide = takeBytes(bytes, kNpyMagic.size() + 2)[kNpyMagic.size()] > 1;
  const char* length = takeBytes(bytes, wide ? 4 : 2).data();
  const auto dictionary =
      takeBytes(bytes, wide ? qFromLittleEndian<quint32>(length) : qFromLittleEndian<quint16>(length));
  if (dictionary.size() > kMaxNpyHeaderBytes) throw Error("The array's header is damaged.");
  static const QRegularExpression kType(R"('descr':\s*'([<>|=])([A-Za-z])(\d{0,4})')"),
      kOrder(R"('fortran_order':\s*(True|False))"), kShape(R"('shape':\s*\(([\d\s,L]*)\))"), kSide(R"(\d+)");
  const QString source = QString::fromLatin1(dictionary.data(), qsizetype(dictionary.size()));
  const auto type = kType.match(source), order = kOrder.match(source), shape = kShape.match(source);
  if (!order.hasMatch() || !shape.hasMatch()) throw Error("The array's header is damaged.");
  if (!type.hasMatch()) throw Error("The array holds records or dates, not plain numbers.");

  NpyHeader header{type.captured(1) == ">", type.captured(2).at(0).toLatin1(), type.captured(3).toInt(),
                   order.captured(1) == "True"};
  for (const auto& side : kSide.globalMatch(shape.captured(1)))
    header.shape.push_back(int64_t(std::min(side.captured().toDouble(), double(kMaxArrayBytes))));
  if (header.shape.size() > kMaxDimensions) throw Error("The array's header is damaged.");
  return header;
}

size_t countOf(const std::vector<int64_t>& shape) {
  double count = 1;
  for (const int64_t side : shape) count *= double(side);
  if (!(count * sizeof(float) <= double(kMaxArrayBytes)))
    throw Error(text("The array is over the limit of ", kMaxArrayBytes >> 20, " MB."));
  return size_t(count);
}

/// The values as floats, if the header names the type T.
template <class T>
bool decodeAs(char kind, const NpyHeader& header, std::string_view bytes, std::vector<float>& values) {
  if (header.kind != kind || header.width != sizeof(T)) return false;
  const size_t count = countOf(header.shape);
  const char* data = takeBytes(bytes, count * sizeof(T)).data();
  values.resize(count);
  for (float& value : values) {
    value = float(header.bigEndian ? qFromBigEndian<T>(data) : qFromLittleEndian<T>(data));
    data += sizeof(T);
  }
  return true;
}

template <class... Types>
bool decodeAsOneOf(char kind, const NpyHeader& header, std::string_view bytes, std::vector<float>& values) {
  return (decodeAs<Types>(kind, header, bytes, values) || ...);
}

std::vector<float> fromFortranOrder(const std::vector<float>& values, std::vector<int64_t> shape) {
  std::erase(shape, 1);
  std::vector<float> ordered(values.size());
  std::vector<int64_t> index(shape.size());
  size_t to = 0;
  for (const float value : values) {
    ordered[to] = value;
    // Counts up, the first axis fastest.
    size_t stride = values.size();
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      stride /= shape[axis];
      to += stride;
      if (++index[axis] < shape[axis]) break;
      to -= stride * std::exchange(index[axis], 0);
    }
  }
  return ordered;
}

std::string decodeString(const NpyHeader& header, std::string_view bytes) {
  std::u32string characters(header.width, 0);
  qFromLittleEndian<quint32>(takeBytes(bytes, 4 * characters.size()).data(), header.width, characters.data());
  return QString::fromUcs4(characters.c_str()).toStdString();
}

}  // namespace

bool isNpy(std::string_view bytes) {
  return bytes.starts_with(kNpyMagic);
}

Array decodeNpy(std::string_view bytes) {
  const NpyHeader header = takeHeader(bytes);
  if (header.kind == 'U' && header.shape.empty()) return {{}, {}, decodeString(header, bytes)};
  if (header.kind == 'O')
    throw Error("The array holds Python objects, which are never loaded. Save plain numbers.");
  if (header.kind == 'c') throw Error("The array is complex. Save its magnitude or its real part.");
  std::vector<float> values;
  if (!decodeAsOneOf<qfloat16, float, double>('f', header, bytes, values) &&
      !decodeAsOneOf<qint8, qint16, qint32, qint64>('i', header, bytes, values) &&
      !decodeAsOneOf<quint8, quint16, quint32, quint64>('u', header, bytes, values) &&
      !decodeAsOneOf<quint8>('b', header, bytes, values))
    throw Error(text("The array's type is ", header.kind, header.width, ". Save it as float32."));
  return {header.shape, header.fortranOrder ? fromFortranOrder(values, header.shape) : std::move(values)};
}

Array readNpy(const std::filesystem::path& file) {
  return namingFile(file, [&] { return decodeNpy(readFile(file)); });
}

std::string encodeNpy(const Array& array) {
  const std::u32string characters = QString::fromStdString(array.string).toStdU32String();
  const bool numeric = characters.empty();
  std::string header = text("{'descr': '<", numeric ? "f4" : text('U', characters.size()),
                            "', 'fortran_order': False, 'shape': (");
  for (const int64_t side : array.shape) header += text(side, ", ");
  header += ")}";
  header.append(63 - (kNpyMagic.size() + 4 + header.size()) % 64, ' ') += '\n';

  const size_t count = numeric ? array.values.size() : characters.size();
  std::string data(4 * count, 0);
  qToLittleEndian<quint32>(numeric ? static_cast<const void*>(array.values.data()) : characters.data(),
                           qsizetype(count), data.data());
  return text(kNpyMagic, '\1', '\0', char(header.size() % 256), char(header.size() / 256), header, data);
}

}  // namespace dcts
