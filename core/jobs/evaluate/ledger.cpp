#include "jobs/evaluate/ledger.h"

#include <set>

#include "base/atomic_file.h"
#include "engine/formats/json.h"
#include "io/file.h"
#include "jobs/migration.h"

namespace dcts {
namespace {

/// Such as "kappa was 1 and is now 2".
std::string changedConditions(const nlohmann::json& before, const nlohmann::json& now) {
  std::set<std::string> keys;
  for (const nlohmann::json* side : {&before, &now})
    for (const auto& entry : side->items()) keys.insert(entry.key());
  std::string changes;
  for (const std::string& key : keys) {
    const auto shown = [&](const nlohmann::json& side) {
      return side.contains(key) ? side[key].dump() : "unset";
    };
    if (shown(before) != shown(now))
      changes += text(changes.empty() ? "" : "; ", key, " was ", shown(before), " and is now ", shown(now));
  }
  return changes;
}

/// A JSON string must be UTF-8, so any other file name is stored as an array of bytes.
nlohmann::json encodeFileName(const std::string& name) {
  if (QByteArrayView(name).isValidUtf8()) return name;
  return std::vector<uint8_t>(name.begin(), name.end());
}

std::string decodeFileName(const nlohmann::json& stored) {
  if (stored.is_string()) return stored;
  const auto bytes = stored.get<std::vector<uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace

Ledger::Ledger(const std::filesystem::path& folder, nlohmann::json conditions, Overwrite overwrite)
    : file_(folder / "evaluation.json"), conditions_(std::move(conditions)) {
  namespace fs = std::filesystem;
  makeFolder(folder);
  if (lock_.emplace(folder, FileLock::Mode::NonBlocking).isContended())
    throw Error(text("Another evaluation is writing to ", folder.string(), "."));
  std::error_code ignored;
  if (overwrite == Overwrite::Forced) {
    const std::vector<fs::path> files(fs::recursive_directory_iterator(folder / "restored", ignored), {});
    for (const fs::path& file : files)
      if (isUnmodifiedOutput(file)) fs::remove(file);
    save();
    return;
  }
  if (std::filesystem::exists(file_, ignored)) {
    read();
    return;
  }
  for (const char* name : {"scores.csv", "summary.csv", "restored"})
    if (std::filesystem::exists(folder / name, ignored))
      throw UsageError(text((folder / name).string(),
                            " belongs to no evaluation, and will not be overwritten. ",
                            "Choose another folder, or pass --force."));
  save();
}

void Ledger::read() try {
  const nlohmann::json json = namingFile(file_, [&] {
    return migrateDocument(DocumentType::Evaluation, parseJson<nlohmann::ordered_json>(readFile(file_)));
  });
  for (const nlohmann::json& stored : json.at("rows")) {
    const ScoreRow row{decodeFileName(stored.at("input")),
                       stored.at("sha256"),
                       stored.at("noise-seed"),
                       stored.at("seed"),
                       decodeFileName(stored.at("output")),
                       stored.at("scores").get<MetricValues>()};
    rows_[{row.input, row.seed}] = row;
  }
  const std::string changes = changedConditions(json.at("conditions"), conditions_);
  if (!changes.empty() && !rows_.empty())
    throw UsageError(text(file_.parent_path().string(), " holds an evaluation with other settings: ", changes,
                          ". Choose another folder, or pass --force."));
} catch (const nlohmann::json::exception&) {
  throw Error(text(file_.string(), " is damaged, or is no evaluation's. Choose another folder."));
}

const ScoreRow* Ledger::find(const std::string& input, int seed) const {
  const auto found = rows_.find({input, seed});
  return found == rows_.end() ? nullptr : &found->second;
}

void Ledger::record(std::span<const ScoreRow> rows) {
  for (const ScoreRow& row : rows) rows_[{row.input, row.seed}] = row;
  unsaved_ += rows.size();
  if (100 * unsaved_ >= rows_.size()) save();
}

void Ledger::save() {
  auto stored = nlohmann::json::array();
  for (const auto& [key, row] : rows_)
    stored.push_back({{"input", encodeFileName(row.input)},
                      {"sha256", row.sha256},
                      {"noise-seed", row.noiseSeed},
                      {"seed", row.seed},
                      {"output", encodeFileName(row.output)},
                      {"scores", row.values}});
  const nlohmann::json json{
      {"format", getFormatVersion(DocumentType::Evaluation)}, {"conditions", conditions_}, {"rows", stored}};
  writeAtomically(file_, json.dump(1) + '\n');
  unsaved_ = 0;
}

}  // namespace dcts
