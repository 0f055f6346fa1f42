#include "fuzz.h"

#include <QTemporaryDir>
#include <fstream>

std::filesystem::path dcts::asFile(std::string_view bytes, const std::filesystem::path& name) {
  static const QTemporaryDir kFolder("/dev/shm/dcts-fuzz");
  const std::filesystem::path file = kFolder.path().toStdString() / name;
  create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  dcts::mayRefuse([&] { dcts::fuzz({data, size}); });
  return 0;
}
