#include "ui/explore/subject_panel.h"

#include "ui/explore/form.h"
#include "ui/support/convert.h"

namespace dcts::ui {

SubjectPanel::SubjectPanel(const Shared& shared)
    : shared_(shared),
      input_(fittingCombo("Input")),
      task_(fittingCombo("Task")),
      solver_(fittingCombo("Solver", {"The paper's equations", "Tuned"})),
      warning_(label("The paper's equations often miss the face in phase retrieval with a small prior. Tuned "
                     "finds it more often.",
                     Type::Note)),
      inputs_(sampleInputs()) {
  for (const TaskInfo& info : tasks()) task_->addItem(qt(info.label));
  input_->setToolTip("Shared with Restore");
  task_->setToolTip("Shared with Restore, where its noise, factor and kernel are set");
  solver_->setToolTip(
      typeset("Equations (10) and (11) as the paper writes them, or this program's own solver. Exports say "
              "which ran."));
  setLayout(
      column({formRow("Input", input_), formRow("Task", task_), formRow("Solver", solver_), warning_}, 6));

  connect(input_, &QComboBox::activated, this, [this](int index) {
    index < int(inputs_.size()) ? shared_.session.setInput(inputs_[index]) : shared_.files.askForPicture();
    listInputs();
  });
  connect(task_, &QComboBox::activated, this, [this](int index) {
    shared_.session.edit("task", [index](Setup& setup) { setup.problem.op.task = Task(index); });
  });
  connect(solver_, &QComboBox::activated, this, [this] { setSolver(getSolver()); });
  connect(&shared.session, &Session::changed, this, &SubjectPanel::refresh);
  warning_->hide();
}

std::optional<SweepPlan> SubjectPanel::plan() const {
  const Setup& setup = shared_.session.setup();
  const Scene& scene = shared_.session.scene();
  const std::optional<Prior>& prior = shared_.runner.prior();
  if (!prior || !shared_.runner.ready() || !scene.measurement || scene.problem != setup.problem) return {};

  // Only what differs from the preset is held, so that another sampler or σ_y brings its own preset.
  SamplingChoice choice{setup.presetName, setup.settings.sampler, getSolver()};
  const Settings standard = choice.settingsFor(setup.problem.task(), setup.noiseToAssume());
  for (const Option& option : options())
    if (option.get(setup.settings) != option.get(standard))
      choice.overrides[option.key] = option.get(setup.settings);
  return SweepPlan{{{setup.problem.input->name.toStdString(), scene.measurement, scene.origin.noiseSeed}},
                   choice,
                   *prior,
                   {},
                   1,
                   {},
                   setup.assumedNoise};
}

Solver SubjectPanel::getSolver() const {
  return solver_->currentIndex() == 0 ? Solver::Paper : Solver::Tuned;
}

void SubjectPanel::setSolver(Solver solver) {
  solver_->setCurrentIndex(solver == Solver::Paper ? 0 : 1);
  seen_ = {};
  refresh();
}

void SubjectPanel::refresh() {
  const Setup& setup = shared_.session.setup();
  const decltype(seen_) now{setup, shared_.session.scene().measurement, shared_.runner.prior(),
                            shared_.runner.ready()};
  if (std::exchange(seen_, now) == now) return;
  listInputs();
  task_->setCurrentIndex(int(setup.problem.task()));
  task_->setEnabled(setup.problem.imported() == nullptr);
  warning_->setVisible(setup.problem.task() == Task::Phase && solver_->currentIndex() == 0);
  emit changed();
}

void SubjectPanel::listInputs() {
  const InputPointer& current = shared_.session.setup().problem.input;
  if (current && std::ranges::count(inputs_, current) == 0) {
    inputs_.resize(sampleInputs().size());
    inputs_.push_back(current);
  }
  input_->clear();
  for (const InputPointer& input : inputs_)
    input_->addItem(QPixmap::fromImage(input->thumbnail), input->name);
  input_->addItem("Open a picture…");
  input_->setCurrentIndex(int(std::ranges::find(inputs_, current) - inputs_.begin()));
}

}  // namespace dcts::ui
