#include "ui/learn/step_panel.h"

#include <QAction>

#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/setting_slider.h"
#include "ui/widgets/slider.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

/// Calls `show` now, and after each change.
void showScrubber(Scrubber& scrubber, QObject* owner, const std::function<void()>& show) {
  QObject::connect(&scrubber, &Scrubber::changed, owner, show);
  show();
}

QLayout* measurementPart(Session& session) {
  auto* y = new Tile("Measurement y");
  y->setSide(64);
  y->setFocusPolicy(Qt::NoFocus);
  y->setAttribute(Qt::WA_TransparentForMouseEvents);
  QComboBox* face = comboBox("Face", {});
  face->setToolTip(typeset("Open other pictures, and set the noise or the kernel, in Restore."));
  face->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  for (const InputPointer& sample : sampleInputs()) face->addItem(sample->name);
  QComboBox* task = comboBox("Task", {});
  for (const TaskInfo& info : tasks()) task->addItem(qt(info.label));
  QObject::connect(face, &QComboBox::activated, &session,
                   [&session](int index) { session.setInput(sampleInputs().at(index)); });
  QObject::connect(task, &QComboBox::activated, &session, [&session](int index) {
    session.edit("task", [index](Setup& setup) { setup.problem.op.task = Task(index); });
  });
  const auto show = [&session, y, face, task] {
    const Problem& problem = session.setup().problem;
    const auto sample = std::ranges::find(sampleInputs(), problem.input);
    face->setPlaceholderText(problem.input ? problem.input->name : "");
    face->setCurrentIndex(sample == sampleInputs().end() ? -1 : int(sample - sampleInputs().begin()));
    task->setCurrentText(qt(infoOf(problem.task()).label));
    task->setEnabled(problem.imported() == nullptr);
    y->setImage(session.scene().y);
  };
  QObject::connect(&session, &Session::changed, y, show);
  show();
  return row({y, {column({face, task}, space::kHair), 1}});
}

QLayout* presetPart(Scrubber& scrubber) {
  QComboBox* preset = comboBox("Preset", {"lesson", "paper", "as in Restore"});
  preset->setToolTip(
      typeset("The lesson has few outer steps and eight inner ones, so that a flow can be seen."));
  QObject::connect(preset, &QComboBox::activated, &scrubber,
                   [&scrubber](int index) { scrubber.usePreset(Scrubber::Preset(index)); });
  showScrubber(scrubber, preset, [&scrubber, preset] { preset->setCurrentIndex(int(scrubber.preset())); });
  return row({label("Sampler", Type::Heading), kStretch, label("Preset", Type::Note), preset});
}

QLayout* seedAndSolver(Scrubber& scrubber) {
  const Option& option = optionNamed("seed");
  auto* seed = new NumberBox("Seed", option.min, option.max, true);
  seed->setToolTip(typeset(qt(option.help)));
  QComboBox* solver = comboBox("Solver", {qt(keyOf(Solver::Paper)), qt(keyOf(Solver::Tuned))});
  solver->setToolTip(typeset("The paper's solver is equations (10) and (11) as they are shown."));
  QObject::connect(seed, &NumberBox::refused, &scrubber, &Scrubber::failed);
  QObject::connect(seed, &NumberBox::valueChanged, &scrubber, [&scrubber](double value) {
    scrubber.edit([value](Settings& settings) { settings.seed = int(value); });
  });
  QObject::connect(solver, &QComboBox::textActivated, &scrubber, [&scrubber](const QString& key) {
    scrubber.edit([&](Settings& settings) { settings.solver = solverNamed(key.toStdString()); });
  });
  showScrubber(scrubber, seed, [&scrubber, seed, solver] {
    seed->display(scrubber.place().settings.seed);
    solver->setCurrentText(qt(keyOf(scrubber.place().settings.solver)));
  });
  return row({label("Seed"), seed, kStretch, label("Solver"), solver}, space::kHair);
}

}  // namespace

QWidget* stepPanel(Scrubber& scrubber, Session& session) {
  QBoxLayout* parts = column({measurementPart(session), space::kTight, presetPart(scrubber)}, space::kHair);
  for (const Option& option : options()) {
    if (!option.appliesTo(Sampler::Dcts) || option.key == "runs" || option.key == "seed") continue;
    auto* slider = new SettingSlider(Quantity::of(option));
    parts->addWidget(slider);
    QObject::connect(slider, &SettingSlider::refused, &scrubber, &Scrubber::failed);
    QObject::connect(slider, &SettingSlider::edited, &scrubber, [&scrubber, &option](double value) {
      scrubber.edit([&](Settings& settings) { option.set(settings, value); });
    });
    showScrubber(scrubber, slider, [&scrubber, &option, slider] {
      slider->display(option.get(scrubber.place().settings), option.get(scrubber.presetSettings()));
    });
  }
  parts->addLayout(seedAndSolver(scrubber));
  parts->addSpacing(space::kHair);
  parts->addWidget(label("Click a picture to see it large, with what it means.", Type::Note));
  parts->addStretch();
  QWidget* panel = group(parts, {space::kWide, space::kNormal, space::kWide, space::kHair});
  showScrubber(scrubber, panel, [&scrubber, panel] { panel->setEnabled(!scrubber.locked()); });
  return panel;
}

QWidget* stepTrack(Scrubber& scrubber, QAction* compute, QAction* stop) {
  auto* outer = new Slider("Outer step");
  auto* inner = new Slider("Inner step");
  outer->setToolTip(typeset("The shaded part of the run has been computed, so it shows at once."));
  for (Slider* slider : {outer, inner})
    QObject::connect(slider, &Slider::actionTriggered, &scrubber, [&scrubber, outer, inner] {
      scrubber.goTo({scrubber.place().settings, outer->sliderPosition(), inner->sliderPosition()});
    });
  QPushButton* go = actionButton(compute, "Compute", Look::Primary);
  QPushButton* halt = actionButton(stop);
  QWidget* track =
      group(row({label("Outer"), {outer, 3}, space::kHair, label("Inner"), {inner, 2}, go, halt}));
  const auto show = [&scrubber, outer, inner, go] {
    const learn::StepPlace& place = scrubber.place();
    outer->setRange(0, place.settings.outerSteps - 1);
    outer->setPageStep(std::max(outer->maximum() / 10, 1));
    outer->setValue(place.outer);
    const int reached = scrubber.trace() ? scrubber.trace()->reached() : 0;
    outer->setShadedUpTo(std::min(reached / place.innerSteps(), outer->maximum()));
    inner->setRange(0, place.innerSteps() - 1);
    inner->setPageStep(1);
    inner->setValue(place.inner);
    go->setHidden(!scrubber.waits());
  };
  QObject::connect(&scrubber, &Scrubber::progressed, track, show);
  showScrubber(scrubber, track, show);
  return track;
}

}  // namespace dcts::ui
