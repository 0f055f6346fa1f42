#include <format>
#include <iostream>

#include "base/error.h"
#include "cli/commands.h"
#include "common/progress_bar.h"
#include "jobs/metric_models.h"
#include "jobs/priors.h"

namespace dcts {
namespace {

/// The model's files, a line each. Empty if it is not on this computer.
std::string placeOfModel(std::string_view name, std::string_view indent = {}) {
  std::vector<std::filesystem::path> files;
  if (const MetricModel* metric = metricModelNamed(name)) files = metric->files();
  if (isInstalled(name)) files = {findPrior(std::string(name)).source.file};
  std::string lines;
  for (const auto& file : files) lines += text(indent, file.string(), '\n');
  return lines;
}

void listModels() {
  const auto list = [](std::string_view name, std::string_view summary, const std::string& facts) {
    const std::string indent(10, ' ');
    const std::string place = placeOfModel(name, indent);
    std::cout << std::format("{:10}{}\n", name, summary) << indent << facts << '\n'
              << (place.empty() ? indent + "Not on this computer.\n" : place);
  };
  for (const PriorInfo& info : catalogue())
    list(info.name, info.summary,
         text(megabytes(info.bytes), ", ", info.gflop, " GFLOP a call. ", info.terms));
  for (const MetricModel& metric : metricModels())
    list(metric.name, metric.summary, text(megabytes(metric.bytes()), ". ", metric.terms));
}

void getModel(const std::string& name) {
  const auto announce = [&](int64_t bytes, std::string_view terms) {
    std::cerr << name << ", " << megabytes(bytes) << ". " << terms << '\n';
  };
  const MetricModel* metric = metricModelNamed(name);
  if (metric != nullptr) announce(metric->bytes(), metric->terms);
  for (const PriorInfo& info : catalogue())
    if (info.name == name) announce(info.bytes, info.terms);
  {
    ProgressBar bar(name);
    const DownloadObserver observer{
        .progress = [&](int64_t done,
                        int64_t total) { bar.update(double(done) / double(total), megabytes(done)); },
        .notice = [&](const std::string& line) { bar.print(line); }};
    if (metric == nullptr)
      installPrior(name, observer);
    else
      for (const HubModel& part : metric->parts) installModel(part, observer);
  }
  std::cout << placeOfModel(name);
}

void verifyModels(const std::string& only) {
  std::vector<std::string> names;
  for (const PriorInfo& info : catalogue())
    if (info.name != kBundledPrior && isInstalled(info.name)) names.emplace_back(info.name);
  for (const MetricModel& metric : metricModels())
    if (!metric.files().empty()) names.emplace_back(metric.name);
  if (!only.empty()) names = {only};
  if (names.empty()) std::cout << "No prior has been downloaded.\n";
  std::string failures;
  for (const std::string& name : names) try {
      if (const MetricModel* metric = metricModelNamed(name))
        for (const HubModel& part : metric->parts) verifyModel(part, name);
      else
        verifyPrior(name);
      std::cout << name << " is the published file.\n";
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      failures += text(failures.empty() ? "" : "\n", error.what());
    }
  if (!failures.empty()) throw Error(failures);
}

void deleteModel(const std::string& name) {
  const MetricModel* metric = metricModelNamed(name);
  const bool removed =
      metric != nullptr ? std::ranges::count_if(metric->parts, removeModel) > 0 : removePrior(name);
  std::cerr << (removed ? "Removed " : "This program holds no copy of ") << name << ".\n";
  if (const std::string place = placeOfModel(name); !place.empty())
    std::cerr << "The Hugging Face cache has one, which is left alone: " << place;
}

}  // namespace

void addModelsCommand(CLI::App& app) {
  CLI::App& models =
      *app.add_subcommand("models", "List, download, check and remove priors and the weights of scores")
           ->require_subcommand(1);
  const auto addNamed = [&](const char* verb, const char* help, void (*run)(const std::string&)) {
    const auto name = std::make_shared<std::string>();
    return models.add_subcommand(verb, help)
        ->callback([name, run] { run(*name); })
        ->add_option("name", *name, "A name from \"dcts models list\"");
  };
  models.add_subcommand("list", "Show each model's size, terms and place on this computer")
      ->callback(listModels);
  addNamed("get", "Download a model, or resume its download, and check its sha256", getModel)->required();
  addNamed("verify", "Check the sha256 of one downloaded model, or of all", verifyModels);
  addNamed("remove", "Delete a downloaded model", deleteModel)->required();
  models.footer(
      R"(Files in the Hugging Face cache are reused. HF_HOME, HF_HUB_CACHE, HF_ENDPOINT, HF_TOKEN and
HF_HUB_OFFLINE are honoured.

Example:
  dcts models get ffhq && dcts restore small.npz --prior ffhq -o face.png)");
}

}  // namespace dcts
