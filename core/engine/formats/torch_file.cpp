#include "engine/formats/torch_file.h"

#include <caffe2/serialize/inline_container.h>

#include <optional>
#include <set>

#include "base/error.h"
#include "engine/formats/pickle.h"

namespace dcts {
namespace {

using enum Pickled::Kind;

constexpr std::array<std::pair<std::string_view, at::ScalarType>, 10> kStorageTypes{
    {{"Float", at::kFloat},
     {"Half", at::kHalf},
     {"BFloat16", at::kBFloat16},
     {"Double", at::kDouble},
     {"Long", at::kLong},
     {"Int", at::kInt},
     {"Short", at::kShort},
     {"Char", at::kChar},
     {"Byte", at::kByte},
     {"Bool", at::kBool}}};

std::optional<at::ScalarType> findStorageType(const std::string& name) {
  for (const auto& [prefix, type] : kStorageTypes)
    if (name == text("torch.", prefix, "Storage")) return type;
  return {};
}

/// Whether a tensor's metadata marks it as a lazily negated view, as the imaginary part of a conjugate is.
bool hasNegativeBit(const Pickled& metadata) {
  for (size_t i = 0; i + 1 < metadata.items.size(); i += 2)
    if (metadata.items[i]->text == "neg") return metadata.items[i + 1]->number != 0;
  return false;
}

/// A persistent id: ("storage", type, key, device, count).
struct StoredArray {
  std::string key;
  at::ScalarType type;
  int64_t count;

  static StoredArray of(const Pickled& id, uint64_t mostBytes) {
    const std::string& name = id.item(1, Name).text;
    const auto type = findStorageType(name);
    if (!type) throw Error("it holds numbers of the unsupported type " + name);
    const int64_t count = id.item(4, Integer).number;
    if (uint64_t(count) > mostBytes / at::elementSize(*type)) throw Error("it is cut short");
    return {id.item(2, Text).text, *type, count};
  }

  uint64_t bytes() const { return count * at::elementSize(type); }
};

/// Gathers a pickle's tensors, reading each storage once.
class TensorCollector {
 public:
  /// Checks that the array is there, and reads it unless `to` is null.
  using Read = std::function<void(const StoredArray&, void* to)>;

  TensorCollector(uint64_t mostBytes, Reading reading, Read read)
      : bytesLeft_(mostBytes), mostBytes_(mostBytes), reading_(reading), read_(std::move(read)) {}

  Weights operator()(const Pickled& root) {
    collect(root, "", 0);
    if (weights_.tensors.empty() && !skipReason_.empty()) throw Error(skipReason_);
    return std::move(weights_);
  }

 private:
  static constexpr int kMaxDepth = 8;

  /// Only text keys lead to weights: an optimizer's state, under numbers, stays unread.
  void collect(const Pickled& value, const std::string& name, int depth) {
    constexpr size_t kLongestName = 1000;
    constexpr size_t kMostTensors = 100'000;
    if (weights_.tensors.size() > kMostTensors) throw Error("it holds far more tensors than any network");
    if (depth > kMaxDepth || name.size() > kLongestName) return;
    if (value.kind == Call) {
      collectCall(value.text, value, name, depth);
    } else if (value.kind == Dictionary && seen_.insert(&value).second) {
      for (size_t i = 0; i + 1 < value.items.size(); i += 2)
        if (value.items[i]->kind == Text)
          collect(*value.items[i + 1], (name.empty() ? "" : name + ".") + value.items[i]->text, depth + 1);
    }
  }

  /// Any function but those that rebuild tensors gives an opaque value, which is skipped.
  void collectCall(const std::string& function, const Pickled& arguments, const std::string& name,
                   int depth) {
    constexpr size_t kMetadataIndex = 6;
    if (function == "torch._utils._rebuild_tensor_v2") {
      const std::string& storageType = arguments.item(0, Reference).item(1, Name).text;
      if (!findStorageType(storageType)) {
        skipReason_ = "it holds numbers of the unsupported type " + storageType;
        return;
      }
      Tensor& tensor = weights_.tensors[name] = view(arguments);
      if (arguments.items.size() > kMetadataIndex && hasNegativeBit(*arguments.items[kMetadataIndex]) &&
          tensor.scalar_type() != at::kBool)
        tensor = tensor.neg();
    } else if (function == "torch._utils._rebuild_parameter" ||
               function == "torch._utils._rebuild_parameter_with_state") {
      collect(arguments.item(0, Call), name, depth + 1);
    } else if (function == "torch._tensor._rebuild_from_type_v2" && depth < kMaxDepth) {
      collectCall(arguments.item(0, Name).text, arguments.item(2, Sequence), name, depth + 1);
    } else if (skipReason_.empty()) {
      skipReason_ = "it contains no tensors outside the Python object " + function +
                    ", and loading runs no code. Save them with torch.save(model.state_dict(), file)";
    }
  }

  /// (storage, offset, shape, strides, ...)
  Tensor view(const Pickled& call) {
    constexpr int64_t kMostRepeats = 16,
                      kMostAxes = 16;  // a tensor may repeat its storage, as after expand()
    const Tensor storage = storageOf(StoredArray::of(call.item(0, Reference), mostBytes_));
    const int64_t offset = call.item(1, Integer).number;
    const Pickled &sides = call.item(2, Sequence), &steps = call.item(3, Sequence);
    std::vector<int64_t> shape, strides;
    double last = double(offset), count = 1;
    bool sound = offset >= 0 && sides.items.size() <= kMostAxes;
    for (size_t i = 0; sound && i < sides.items.size(); ++i) {
      shape.push_back(sides.item(i, Integer).number);
      strides.push_back(steps.item(i, Integer).number);
      sound = shape[i] >= 0 && strides[i] >= 0;
      last += (double(shape[i]) - 1) * double(strides[i]);
      count *= double(shape[i]);
    }
    if (sound && count == 0) return storage.narrow(0, 0, 0);
    if (!sound || last >= double(storage.numel()) || count > double(kMostRepeats * storage.numel()))
      throw Error("a tensor's shape does not fit its data");
    return storage.as_strided(shape, strides, offset);
  }

  Tensor storageOf(const StoredArray& array) {
    Tensor& storage = storages_[array.key];
    if (storage.defined()) return storage;
    if (array.bytes() > bytesLeft_) throw Error("it is cut short");
    bytesLeft_ -= array.bytes();
    storage = unreadTensor({array.count}, array.type, reading_);
    if (array.count > 0) read_(array, reading_ == Reading::Whole ? storage.data_ptr() : nullptr);
    return storage;
  }

  uint64_t bytesLeft_, mostBytes_;
  Reading reading_;
  Read read_;
  Weights weights_;
  std::string skipReason_;
  std::map<std::string, Tensor> storages_;
  std::set<const Pickled*> seen_;
};

}  // namespace

Weights parseTorchZip(std::istream& in, uint64_t fileBytes, Reading reading) {
  const uint64_t mostBytes = 16 * fileBytes;  // torch.save compresses nothing, but an archiver may have
  try {
    caffe2::serialize::PyTorchStreamReader zip(&in);
    const auto record = [&](const std::string& name) {
      constexpr uint64_t kMostIndexBytes = 256 << 20;
      if (zip.getRecordSize(name) > std::min(mostBytes, kMostIndexBytes)) throw Error("it is damaged");
      const auto [bytes, count] = zip.getRecord(name);
      return std::string(static_cast<const char*>(bytes.get()), count);
    };
    if (zip.hasRecord("constants.pkl"))
      throw Error(
          "it is a TorchScript program, and loading runs no code. Save the model's state_dict() instead");
    if (zip.hasRecord("byteorder") && record("byteorder") != "little")
      throw Error("its numbers are big-endian");
    std::istringstream index(record("data.pkl"));
    return TensorCollector(mostBytes, reading, [&](const StoredArray& array, void* to) {
      const std::string name = "data/" + array.key;
      if (!zip.hasRecord(name) || zip.getRecordSize(name) != array.bytes())
        throw Error("a tensor's data is missing, or has the wrong length");
      if (to != nullptr) zip.getRecord(name, to, array.bytes());
    })(Pickle(index).root());
  } catch (const c10::Error& error) {
    // A zip's directory comes last.
    throw Error(error.msg().find("central directory") != std::string::npos
                    ? "it is cut short"
                    : "it is a zip archive, but a damaged one or none that PyTorch saved");
  }
}

Weights parseLegacyTorch(std::istream& in, uint64_t fileBytes, Reading reading) {
  const Pickle magic(in), version(in), system(in), object(in), keys(in);
  // Each storage is a count and its numbers, whose size only the object's persistent ids tell.
  std::map<std::string, StoredArray> arrays;
  for (const Pickled& value : object.values())
    if (value.kind == Reference && value.item(0, Text).text == "storage") {
      const StoredArray array = StoredArray::of(value, fileBytes);
      arrays.emplace(array.key, array);
    }
  std::map<std::string, uint64_t> starts;
  auto position = uint64_t(in.tellg());
  for (const Pickled* key : keys.root().items) {
    if (!arrays.contains(key->text)) throw Error("it holds data that belongs to no tensor");
    starts[key->text] = position + sizeof(int64_t);
    position += sizeof(int64_t) + arrays.at(key->text).bytes();
    if (position > fileBytes) throw Error("it is cut short");
  }
  return TensorCollector(fileBytes, reading, [&](const StoredArray& array, void* to) {
    if (!starts.contains(array.key)) throw Error("a tensor's data is missing");
    int64_t count = 0;
    in.seekg(std::streamoff(starts[array.key] - sizeof count));
    in.read(reinterpret_cast<char*>(&count), sizeof count);
    if (count != array.count ||
        (to != nullptr && !in.read(static_cast<char*>(to), std::streamsize(array.bytes()))))
      throw Error("a tensor's data has the wrong length");
  })(object.root());
}

}  // namespace dcts
