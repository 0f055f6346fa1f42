#include "ui/restore/input_panel.h"

#include <QAction>

#include "jobs/facts.h"
#include "ui/restore/actions.h"
#include "ui/restore/degrade_controls.h"
#include "ui/restore/files.h"
#include "ui/restore/session.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/mode_switch.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

constexpr int kSourceSide = 64;

QString factsOf(const Measurement& measurement) {
  const OperatorSpec& op = measurement.op;
  QStringList facts{qt(describeTask(op))};
  for (const Parameter& parameter : infoOf(op.task).parameters) {
    if (const Image* pattern = parameter.patternIn(op.values))
      facts << QString("%1 %2×%3").arg(qt(parameter.label)).arg(pattern->width).arg(pattern->height);
    if (parameter.kind == Parameter::Kind::Number)
      facts << qt(parameter.label) + ' ' + QString::number(std::get<double>(parameter.in(op.values)), 'g', 3);
  }
  facts << "Noise " + QString::number(measurement.noise, 'g', 3)
        << (measurement.truth ? "Scored against an original" : "No original, so no PSNR");
  return facts.join('\n');
}

}  // namespace

InputPanel::InputPanel(Session& session, Files& files, const RestoreActions& actions)
    : session_(session),
      ownTile_(new Tile("Your own input")),
      name_(label()),
      note_(label({}, Type::Note)),
      facts_(label()),
      assumed_(button("Assumed noise", "close", Look::Chooser)) {
  assumed_->setToolTip(typeset(
      "From a cell of Explore: the sampler is told this σ_y. Click to tell it the measurement's again."));
  connect(assumed_, &QPushButton::clicked, this,
          [this] { session_.edit("assumed noise", [](Setup& setup) { setup.assumedNoise.reset(); }); });
  QBoxLayout* tiles = row({}, space::kHair);
  for (const InputPointer& input : sampleInputs()) {
    auto* tile = new Tile(input->name);
    tile->setImage(input->thumbnail);
    tile->setToolTip(literalTip(input->name));
    tile->setCheckable(true);
    tile->setSide(kSourceSide);
    connect(tile, &Tile::clicked, this, [this, input] { choose(input); });
    samples_.emplace_back(input, tile);
    tiles->addWidget(tile);
  }
  ownTile_->setSide(kSourceSide);
  ownTile_->setPlaceholder("Drop or paste");
  ownTile_->setCheckable(true);
  connect(ownTile_, &Tile::clicked, this, [this, open = actions.open] {
    choose(own_ ? own_ : session_.setup().problem.input);
    if (!own_) open->trigger();
  });
  tiles->addWidget(ownTile_);
  tiles->addStretch();

  QPushButton* open = actionButton(actions.open, "Open…", Look::Plain);
  QPushButton* import = actionButton(actions.import, "Import…", Look::Plain);
  auto* degrade = new DegradeControls(session);
  connect(degrade, &DegradeControls::patternWanted, &files, &Files::askForPattern);
  connect(degrade, &DegradeControls::brushChosen, this, &InputPanel::brushChosen);
  connect(degrade, &DegradeControls::refused, this, &InputPanel::refused);
  trying_ = group(
      column({label("Try it", Type::Heading),
              label("This good picture is degraded on purpose, so the result can be scored.", Type::Note),
              degrade}));
  QPushButton* revise = button("Change import…");
  connect(revise, &QPushButton::clicked, &files, &Files::reviseImport);
  imported_ = group(column(
      {label("Imported measurement", Type::Heading),
       label("Your file is the measurement. It is restored as it is, and nothing is degraded.", Type::Note),
       facts_, revise}));

  name_->setObjectName("Input name");
  name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QLayout* content = column({column({new ModeSwitch(ModeSwitch::Mode::TryIt), tiles}),
                             column({name_, note_}, 0), row({open, import}), space::kHair, rule(),
                             space::kHair, trying_, imported_, assumed_, kStretch});
  setLayout(row({scrolling(group(content, {space::kWide, space::kTight, space::kWide, space::kTight}))}));
  connect(&session, &Session::changed, this, &InputPanel::refresh);
  refresh();
}

void InputPanel::chooseFirstSample() {
  choose(samples_.at(0).first);
}

void InputPanel::choose(const InputPointer& input) {
  session_.setInput(input);
  refresh();  // a click on the chosen tile must not untick it
}

void InputPanel::refresh() {
  const Problem& problem = session_.setup().problem;
  const InputPointer& input = problem.input;
  bool sample = false;
  for (const auto& [offered, tile] : samples_) {
    tile->setChecked(offered == input);
    sample = sample || offered == input;
  }
  if (input && !sample) own_ = input;
  ownTile_->setChecked(input && !sample);
  ownTile_->setImage(own_ ? own_->thumbnail : QImage());
  ownTile_->setToolTip(literalTip(own_ ? own_->name : "Open, drop or paste a picture"));
  name_->setText(input ? input->name : "");
  name_->setToolTip(literalTip(name_->text()));
  note_->setText(input ? input->note : "");
  const Measurement* imported = problem.imported();
  if (imported != nullptr) facts_->setText(factsOf(*imported));
  assumed_->setVisible(session_.setup().assumedNoise.has_value());
  assumed_->setText("Assumed noise " + QString::number(session_.setup().noiseToAssume()));
  trying_->setVisible(imported == nullptr);
  imported_->setVisible(imported != nullptr);
}

}  // namespace dcts::ui
