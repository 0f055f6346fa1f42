#include "jobs/project/recovery.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "base/atomic_file.h"
#include "io/file.h"
#include "io/qt_types.h"

namespace dcts {
namespace {

QDir recoveryFolders() {
  return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/dcts/recovery"};
}

}  // namespace

Recovery::Recovery()
    : Recovery(toPath(recoveryFolders().filePath(QUuid::createUuid().toString(QUuid::Id128)))) {}

Recovery::Recovery(const std::filesystem::path& folder) : folder_(folder), lock_(toQString(folder / "lock")) {
  lock_.setStaleLockTime(0);  // only its program's death frees it
}

std::unique_ptr<Recovery> Recovery::abandoned() {
  for (const QFileInfo& entry :
       recoveryFolders().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    std::unique_ptr<Recovery> found(new Recovery(toPath(entry.filePath())));
    if (!found->lock_.tryLock(0)) continue;
    if (QFileInfo::exists(toQString(found->folder_ / kProjectIndex))) return found;
    found->clear();
  }
  return nullptr;
}

void Recovery::keep(const Project& project) {
  if (!lock_.isLocked()) {
    const QString folder = toQString(folder_);
    const auto ownerOnly = QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner;
    if (!QDir().mkpath(folder) || !QFile::setPermissions(folder, ownerOnly) || !lock_.tryLock(0))
      throw Error(text("Cannot write to ", folder_.string(), "."));
  }
  std::vector<std::string> names;
  for (const Project::Attachment& attachment : project.attachments()) {
    if (!written_.contains(attachment)) {
      const std::string name = attachmentName(attachment, filesWritten_++);
      writeAtomically(folder_ / name, encodeAttachment(attachment));
      written_[attachment] = name;
    }
    names.push_back(written_[attachment]);
  }
  writeAtomically(folder_ / kProjectIndex, project.index(names));
  std::erase_if(written_, [&](const auto& entry) {
    return std::ranges::count(names, entry.second) == 0 && QFile::remove(toQString(folder_ / entry.second));
  });
}

Project Recovery::read() const {
  const auto read = [this](const std::string& name) {
    QFile device;  // not readFile(): a photo may be over its limit
    openForReading(device, folder_ / std::filesystem::path(name).filename());
    return device.readAll().toStdString();
  };
  return Project::fromIndex(read(kProjectIndex), read);
}

void Recovery::clear() {
  if (!lock_.isLocked()) return;
  QFile::remove(toQString(folder_ / kProjectIndex));  // first, so that no other window finds half a project
  lock_.unlock();
  QDir(toQString(folder_)).removeRecursively();
  written_.clear();
}

}  // namespace dcts
