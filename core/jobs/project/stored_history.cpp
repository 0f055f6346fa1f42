#include "jobs/project/stored_history.h"

#include "jobs/saved_recipe.h"

namespace dcts {
namespace {

Project::Json storedRun(Project& project, const RecordPointer& run) {
  const Result& result = run->result;
  Project::Json json{
      {"number", run->number},
      {"input", run->input},
      {"measurement", project.add(run->measurement)},
      {"recipe", toJson(SavedRecipe{run->recipe, run->priorSha256, run->version})},
      {"result", project.attach(std::shared_ptr<const Image>(run, &result.image))},
      {"residual", result.residual},
      {"doubtful", result.doubtful},
      {"denoiser-calls", result.denoiserCalls},
      {"seconds", result.seconds},
      {"curves",
       {{"sigma", run->curves.sigma}, {"residual", run->curves.residual}, {"psnr", run->curves.psnr}}}};
  if (result.psnr) json["psnr"] = *result.psnr;
  return json;
}

/// JSON writes what is not finite as null.
double storedNumber(const Project::Json& number) {
  return number.is_null() ? std::numeric_limits<double>::quiet_NaN() : number.get<double>();
}

RunCurves storedCurves(const Project::Json& json) {
  RunCurves curves;
  for (const auto& [key, curve] :
       {std::pair("sigma", &curves.sigma), {"residual", &curves.residual}, {"psnr", &curves.psnr}})
    for (const Project::Json& number : json.at(key)) curve->push_back(storedNumber(number));
  const size_t steps = curves.sigma.size();
  if (curves.residual.size() != steps || (!curves.psnr.empty() && curves.psnr.size() != steps))
    throw Error("The project's curves differ in length.");
  return curves;
}

RunRecord runFrom(const Project& project, const Project::Json& json) {
  SavedRecipe saved = savedRecipeFrom(json.at("recipe"));
  const auto measurement = project.measurement(json.at("measurement"));
  saved.recipe.op = measurement->op;
  // With its file, so that running the same again adds no second record.
  Prior& prior = saved.recipe.prior;
  if (isInstalled(prior.name)) prior.source.file = findPrior(prior.name).source.file;

  Result result;
  result.image = *project.image(json.at("result"));
  if (result.image.shape() != text("3×", kFaceSide, "×", kFaceSide))
    throw Error(text("The project holds a result of ", result.image.shape(), "."));
  result.residual = storedNumber(json.at("residual"));
  if (json.contains("psnr")) result.psnr = storedNumber(json["psnr"]);
  result.doubtful = json.at("doubtful");
  result.denoiserCalls = json.at("denoiser-calls");
  result.seconds = json.at("seconds");
  return {
      json.at("input"),  measurement,   saved.recipe,     std::move(result), storedCurves(json.at("curves")),
      saved.priorSha256, saved.version, json.at("number")};
}

}  // namespace

void storeHistory(Project& project, const History& history) {
  auto runs = Project::Json::array();
  for (const RecordPointer& run : history.runs) runs.push_back(storedRun(project, run));
  project.parts["history"] = {{"runs", std::move(runs)}, {"pinned", history.pinned}};
}

History historyIn(const Project& project) {
  const Project::Json& json = project.parts.at("history");
  if (json.at("runs").size() > History::kMaxRuns)
    throw Error(text("The project lists more than ", History::kMaxRuns, " runs."));
  History history;
  for (const Project::Json& run : json.at("runs"))
    history.runs.push_back(std::make_shared<const RunRecord>(runFrom(project, run)));
  for (const int number : json.at("pinned")) history.setPinned(number, true);
  return history;
}

}  // namespace dcts
