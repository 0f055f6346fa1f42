#include "io/zip_file.h"

#include <zip.h>

#include <memory>

#include "base/error.h"

namespace dcts {
namespace {

using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;
using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

/// Empty if the source is no zip.
ZipArchive openZip(const ZipSource& source, int flags) {
  ZipArchive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
  if (archive) zip_source_keep(source.get());
  return archive;
}

std::string unpack(zip_t* archive, const zip_stat_t& entry) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, entry.index, 0),
                                                                zip_fclose);
  std::string bytes(entry.size, 0);
  char beyond = 0;  // reading past the end is what checks the CRC
  if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != zip_int64_t(bytes.size()) ||
      zip_fread(file.get(), &beyond, 1) != 0)
    throw Error(text("The archive's entry ", entry.name, " is damaged."));
  return bytes;
}

}  // namespace

void readZip(std::string_view bytes, std::string_view suffix, int64_t limit,
             const std::function<void(std::string_view name, std::string bytes)>& take) {
  const ZipSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  const ZipArchive archive = openZip(source, ZIP_RDONLY);
  if (!archive || bytes.empty()) throw Error("The archive is cut short or damaged.");
  constexpr int kMostEntries = 10'000;
  if (zip_get_num_entries(archive.get(), 0) > kMostEntries)
    throw Error(text("The archive is over the limit of ", kMostEntries, " entries."));
  zip_uint64_t room = limit;
  zip_stat_t entry;
  for (zip_uint64_t index = 0; zip_stat_index(archive.get(), index, 0, &entry) == 0; ++index) {
    if (!std::string_view(entry.name).ends_with(suffix)) continue;
    if (entry.size > room)
      throw Error(text("The archive's content is over the limit of ", limit >> 20, " MB."));
    room -= entry.size;
    take(entry.name, unpack(archive.get(), entry));
  }
}

std::string packZip(ZipEntries entries) {
  constexpr time_t kFixedDate = 946'728'000;
  const ZipSource packed(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  ZipArchive archive = openZip(packed, ZIP_TRUNCATE);
  const auto require = [](bool succeeded) {
    if (!succeeded) throw Error("Cannot pack the archive.");
  };
  require(archive != nullptr);
  for (const auto& [name, bytes] : entries) {
    const zip_int64_t index = zip_file_add(
        archive.get(), name.c_str(), zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), 0);
    require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
            zip_file_set_mtime(archive.get(), index, kFixedDate, 0) == 0);
  }
  zip_stat_t whole;
  require(zip_close(archive.release()) == 0 && zip_source_stat(packed.get(), &whole) == 0 &&
          zip_source_open(packed.get()) == 0);
  entries.clear();  // libzip has read them now
  std::string bytes(whole.size, 0);
  require(zip_source_read(packed.get(), bytes.data(), bytes.size()) == zip_int64_t(bytes.size()));
  return bytes;
}

}  // namespace dcts
