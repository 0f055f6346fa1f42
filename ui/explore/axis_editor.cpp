#include "ui/explore/axis_editor.h"

#include <QLineEdit>

#include "base/error.h"
#include "jobs/facts.h"
#include "ui/explore/form.h"
#include "ui/support/convert.h"
#include "ui/support/runner.h"
#include "ui/widgets/number_box.h"

namespace dcts::ui {
namespace {

/// Wide enough to show what a setting does, and quick to run.
constexpr std::array<std::pair<std::string_view, const char*>, 10> kUsualValues{{
    {"sigma-src", "0.1..10:5"},
    {"kappa", "0.1..3:6"},
    {"outer-steps", "2..32:5"},
    {"inner-steps", "1..8:4"},
    {"sigma-max", "0.5..50:5"},
    {"sigma-min", "0.02..0.5:5"},
    {"step-size", "0.1..10:5"},
    {"runs", "1..16:5"},
    {"seed", "0..5"},
    {"noise", "0.01..0.25:5"},
}};

}  // namespace

AxisEditor::AxisEditor(const QString& name, std::string_view key, const Runner& runner)
    : runner_(runner),
      setting_(fittingCombo(name)),
      from_(new NumberBox(name + " from", 0, 1, false)),
      to_(new NumberBox(name + " to", 0, 1, false)),
      count_(new NumberBox(name + " count", 1, SweepAxis::kMaxValues, true)),
      list_(new QLineEdit) {
  if (key.empty()) setting_->addItem("Nothing");
  for (const SweepVariable& each : sweepVariables()) {
    setting_->addItem(qt(each.label) + (each.symbol == each.key ? "" : " " + qt(each.symbol)), qt(each.key));
    setting_->setItemData(setting_->count() - 1, typeset(qt(each.help)), Qt::ToolTipRole);
  }
  setting_->setMaxVisibleItems(setting_->count());
  setting_->setCurrentIndex(std::max(setting_->findData(qt(key)), 0));
  list_->setAccessibleName(name + " values");
  list_->setToolTip("The values, with commas between them. Type your own, and press Enter.");
  list_->setFixedHeight(kControlHeight - 4);
  count_->setFixedWidth(38);
  count_->setToolTip("How many values");
  range_ =
      group(row({from_, label("to", Type::Note), to_, kStretch, count_, label("values", Type::Note)}, 6));
  setLayout(column({formRow(name, setting_), range_, list_}, 6));

  connect(setting_, &QComboBox::activated, this, &AxisEditor::adoptVariable);
  connect(list_, &QLineEdit::editingFinished, this, &AxisEditor::adoptList);
  for (const NumberBox* box : {from_, to_, count_}) {
    connect(box, &NumberBox::valueChanged, this, &AxisEditor::adoptRange);
    connect(box, &NumberBox::refused, this, &AxisEditor::refused);
  }
  adoptVariable();
}

const SweepVariable* AxisEditor::variable() const {
  const QVariant key = setting_->currentData();
  return key.isValid() ? &sweepVariable(key.toString().toStdString()) : nullptr;
}

std::optional<SweepAxis> AxisEditor::axis() const {
  if (variable() == nullptr) return {};
  return parseAxis(*variable(), list_->text().toStdString());
}

std::string AxisEditor::getText() const {
  return variable() == nullptr ? "" : dcts::text(variable()->key, '=', list_->text().toStdString());
}

void AxisEditor::setText(const std::string& text) {
  setting_->setCurrentIndex(std::max(setting_->findData(qt(text).section('=', 0, 0)), 0));
  adoptVariable();
  list_->setText(qt(text).section('=', 1));
  adoptList();
}

QString AxisEditor::usualValues(const SweepVariable& variable) const {
  for (const auto& [key, values] : kUsualValues)
    if (key == variable.key) return values;
  if (variable.numeric) return qt(exactNumber(variable.min) + ".." + exactNumber(variable.max) + ":5");
  QStringList words;
  if (variable.key == "solver") words = {qt(keyOf(Solver::Paper)), qt(keyOf(Solver::Tuned))};
  if (variable.key == "sampler")
    for (const SamplerInfo& info : kSamplers) words << qt(info.key);
  if (variable.key == "prior") {
    for (const PriorInfo& info : catalogue())
      if (isInstalled(info.name)) words << qt(info.name);
    if (const auto& prior = runner_.prior(); prior && !prior->catalogued) words << qt(priorArgument(*prior));
  }
  return words.join(',');
}

void AxisEditor::adoptVariable() {
  const SweepVariable* chosen = variable();
  range_->setVisible(chosen != nullptr && chosen->numeric);
  list_->setVisible(chosen != nullptr);
  setting_->setToolTip(chosen != nullptr ? typeset(qt(chosen->help)) : "A second setting makes a grid.");
  if (chosen == nullptr) return emit changed();
  for (NumberBox* box : {from_, to_}) {
    const QSignalBlocker silence(box);
    box->setDecimals(chosen->whole ? 0 : 4);
    box->setRange(chosen->min, chosen->max);
  }
  list_->setText(usualValues(*chosen));
  adoptList();
}

// A list that cannot be read stays as it was typed. Whoever asks for axis() tells why.
void AxisEditor::adoptList() {
  try {
    if (const std::optional<SweepAxis> typed = axis()) setAxis(*typed);
  } catch (const UsageError&) {
    emit changed();
  }
}

// The count stays as it was asked for, though whole numbers may give fewer.
void AxisEditor::adoptRange() {
  const SweepAxis spaced = spacedAxis(*variable(), from_->value(), to_->value(), int(count_->value()));
  list_->setText(qt(listOfValues(spaced.values, ", ")));
  list_->setCursorPosition(0);
  emit changed();
}

void AxisEditor::setAxis(const SweepAxis& axis) {
  list_->setText(qt(listOfValues(axis.values, ", ")));
  list_->setCursorPosition(0);
  if (axis.variable->numeric) {
    from_->display(axis.number(0));
    to_->display(axis.number(axis.values.size() - 1));
    count_->display(double(axis.values.size()));
  }
  emit changed();
}

}  // namespace dcts::ui
