#include "jobs/user_data.h"

#include <QCryptographicHash>
#include <QStandardPaths>

#include "base/atomic_file.h"
#include "io/qt_types.h"
#include "jobs/outputs.h"

namespace dcts {

namespace fs = std::filesystem;

fs::path getOutputIndexDirectory() {
  return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "dcts" / "outputs";
}

void writeIndexFile(const fs::path& file, std::string_view bytes) {
  makeFolder(file.parent_path());
  std::error_code unsupported;  // by file systems without permissions
  fs::permissions(getOutputIndexDirectory(), fs::perms::owner_all, unsupported);
  writeAtomically(file, bytes);
}

std::string computeShortHash(std::string_view bytes) {
  return QCryptographicHash::hash({bytes.data(), qsizetype(bytes.size())}, QCryptographicHash::Sha256)
      .toHex()
      .left(20)
      .toStdString();
}

fs::path resolvePath(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, failure), failure);
  return failure ? path : resolved.has_filename() ? resolved : resolved.parent_path();
}

std::string encodePath(const fs::path& path) {
  return QByteArray::fromStdString(path.string()).toPercentEncoding("/ ").toStdString();
}

fs::path decodePath(const std::string& encoded) {
  return QByteArray::fromPercentEncoding(QByteArray::fromStdString(encoded)).toStdString();
}

}  // namespace dcts
