#include "ui/project/project_keeper.h"

#include <QFileInfo>

#include "io/qt_types.h"
#include "jobs/outputs.h"
#include "jobs/project/mismatch.h"
#include "jobs/project/recovery.h"
#include "ui/priors/prior_dialog.h"
#include "ui/project/recalled_setup.h"
#include "ui/project/snapshot.h"
#include "ui/support/convert.h"
#include "ui/support/file_filters.h"
#include "ui/support/workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/unsaved_dialog.h"

namespace dcts::ui {
namespace {

constexpr int kEditPause = 300;  // milliseconds, so that a drag is not written at every move

QString projectFilter() {
  return fileFilter("Projects", {kProjectEnding});
}

QString withSentences(QString opening, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) opening += " " + qt(sentence);
  return opening;
}

}  // namespace

ProjectKeeper::ProjectKeeper(const Shared& shared, Banner& banner, PriorDialog& priors, QWidget* window)
    : shared_(shared),
      banner_(banner),
      priors_(priors),
      window_(window),
      status_(label({}, Type::Note)),
      autosave_([this]() -> std::function<Project()> {
        return [snapshot = Snapshot(shared_, workspaces_), path = path_, stamp = fileStamp_] {
          Project project = snapshot.project();
          project.parts["file"] = path.toStdString();
          project.parts["file-stamp"] = stamp;
          return project;
        };
      }) {
  const auto askForProject = [this] {
    askToOpen(window_, "Open a project", projectFilter(), [this](const QString& path) { open(path); });
  };
  actions_ = {window->addAction("Open &project…", QKeySequence("Ctrl+Shift+O"), this, askForProject),
              window->addAction("Save pro&ject", QKeySequence("Ctrl+Alt+S"), this, [this] { save(); }),
              window->addAction("Save project &as…", this, [this] { saveAs(); })};
  status_->setObjectName("Project");
  status_->setWordWrap(false);
  status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  connect(&shared.files, &Files::projectChosen, this, &ProjectKeeper::open);
  connect(&shared.files, &Files::recipeDropped, this, &ProjectKeeper::bringBack);
  connect(&autosave_, &Autosave::failed, &banner, &Banner::showNotice);
  followRuns();
}

void ProjectKeeper::followRuns() {
  connect(&shared_.session, &Session::movedOn, this, [this] { expectsOwnRun_ = false; });
  connect(&shared_.session, &Session::ran, this, [this](const RunRecord& run) {
    if (std::exchange(expectsOwnRun_, false)) ownRun_ = {run.measurement, run.recipe.settings};
  });
  connect(&shared_.history, &RunHistory::changed, this, [this] {
    const auto& runs = shared_.history.data().runs;
    const auto own = std::exchange(ownRun_, {});
    if (hasUnsavedWork() || runs.empty() ||
        own != std::pair(runs.back()->measurement, runs.back()->recipe.settings))
      noteEdit(0);
  });
}

void ProjectKeeper::addWorkspace(Workspace* workspace) {
  workspaces_.push_back(workspace);
  connect(workspace, &Workspace::edited, this, [this, workspace] {
    ++editsBy_[workspace];
    noteEdit(kEditPause);
  });
  connect(workspace, &Workspace::stateChanged, this, [this] {
    if (!path_.isEmpty()) noteEdit(kEditPause);
  });
  connect(workspace, &Workspace::savedOtherwise, this, [this, workspace] {
    if (!path_.isEmpty()) return;  // the project's file is still behind
    edits_ -= std::exchange(editsBy_[workspace], 0);
    if (!hasUnsavedWork()) autosave_.clear();
  });
}

void ProjectKeeper::start() {
  markSaved({}, edits_);
  expectsOwnRun_ = true;
  const std::shared_ptr<Recovery> crashed = Recovery::abandoned();
  if (!crashed) return;
  banner_.showOffer(
      "DCTS Studio ended without warning, and left unsaved work.",
      {{"Recover", [this, crashed] { recover(crashed); }}, {"Discard", [crashed] { crashed->clear(); }}});
}

void ProjectKeeper::noteEdit(int autosaveMilliseconds) {
  ++edits_;
  autosave_.schedule(autosaveMilliseconds);
  refresh();
}

void ProjectKeeper::markSaved(const QString& path, int edits) {
  path_ = path;
  savedEdits_ = edits;
  editsBy_.clear();
  if (!hasUnsavedWork()) autosave_.clear();
  refresh();
}

void ProjectKeeper::refresh() {
  if (path_.isEmpty()) {
    window_->setWindowTitle("DCTS Studio");
    status_->clear();
    status_->setToolTip({});
    return;
  }
  const QString name = QFileInfo(path_).fileName();
  window_->setWindowTitle(name + (hasUnsavedWork() ? "*" : "") + " – DCTS Studio");
  status_->setText(
      status_->fontMetrics().elidedText(QFileInfo(path_).completeBaseName(), Qt::ElideMiddle, 90) +
      (hasUnsavedWork() ? ", edited" : ", saved"));
  status_->setToolTip(literalTip(path_));
}

bool ProjectKeeper::mayClose() {
  if (std::exchange(closing_, false) || !hasUnsavedWork()) return true;
  leave("closing", [this] {
    closing_ = true;
    window_->close();
  });
  return false;
}

void ProjectKeeper::leave(const QString& occasion, const Then& then) {
  if (!hasUnsavedWork()) return then();
  if (question_ && question_->isVisible()) return;
  std::optional<UnsavedDocument> document;
  for (Workspace* workspace : workspaces_)
    if (!document) document = workspace->getUnsavedDocument();
  const Then saveProject = [this, then] { save(then); };
  UnsavedDialog* dialog = nullptr;
  if (document) {
    dialog = new UnsavedDialog(
        {"Save " + document->name + " before " + occasion + "?",
         "A project keeps your changes for later, with the rest of your work, but writes no photo.",
         document->saveLabel},
        [this, occasion, then, saveDocument = document->save] {
          saveDocument([this, occasion, then] { leave(occasion, then); });
        },
        then, window_);
    dialog->addAlternative("Save project", saveProject);
  } else {
    dialog = new UnsavedDialog({"Save your work before " + occasion + "?",
                                "A project keeps inputs, settings and history in one file.", "Save project"},
                               saveProject, then, window_);
  }
  question_ = dialog;
  dialog->open();
}

void ProjectKeeper::save(const Then& then) {
  if (path_.isEmpty()) return saveAs(then);
  if (!writing_) return write(path_, fileStamp_, then);
  // fileStamp_ is current only after the running save, so this one queues behind it.
  background_.run([] { return true; }, [this, then](bool) { save(then); }, report());
}

void ProjectKeeper::saveAs(const Then& then) {
  const QString source = path_.isEmpty() ? shared_.session.setup().problem.input->name : path_;
  askToSave(window_, "Save the project", projectFilter(),
            QFileInfo(source).completeBaseName() + "." + kProjectEnding,
            [this, then](const QString& path) { write(path, getFileStamp(toPath(path)), then); });
}

void ProjectKeeper::write(const QString& path, const std::string& expectedStamp, const Then& then) {
  // The ending also keeps a project from taking the place of a picture or a measurement.
  if (QFileInfo(path).suffix().toLower() != kProjectEnding)
    return banner_.showError("A project's name must end in ." + kProjectEnding + ". Nothing was saved.");
  const auto work = [snapshot = Snapshot(shared_, workspaces_), file = toPath(path), expectedStamp,
                     inputs = shared_.files.inputs()] {
    const OutputFile output(file, {}, Overwrite::Writable);
    const auto writer = [&](const std::filesystem::path& staged) {
      writeProject(staged, snapshot.project());
    };
    return StagedFile(output.getPath(), writer, {inputs}).replaceTarget(expectedStamp);
  };
  const auto done = [this, path, then, edits = edits_](const std::string& stamp) {
    writing_ = false;
    fileStamp_ = stamp;
    markSaved(path, edits);
    shared_.files.remember(path);
    if (then) then();
  };
  writing_ = true;
  background_.run(work, done, [this](const QString& message) {
    writing_ = false;
    banner_.showError(message + " Save project as… can put it elsewhere.");
  });
}

void ProjectKeeper::open(const QString& path) {
  leave("opening another project", [this, path] {
    load(
        QFileInfo(path).fileName(), [file = toPath(path)] { return readProject(file); },
        [this, path, stamp = getFileStamp(toPath(path))](const Project&) {
          fileStamp_ = stamp;
          markSaved(QFileInfo(path).absoluteFilePath(), edits_);
          shared_.files.remember(path);
        });
  });
}

void ProjectKeeper::recover(const std::shared_ptr<Recovery>& crashed) {
  leave("recovering the earlier work", [this, crashed] {
    load(
        "the unsaved work", [crashed] { return crashed->read(); },
        [this, crashed](const Project& project) {
          path_ = qt(project.parts.value("file", ""));
          fileStamp_ = project.parts.value("file-stamp", "");
          autosave_.takeOver(crashed);
          noteEdit(0);
        });
  });
}

void ProjectKeeper::load(const QString& name, const std::function<Project()>& read,
                         const std::function<void(const Project&)>& then) {
  const auto done = [this, name, then](const OpenedProject& opened) {
    try {
      adopt(opened);
    } catch (const Error& error) {
      return banner_.showError("Cannot open " + name + ": " + error.what());
    }
    then(opened.project);
    if (!opened.mismatches.empty())
      banner_.showRemark(withSentences(
          "Opened " + name + ". Its results are as saved, but new runs may differ.", opened.mismatches));
  };
  background_.run([read, prior = shared_.runner.latestPrior()] { return OpenedProject::of(read(), prior); },
                  done, report());
}

void ProjectKeeper::adopt(const OpenedProject& opened) {
  std::vector<Then> steps;
  for (Workspace* workspace : workspaces_)
    if (Then step = readingProject([&] { return workspace->readFrom(opened.project); }))
      steps.push_back(step);
  shared_.history.replace(opened.history);
  for (const Then& step : steps) step();
  if (opened.shown) shared_.session.recall(opened.shown);
  if (opened.prior) priors_.useSaved(*opened.prior);
  expectsOwnRun_ = true;
}

void ProjectKeeper::bringBack(const QString& name, const SavedRecipe& saved) {
  if (shared_.runner.inLongRun())
    return banner_.showError("The settings of " + name +
                             " would end the run. Stop it, or wait, and drop it again.");
  const auto work = [name, saved, setup = shared_.session.setup(), history = shared_.history.data(),
                     prior = shared_.runner.latestPrior()] {
    return std::pair(recallSetup(name, saved.recipe, setup, history),
                     matchPrior(saved.recipe.prior, saved.priorSha256, prior));
  };
  const auto done = [this, name, saved](const std::pair<RecalledSetup, PriorMatch>& found) {
    std::vector<std::string> mismatches{found.first.mismatch, found.second.mismatch};
    std::ranges::copy(mismatchesOf(saved), std::back_inserter(mismatches));
    std::erase(mismatches, "");
    if (mismatches.empty()) mismatches.emplace_back("Its input, its prior and the version all match.");
    if (const auto& prior = found.second.prior) priors_.useSaved(*prior);
    shared_.session.bringBack("dropped settings", found.first.setup);
    banner_.showRemark(withSentences("These are the settings of " + name + ".", mismatches) +
                       " To try the picture itself, use Open.");
  };
  background_.run(work, done, report());
}

Background::Failed ProjectKeeper::report() const {
  return [this](const QString& message) { banner_.showError(message); };
}

}  // namespace dcts::ui
