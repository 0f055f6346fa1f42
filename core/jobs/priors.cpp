#include "jobs/priors.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/bundled.h"
#include "io/file.h"
#include "io/model_store.h"
#include "io/qt_types.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

struct PublishedPrior {
  HubModel model;
  std::string_view summary;
  std::string_view terms;
  double gflop;
};

const std::array<PublishedPrior, 2> kPublishedPriors{{
    {{"ffhq", "deepinv/diffunet", "diffusion_ffhq_10m.pt", 374'417'833,
      "81d535743156ec6be34d8668e6920da94f0614074d7793a16c8fa9e306237faa"},
     "The paper's own prior: 94 million parameters, trained on FFHQ.",
     "No licence is stated. FFHQ is CC BY-NC-SA 4.0.",
     386},
    {{"celebahq",
      "google/ddpm-celebahq-256",
      "diffusion_pytorch_model.bin",
      454'853'117,
      "efff89712093ad060ce99d9b461bbe542b49d8dd4ce30f23fe5761dca292361d",
      {"config.json", "scheduler_config.json"},
      "cd5c944777ea2668051904ead6cc120739b86c4d"},
     "Google's DDPM: 114 million parameters, trained on CelebA-HQ.",
     "Apache-2.0.",
     497},
}};

constexpr double kBundledGflop = 7.3;  // of the default CompactShape

fs::path bundledFile() {
  return bundled("priors/compact.safetensors");
}

int64_t bundledBytes() {
  return QFile(toQString(bundledFile())).size();
}

std::string catalogueNames() {
  std::string names;
  for (const PriorInfo& info : catalogue()) names += text(names.empty() ? "" : ", ", info.name);
  return names;
}

const HubModel& publishedModel(std::string_view name) {
  for (const PublishedPrior& prior : kPublishedPriors)
    if (prior.model.name == name) return prior.model;
  if (name == kBundledPrior) throw UsageError(text(name, " is part of the program."));
  throw UsageError(text("There is no prior \"", name, "\". Choose from ", catalogueNames(), "."));
}

fs::path installedFile(std::string_view name) {
  if (name == kBundledPrior) {
    if (bundledBytes() > 0) return bundledFile();
    throw Error(
        text("The bundled prior is missing from ", bundledFile().string(), ". Install DCTS Studio again."));
  }
  const HubModel& model = publishedModel(name);
  if (const auto file = findModel(model)) return *file;
  throw Error(text("The prior ", name, " is not on this computer. \"dcts models get ", name,
                   "\" downloads its ", megabytes(model.bytes), "."));
}

}  // namespace

std::span<const PriorInfo> catalogue() {
  static const std::vector<PriorInfo> kCatalogue = [] {
    std::vector<PriorInfo> all{{kBundledPrior, "Small and quick; part of the program.",
                                "CC BY-NC-SA 4.0, as FFHQ, on which it was trained.", bundledBytes(),
                                kBundledGflop}};
    for (const auto& [model, summary, terms, gflop] : kPublishedPriors)
      all.push_back({model.name, summary, terms, model.bytes, gflop});
    return all;
  }();
  return kCatalogue;
}

bool isCatalogued(std::string_view name) {
  return std::ranges::count(catalogue(), name, &PriorInfo::name) > 0;
}

std::string megabytes(int64_t bytes) {
  return text((bytes + 500'000) / 1'000'000, " MB");
}

bool isInstalled(std::string_view name) {
  if (name == kBundledPrior) return bundledBytes() > 0;
  return isCatalogued(name) && findModel(publishedModel(name));
}

void installPrior(std::string_view name, const DownloadObserver& observer) {
  if (name == kBundledPrior)
    installedFile(name);
  else
    installModel(publishedModel(name), observer);
}

void verifyPrior(std::string_view name) {
  verifyModel(publishedModel(name), name);
}

bool removePrior(std::string_view name) {
  return removeModel(publishedModel(name));
}

Prior findPrior(const std::string& nameOrFile) {
  if (isCatalogued(nameOrFile)) return {nameOrFile, {installedFile(nameOrFile)}, true};
  const fs::path file = nameOrFile;
  if (std::error_code ignored; !fs::exists(file, ignored)) {
    const std::string message =
        text("The prior \"", nameOrFile, "\" is neither a file nor one of ", catalogueNames(), ".");
    if (file.has_extension() || file.has_parent_path()) throw Error(message);
    throw UsageError(message);
  }
  QFile device;
  openForReading(device, file);
  return {file.filename().string(), {fs::absolute(file)}, false};
}

std::string sha256Of(const Prior& prior) {
  static std::mutex mutex;
  static std::map<std::pair<fs::path, fs::file_time_type>, std::string> known;
  const std::scoped_lock lock(mutex);
  std::error_code ignored;
  std::string& sha256 = known[{prior.source.file, fs::last_write_time(prior.source.file, ignored)}];
  if (sha256.empty()) sha256 = sha256OfFile(prior.source.file);
  return sha256;
}

}  // namespace dcts
