#include "jobs/evaluate/evaluation.h"

#include "base/atomic_file.h"
#include "base/picture_folder.h"
#include "io/file.h"
#include "jobs/face.h"
#include "jobs/outputs.h"
#include "jobs/result_file.h"
#include "jobs/synthesize.h"
#include "jobs/user_data.h"

namespace dcts {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRestoredFolder = "restored";

/// All that decides a row, besides its face and its sample.
nlohmann::json conditionsOf(const EvaluationPlan& plan, const Engine& engine) {
  nlohmann::json conditions = toJson(Recipe{plan.op, plan.noise, plan.samples.at(0), plan.prior});
  if (const Parameter* pattern = infoOf(plan.op.task).pattern()) {
    const auto* drawing = pattern->drawingIn(plan.op.values);
    conditions[std::string(pattern->key)] =
        drawing != nullptr ? text("a ", drawing->noun, " per face") : sha256Of(*patternOf(plan.op));
  }
  conditions["prior-sha256"] = sha256Of(plan.prior);
  conditions["engine"] = engine.description();
  conditions["version"] = DCTS_VERSION;
  return conditions;
}

/// From the face's own bytes, so that neither its name nor its neighbours change its measurement.
int noiseSeedOf(const std::string& sha256, int seed) {
  return std::stoi(sha256.substr(0, 7), nullptr, 16) ^ seed;
}

/// The input's ending stays in the name unless it is .png, so that a.png and a.jpg get a picture each.
fs::path restoredName(const fs::path& input, int seed) {
  const fs::path stem = input.extension() == ".png" ? input.parent_path() / input.stem() : input;
  const std::string name = stem.filename();
  std::string suffix = text("-seed", seed, ".png");
  // Names that differ only in their truncated part stay distinct.
  if (makeFileName(name, suffix) != name + suffix) suffix = text('-', computeShortHash(name), suffix);
  return kRestoredFolder / stem.parent_path() / makeFileName(name, suffix);
}

}  // namespace

std::vector<fs::path> facesToEvaluate(const EvaluationPlan& plan) {
  if (std::error_code ignored; !fs::is_directory(plan.faces, ignored))
    throw Error(text(plan.faces.string(), " is not a folder."));
  std::vector<fs::path> faces = picturesIn({plan.faces.string()});
  // Also the pictures of other evaluations that lie below the faces.
  std::erase_if(faces, [&](const fs::path& face) {
    for (fs::path folder = fs::absolute(face).parent_path(); folder.has_relative_path();
         folder = folder.parent_path())
      if (folder.filename() == kRestoredFolder && fs::exists(folder.parent_path() / "evaluation.json"))
        return true;
    return false;
  });
  if (faces.empty())
    throw Error(text(plan.faces.string(), " holds no pictures, or only an evaluation's own results."));
  return faces;
}

Evaluation::Evaluation(EvaluationPlan plan, Engine& engine, Scorer::Files weights)
    : plan_(std::move(plan)),
      engine_(engine),
      scorer_(std::move(weights)),
      ledger_(plan_.output, conditionsOf(plan_, engine), plan_.overwrite) {}

std::vector<MetricInfo> Evaluation::columns() const {
  std::vector<MetricInfo> all = scorer_.metrics();
  if (plan_.op.task == Task::Phase)
    all.insert(all.end(), {{"solved", "Solved", 3, {}}, {"doubtful", "Doubtful", 3, {}}});
  all.insert(all.end(), {{"residual", "Residual", 4, {}},
                         {"denoiser_calls", "Denoiser calls", 1, {}},
                         {"seconds", "Seconds", 3, {}}});
  return all;
}

bool Evaluation::isDone(const ScoreRow& row, const fs::path& picture) const {
  const ScoreRow* earlier = ledger_.find(row.input, row.seed);
  std::error_code ignored;
  return earlier != nullptr && earlier->sha256 == row.sha256 && fs::exists(picture, ignored) &&
         std::ranges::all_of(scorer_.metrics(), [&](const MetricInfo& metric) {
           return earlier->values.contains(metric.key) ||
                  (metric.key == "arcface" && earlier->values.contains("faceless"));
         });
}

MetricValues Evaluation::valuesOf(const Result& result, const Image& truth) {
  MetricValues values = scorer_.score(result.image, truth);
  if (!scorer_.files().arcface.empty() && !values.contains("arcface")) values["faceless"] = 1;
  values["residual"] = result.residual;
  values["denoiser_calls"] = result.denoiserCalls;
  values["seconds"] = result.seconds;
  if (plan_.op.task == Task::Phase) {
    values["solved"] = values["psnr"] > kSolvedPsnr ? 1 : 0;
    values["doubtful"] = result.doubtful ? 1 : 0;
  }
  return values;
}

size_t Evaluation::add(const fs::path& face, const Observer& observer, const Notify& notify) {
  const fs::path name = face.lexically_relative(plan_.faces);
  const std::string input = validUtf8(name);
  const std::string sha256 = sha256OfFile(face);
  const int noiseSeed = noiseSeedOf(sha256, plan_.samples.front().seed);
  const auto pictureFor = [&](int seed) { return plan_.output / restoredName(name, seed); };

  std::vector<ScoreRow> due;
  std::vector<Job> jobs;
  for (const Settings& settings : plan_.samples) {
    ScoreRow row{input, sha256, noiseSeed, settings.seed, validUtf8(restoredName(name, settings.seed)), {}};
    if (isDone(row, pictureFor(row.seed))) continue;
    due.push_back(std::move(row));
    jobs.push_back({nullptr, settings});
  }
  if (!due.empty()) {
    const Face truth = loadFace(face);
    if (const auto note = framingNote(truth); note && notify) notify(text(face.string(), ": ", *note));
    const auto measurement =
        std::make_shared<const Measurement>(synthesize(truth.image, plan_.op, plan_.noise, noiseSeed));
    for (Job& job : jobs) job.measurement = measurement;
    engine_.secondsPerCall();  // the first call makes plans, which is no part of sampling
    const std::vector<Result> results = engine_.restore(jobs, observer);

    const Origin origin = originOf(input, *measurement, noiseSeed);
    makeFolder(pictureFor(0).parent_path());
    for (size_t i = 0; i < due.size(); ++i) {
      const Recipe recipe{measurement->op, plan_.noise, jobs[i].settings, plan_.prior, origin};
      OutputFile(pictureFor(due[i].seed), {&face, 1}, Overwrite::Forced)
          .write([&](const fs::path& file) { saveResult(file, results[i].image, recipe); }, {{face}});
      due[i].values = valuesOf(results[i], truth.image);
    }
    ledger_.record(due);
  }
  for (const Settings& settings : plan_.samples) rows_.push_back(*ledger_.find(input, settings.seed));
  return due.size();
}

void Evaluation::writeTables() {
  ledger_.save();
  writeAtomically(plan_.output / "scores.csv", scoresCsv(rows_, columns()));
  writeAtomically(plan_.output / "summary.csv", summaryCsv(summarize(rows_, columns())));
}

}  // namespace dcts
