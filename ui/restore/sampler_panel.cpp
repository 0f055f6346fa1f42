#include "ui/restore/sampler_panel.h"

#include <QRandomGenerator>
#include <QSettings>

#include "ui/restore/actions.h"
#include "ui/restore/session.h"
#include "ui/support/convert.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/setting_slider.h"

namespace dcts::ui {
namespace {

constexpr std::array<std::string_view, 6> kMainOptions{"sigma-src",   "kappa", "outer-steps",
                                                       "inner-steps", "eta",   "step-size"};

}  // namespace

SamplerPanel::SamplerPanel(Session& session, const RestoreActions& actions)
    : session_(session),
      sampler_(comboBox("Sampler", {})),
      preset_(comboBox("Preset", {})),
      reset_(iconButton("Back to the preset", "reset")),
      seed_(new NumberBox("Seed", optionNamed("seed").min, optionNamed("seed").max, true)),
      solver_(comboBox("Solver", {"paper", "tuned"})),
      status_(label({}, Type::Note)),
      restore_(actionButton(actions.restore, "Restore", Look::Primary)),
      stop_(actionButton(actions.stop, "Stop", Look::Plain)) {
  QBoxLayout* settings = column({presetRow(), space::kHair}, space::kHair);
  QWidget* more = group(column({}, space::kHair));
  for (const Option& option : options()) {
    const bool main = std::ranges::count(kMainOptions, option.key) > 0;
    if (option.key != "seed") (main ? settings : more->layout())->addWidget(sliderFor(option));
  }
  solverPart_ = group(solverRow());
  more->layout()->addWidget(solverPart_);
  settings->addLayout(seedRow(more));
  settings->addWidget(more);
  settings->addStretch();

  status_->setObjectName("Status");
  status_->setWordWrap(false);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLayout* buttons = row({{restore_, 3}, {stop_, 3}, {actionButton(actions.save, "Save…", Look::Plain), 2}});
  setLayout(column(
      {{scrolling(group(settings, {space::kWide, space::kTight, space::kWide, space::kHair})), 1},
       group(column({buttons, status_}, 6), {space::kWide, space::kHair, space::kWide, space::kTight})},
      0));
  connect(&session, &Session::changed, this, &SamplerPanel::refresh);
  refresh();
}

QLayout* SamplerPanel::presetRow() {
  for (const SamplerInfo& info : kSamplers) sampler_->addItem(qt(info.label));
  sampler_->setToolTip(typeset("The sampler: DCTS, the paper's two ablations of it, or its two rivals."));
  connect(sampler_, &QComboBox::activated, this, [this](int index) {
    session_.edit("sampler", [sampler = kSamplers.at(index).sampler](Setup& setup) {
      if (std::exchange(setup.settings.sampler, sampler) != sampler) setup.resetToPreset();
    });
  });
  for (const std::string_view name : kPresets) preset_->addItem(qt(name));
  preset_->setToolTip(
      typeset("The preset: fast for every day, best for the finest picture, paper as published."));
  connect(preset_, &QComboBox::activated, this, [this](int index) {
    session_.edit("preset", [index](Setup& setup) {
      setup.presetName = kPresets.at(index);
      setup.resetToPreset();
    });
  });
  connect(reset_, &QPushButton::clicked, this, [this] { session_.edit("reset", &Setup::resetToPreset); });
  return row({sampler_, kStretch, reset_, preset_}, space::kHair);
}

QWidget* SamplerPanel::sliderFor(const Option& option) {
  auto* slider = new SettingSlider(Quantity::of(option));
  sliders_.emplace_back(&option, slider);
  connect(slider, &SettingSlider::refused, this, &SamplerPanel::refused);
  connect(slider, &SettingSlider::edited, this, [this, &option](double value) {
    session_.edit(qt(option.label).toLower(), [&](Setup& setup) { option.set(setup.settings, value); });
  });
  return slider;
}

QLayout* SamplerPanel::seedRow(QWidget* more) {
  const auto setSeed = [this](double seed) {
    session_.edit("seed", [seed](Setup& setup) { setup.settings.seed = int(seed); });
  };
  seed_->setToolTip(typeset(qt(optionNamed("seed").help)));
  connect(seed_, &NumberBox::valueChanged, this, setSeed);
  connect(seed_, &NumberBox::refused, this, &SamplerPanel::refused);
  QPushButton* draw = iconButton("New seed", "dice");
  connect(draw, &QPushButton::clicked, this, [this, setSeed] {
    constexpr int kSeeds = 10000;  // short enough to jot down
    setSeed((int(seed_->value()) % kSeeds + QRandomGenerator::global()->bounded(1, kSeeds)) % kSeeds);
  });

  QPushButton* toggle = button("More", "chevron-right", Look::Quiet);
  const auto unfold = [toggle, more](bool open) {
    more->setHidden(!open);
    toggle->setIcon(icon(open ? "chevron-down" : "chevron-right"));
  };
  connect(toggle, &QPushButton::clicked, this, [more, unfold] {
    unfold(more->isHidden());
    QSettings().setValue("restore/more", !more->isHidden());
  });
  more->setParent(this);  // or it would show as a window
  unfold(QSettings().value("restore/more").toBool());
  return row({label("Seed"), space::kHair, seed_, draw, kStretch, toggle}, space::kHair);
}

QLayout* SamplerPanel::solverRow() {
  solver_->setToolTip(
      typeset("How the measurement enters each step. The paper's solves equations (10) and (11). "
              "The tuned one departs from them, and needs fewer steps."));
  connect(solver_, &QComboBox::textActivated, this, [this](const QString& key) {
    session_.edit("solver", [&](Setup& setup) { setup.settings.solver = solverNamed(key.toStdString()); });
  });
  return row({label("Solver"), kStretch, solver_});
}

void SamplerPanel::refresh() {
  const Setup& setup = session_.setup();
  const Settings standard = setup.presetSettings(0);
  for (const auto& [option, slider] : sliders_) {
    slider->display(option->get(setup.settings), option->get(standard));
    slider->setVisible(option->appliesTo(setup.settings.sampler));
  }
  solverPart_->setVisible(hasSolver(setup.settings.sampler));
  sampler_->setCurrentIndex(int(setup.settings.sampler));
  preset_->setCurrentText(qt(setup.presetName));
  reset_->setVisible(!setup.followsPreset());
  seed_->display(setup.settings.seed);
  solver_->setCurrentText(qt(keyOf(setup.settings.solver)));
  const bool longRun = session_.runner().inLongRun();
  QPushButton* leaving = longRun ? restore_ : stop_;
  QPushButton* coming = longRun ? stop_ : restore_;
  const bool focused = leaving->hasFocus();
  leaving->hide();
  coming->show();
  if (focused) coming->setFocus();
  status_->setText(status());
}

QString SamplerPanel::status() const {
  const Runner& runner = session_.runner();
  const Setup& setup = session_.setup();
  if (runner.inLongRun() && session_.waitsForRestore()) return "Changes wait until this run ends";
  const auto calls = [](int count) { return count == 1 ? "1 call" : QString("%1 calls").arg(count); };
  const Session::Finished* finished = session_.finishedOnShow();
  if (finished != nullptr && !session_.waitsForRestore() && finished->run.setup == setup)
    return calls(finished->result.denoiserCalls) + ", done in " + duration(finished->result.seconds);
  return calls(denoiserCalls(setup.settings, setup.problem.task())) +
         (runner.ready() ? ", about " + duration(session_.expectedSeconds()) : "");
}

}  // namespace dcts::ui
