#include "io/model_store.h"

#include <QDir>
#include <QJsonDocument>
#include <QLockFile>
#include <QStandardPaths>
#include <algorithm>
#include <memory>

#include "io/file.h"
#include "io/qt_types.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

QString variableOr(const char* name, const QString& fallback) {
  return qEnvironmentVariableIsEmpty(name) ? fallback : qEnvironmentVariable(name);
}

/// Empty if the file cannot be read.
QByteArray smallFile(const fs::path& file) {
  QFile device(toQString(file));
  return device.open(QFile::ReadOnly) ? device.read(1 << 20) : QByteArray();
}

/// Returns the path in the environment variable `name`, with a leading ~ expanded, or else `defaultPath`.
fs::path getPathVariable(const char* name, const fs::path& defaultPath) {
  const QByteArray value = qgetenv(name);
  if (value == "~" || value.startsWith("~/")) return toPath(QDir::homePath()) / value.mid(2).toStdString();
  return value.isEmpty() ? defaultPath : fs::path(value.toStdString());
}

bool isVariableTrue(const char* name) {
  return QStringList{"1", "ON", "YES", "TRUE"}.contains(qEnvironmentVariable(name).toUpper());
}

fs::path getHubHome() {
  return getPathVariable(
      "HF_HOME",
      toPath(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)) / "huggingface");
}

/// Returns HF_TOKEN, or else the token that "hf auth login" has stored.
std::string getHubToken() {
  if (isVariableTrue("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return {};
  const QByteArray token = qgetenv("HF_TOKEN").trimmed();
  return (token.isEmpty() ? smallFile(getPathVariable("HF_TOKEN_PATH", getHubHome() / "token")).trimmed()
                          : token)
      .toStdString();
}

/// Where Python's tools keep the repository's files, if they have fetched any.
fs::path cachedSnapshot(const HubModel& model) {
  const fs::path repo = getPathVariable("HF_HUB_CACHE", getHubHome() / "hub") /
                        toPath("models--" + QString::fromStdString(model.repo).replace("/", "--"));
  fs::path pinned = repo / "snapshots" / model.revision;
  if (std::error_code ignored; fs::exists(pinned / model.weights, ignored)) return pinned;
  return repo / "snapshots" / smallFile(repo / "refs" / "main").trimmed().toStdString();
}

bool hasSize(const fs::path& file, int64_t bytes) {
  std::error_code ignored;
  return int64_t(fs::file_size(file, ignored)) == bytes;
}

bool isJsonFile(const fs::path& file) {
  return QJsonDocument::fromJson(smallFile(file)).isObject();
}

bool hasConfigs(const fs::path& folder, const HubModel& model) {
  return std::ranges::all_of(model.configs,
                             [&](const std::string& name) { return isJsonFile(folder / name); });
}

/// Keeps other programs from the model's folder. A lock whose program has died is taken over.
std::unique_ptr<QLockFile> lockModel(const HubModel& model) {
  const fs::path store = modelStoreFolder();
  QDir().mkpath(toQString(store));
  auto lock = std::make_unique<QLockFile>(toQString(store / (model.name + ".lock")));
  lock->setStaleLockTime(0);
  if (lock->tryLock(0)) return lock;
  if (lock->error() == QLockFile::LockFailedError)
    throw Error(text(model.name, " is being downloaded already."));
  throw Error(text("Cannot write to ", store.string(), "."));
}

DownloadRequest hubDownload(const HubModel& model, const std::string& name, const Patience& patience) {
  if (isVariableTrue("HF_HUB_OFFLINE"))
    throw Error(text(model.name, " needs a download, which HF_HUB_OFFLINE forbids."));
  QString endpoint = variableOr("HF_ENDPOINT", "https://huggingface.co");
  if (endpoint.endsWith('/')) endpoint.chop(1);
  DownloadRequest download{
      text(endpoint.toStdString(), '/', model.repo, "/resolve/", model.revision, '/', name),
      modelStoreFolder() / model.name / name};
  download.token = getHubToken();
  download.patience = patience;
  if (name == model.weights) std::tie(download.bytes, download.sha256) = std::tie(model.bytes, model.sha256);
  return download;
}

}  // namespace

fs::path modelStoreFolder() {
  return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "dcts" / "models";
}

std::optional<fs::path> findModel(const HubModel& model) {
  for (const fs::path& folder : {modelStoreFolder() / model.name, cachedSnapshot(model)})
    if (hasSize(folder / model.weights, model.bytes) && hasConfigs(folder, model))
      return folder / model.weights;
  return {};
}

void installModel(const HubModel& model, const DownloadObserver& observer, const Patience& patience) {
  const auto isPublished = [&](const fs::path& weights) {
    return hasSize(weights, model.bytes) && sha256OfFile(weights, observer.stop) == model.sha256;
  };
  if (const auto found = findModel(model); found && isPublished(*found)) return;

  const auto lock = lockModel(model);
  const fs::path folder = modelStoreFolder() / model.name;
  const fs::path snapshot = cachedSnapshot(model);
  const auto obtain = [&](const std::string& name, const auto& isSound) {
    if (isSound(folder / name)) return;
    const QString file = toQString(folder / name);
    QDir().mkpath(toQString(folder));
    QFile::remove(file);
    if (isSound(snapshot / name) && QFile::link(toQString(fs::absolute(snapshot / name)), file)) return;
    fetch(hubDownload(model, name, patience), observer);
  };
  for (const std::string& name : model.configs) {
    obtain(name, isJsonFile);
    if (!isJsonFile(folder / name)) throw Error(text("What the server has as ", name, " is not JSON."));
  }
  obtain(model.weights, isPublished);
}

void verifyModel(const HubModel& model, std::string_view name) {
  const std::string command = text("\"dcts models get ", name, '"');
  const auto file = findModel(model);
  if (!file) throw Error(text(name, " is not on this computer. ", command, " downloads it."));
  if (sha256OfFile(*file) != model.sha256)
    throw Error(text(file->string(), " is not the published file: its sha256 differs. ", command,
                     " fetches it again."));
}

bool removeModel(const HubModel& model) {
  QDir folder(toQString(modelStoreFolder() / model.name));
  if (!folder.exists()) return false;
  const auto lock = lockModel(model);
  const bool heldFiles = !folder.isEmpty();
  if (!folder.removeRecursively()) throw Error(text("Cannot delete ", folder.path().toStdString(), "."));
  return heldFiles;
}

}  // namespace dcts
