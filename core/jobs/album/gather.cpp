#include "jobs/album/gather.h"

#include <QRegularExpression>
#include <map>
#include <set>

#include "io/file.h"
#include "io/qt_types.h"
#include "jobs/album/batch_record.h"
#include "jobs/album/legacy_manifest.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

/// Whether a NAS, an operating system or a photo manager keeps thumbnails, snapshots or deleted files there.
bool isSystemDirectory(const fs::path& directory) {
  static const QRegularExpression kNames(
      QRegularExpression::anchoredPattern(
          R"(@eaDir|@tmp|@sharebin|[#@]recycle|#snapshot|~snapshot|@Recently-Snapshot|@Transcode|@__thumb|)"
          R"(\$RECYCLE\.BIN|RECYCLER|System Volume Information|lost\+found|__MACOSX|Network Trash Folder|)"
          R"(.*\.lrdata)"),
      QRegularExpression::CaseInsensitiveOption);
  return kNames.match(toQString(directory.filename())).hasMatch();
}

bool hasReadableSuffix(const fs::path& file) {
  return imageSuffixes().contains(QString::fromStdString(suffixOf(file)));
}

/// Returns why `file` is not a photo, or "". A corrupt file with an image extension counts as a photo, so
/// that it is reported as a failure.
std::string getSkipReason(const fs::path& file) try {
  return hasReadableSuffix(file) || isImageFile(file) ? "" : "not an image in a supported format";
} catch (const Error& error) {
  const std::string message = error.what();
  const std::string prefix = file.string() + ": ";
  return message.starts_with(prefix) ? message.substr(prefix.size(), message.size() - prefix.size() - 1)
                                     : message;
}

bool haveSameContent(const fs::path& first, const fs::path& second) try {
  std::error_code ignored;
  return fs::file_size(first, ignored) == fs::file_size(second, ignored) &&
         sha256OfFile(first) == sha256OfFile(second);
} catch (const Error&) {
  return false;
}

class Gatherer {
 public:
  explicit Gatherer(const fs::path& target) : target_(resolvePath(target)) {
    importLegacyManifest(target_, gathering_.warnings);
  }

  void addFile(const BatchPhoto& photo) {
    if (!visit(photo.file)) return;
    if ((!photo.named || isInTarget(photo.file)) && findBatchRecord(photo.file, &gathering_.warnings))
      ++gathering_.outputCount;
    else
      gathering_.photos.push_back(photo);
  }

  void addDirectory(const fs::path& directory, fs::path name) {
    if (!visit(directory)) return;
    if (resolvePath(directory) == target_)
      name.clear();  // an original there gets its output beside it
    else
      importLegacyManifest(directory, gathering_.warnings);
    std::error_code failure;
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(directory, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure))
      entries.insert(entry->path());
    if (failure) gathering_.photos.push_back({directory, name});  // the batch reports it as a failure
    for (const fs::path& path : entries) {
      const bool isDirectory = fs::is_directory(path, failure);
      std::string reason;
      if (path.filename().string().starts_with('.'))
        reason = isDirectory ? "hidden directory" : "hidden file";
      else if (!isDirectory)
        reason = getSkipReason(path);
      else if (isSystemDirectory(path))
        reason = "system directory, such as thumbnails or deleted files";

      if (!reason.empty())
        gathering_.skipped.push_back({path, reason});
      else if (isDirectory)
        addDirectory(path, name / path.filename());
      else
        addFile({path, name / path.filename()});
    }
  }

  /// An unchanged JPEG is an exact copy of its input. Without its record, only its location identifies it.
  Gathering finish() {
    std::map<fs::path, fs::path> inputsByOutput;
    for (const BatchPhoto& photo : gathering_.photos)
      if (!isInTarget(photo.file)) inputsByOutput.emplace(target_ / photo.name, photo.file);
    gathering_.outputCount += int(std::erase_if(gathering_.photos, [&](const BatchPhoto& photo) {
      const auto found = inputsByOutput.find(resolvePath(photo.file));
      return found != inputsByOutput.end() && haveSameContent(photo.file, found->second);
    }));
    return std::move(gathering_);
  }

 private:
  bool isInTarget(const fs::path& file) const {
    const fs::path relative = resolvePath(file).lexically_relative(target_);
    return !relative.empty() && *relative.begin() != "..";
  }

  /// Returns false for a path that was visited before, also through a symlink.
  bool visit(const fs::path& path) {
    const auto [entry, isNew] = visited_.emplace(resolvePath(path), path);
    if (!isNew && entry->second != path)
      gathering_.skipped.push_back({path, "the same as " + entry->second.string()});
    return isNew;
  }

  fs::path target_;
  std::map<fs::path, fs::path> visited_;
  Gathering gathering_;
};

}  // namespace

Gathering gatherPhotos(std::span<const fs::path> inputs, const fs::path& target) {
  Gatherer gatherer(target);
  for (const fs::path& input : inputs)
    if (std::error_code ignored; fs::is_directory(input, ignored))
      gatherer.addDirectory(input, {});
    else
      gatherer.addFile({input, input.filename(), true});
  return gatherer.finish();
}

std::string getPhotoStem(const fs::path& file) {
  static const QRegularExpression kExtension("^[a-z][a-z0-9]{2}$");
  const bool hasExtension =
      hasReadableSuffix(file) || kExtension.match(QString::fromStdString(suffixOf(file))).hasMatch();
  return hasExtension ? file.stem() : file.filename();
}

}  // namespace dcts
