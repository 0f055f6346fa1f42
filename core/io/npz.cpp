#include "io/file.h"
#include "io/npy.h"
#include "io/zip_file.h"

namespace dcts {
namespace {

constexpr std::string_view kEntrySuffix = ".npy";

}  // namespace

Arrays decodeNpz(std::string_view bytes) {
  Arrays arrays;
  readZip(bytes, kEntrySuffix, kMaxArrayBytes, [&](std::string_view name, const std::string& entry) {
    name.remove_suffix(kEntrySuffix.size());
    try {
      arrays.emplace(name, decodeNpy(entry));
    } catch (const Error& error) {
      arrays.emplace(name, Array{.shape = {}, .values = {}, .refusal = error.what()});
    }
  });
  return arrays;
}

Arrays readNpz(const std::filesystem::path& file) {
  return namingFile(file, [&] { return decodeNpz(readFile(file)); });
}

std::string encodeNpz(const Arrays& arrays) {
  ZipEntries entries;
  for (const auto& [name, array] : arrays) entries[text(name, kEntrySuffix)] = encodeNpy(array);
  return packZip(std::move(entries));
}

}  // namespace dcts
