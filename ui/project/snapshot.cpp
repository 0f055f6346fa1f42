#include "ui/project/snapshot.h"

#include "jobs/project/mismatch.h"
#include "jobs/project/stored_history.h"
#include "ui/restore/shared.h"
#include "ui/support/workspace.h"

namespace dcts::ui {
namespace {

/// The history's record of the result that Restore shows for its current setup, or null.
RecordPointer recordOnShow(const Session& session, const History& history) {
  const Session::Finished* finished = session.finishedOnShow();
  if (finished == nullptr || finished->run.setup != session.setup()) return {};
  if (finished->run.recalled) return history.find(finished->run.recalled->number);
  const Recipe& recipe = finished->run.recipe;
  RecordPointer latest;
  for (const RecordPointer& run : history.runs)
    if (run->recipe.settings == recipe.settings && run->recipe.noise == recipe.noise &&
        run->recipe.prior == recipe.prior && sameMeasurement(*run->measurement, *session.scene().measurement))
      latest = run;
  return latest;
}

}  // namespace

Snapshot::Snapshot(const Shared& shared, const std::vector<Workspace*>& workspaces)
    : history_(shared.history.data()), prior_(shared.runner.prior()) {
  for (const Workspace* workspace : workspaces) workspace->storeIn(workspaces_);
  if (const RecordPointer shown = recordOnShow(shared.session, history_))
    workspaces_.parts["shown"] = shown->number;
}

Project Snapshot::project() const {
  Project project = workspaces_;
  storeHistory(project, history_);
  // Work is still worth saving when its prior's file has gone.
  if (std::error_code ignored; prior_ && exists(prior_->source.file, ignored)) {
    project.parts["prior"] = toJson(*prior_);
    project.parts["prior"]["sha256"] = sha256Of(*prior_);
  }
  return project;
}

OpenedProject OpenedProject::of(Project project, const std::optional<Prior>& currentPrior) {
  OpenedProject opened{std::move(project), {}, {}, {}, {}};
  const Project::Json& parts = opened.project.parts;
  readingProject([&] {
    opened.history = historyIn(opened.project);
    opened.shown = opened.history.find(parts.value("shown", 0));
    if (opened.shown)
      opened.mismatches =
          mismatchesOf({opened.shown->recipe, opened.shown->priorSha256, opened.shown->version});
    if (!parts.contains("prior")) return;
    const PriorMatch match = matchPrior(priorFrom(parts["prior"]), parts["prior"].at("sha256"), currentPrior);
    opened.prior = match.prior;
    if (!match.mismatch.empty()) opened.mismatches.push_back(match.mismatch);
  });
  return opened;
}

}  // namespace dcts::ui
