#include "cli/prior_flags.h"

#include "base/error.h"
#include "common/command_line.h"
#include "common/flags.h"

namespace dcts {

void PriorFlags::addTo(CLI::App& command) {
  for (CLI::Option* flag :
       {command.add_option("--prior", name, "A name from \"dcts models list\", or a checkpoint")
            ->type_name("NAME|FILE")
            ->capture_default_str(),
        addChoice(command, "--prediction", prediction, choicesOf<Prediction>(kPredictionKeys),
                  "What a checkpoint's output stands for (default: as its config says, else noise)"),
        addChoice(command, "--schedule", schedule, choicesOf<Schedule>(kScheduleKeys),
                  "The β schedule that it was trained on (default: as its config says, else linear)")})
    flag->group("Prior");
  addEngineFlags(command, engine);
}

Prior PriorFlags::find() const {
  Prior prior = findPrior(name);
  prior.source.prediction = prediction;
  prior.source.schedule = schedule;
  return prior;
}

void loadAndVet(Engine& engine, const Prior& prior) {
  engine.loadPrior(prior.source);
  if (prior.catalogued) return;
  try {
    vetPrior(engine);
  } catch (const Error& doubt) {
    std::cerr << prior.name << ": " << doubt.what() << " See --prediction and --schedule.\n";
  }
}

}  // namespace dcts
