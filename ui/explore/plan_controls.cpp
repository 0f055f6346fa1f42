#include "ui/explore/plan_controls.h"

#include <QCheckBox>

#include "ui/explore/axis_editor.h"
#include "ui/explore/extra_faces.h"
#include "ui/explore/form.h"
#include "ui/restore/stored_setup.h"
#include "ui/support/convert.h"
#include "ui/widgets/number_box.h"

namespace dcts::ui {

void PlanControls::follow(const NumberBox* box) {
  connect(box, &NumberBox::valueChanged, this, &PlanControls::changed);
  connect(box, &NumberBox::refused, this, &PlanControls::refused);
}

SweepControls::SweepControls(const Shared& shared)
    : shared_(shared),
      axes_{new AxisEditor("Vary", "kappa", shared.runner), new AxisEditor("And", {}, shared.runner)},
      equal_(new QCheckBox("Hold calls equal")),
      calls_(new NumberBox("Calls", 1, Sweep::kMaxCalls, true)),
      faces_(new ExtraFaces(shared)),
      seeds_(new NumberBox("Seeds", 1, 1000, true)) {
  equal_->setAccessibleName(equal_->text());
  equal_->setToolTip(
      typeset("Gives every cell about the same number of denoiser calls, by setting its L, or its M where L "
              "varies."));
  calls_->hide();
  seeds_->setFixedWidth(38);
  seeds_->setToolTip("Scores are averaged over this many seeds for each face, and get error bars.");
  QWidget* averages = group(row({{faces_, 1}, seeds_, label("seeds", Type::Note)}, 6));
  QWidget* calls = group(row({equal_, kStretch, calls_}));
  calls->setFixedHeight(calls_->height());
  setLayout(column({axes_[0], space::kHair, axes_[1], space::kHair, formRow("Average", averages), calls}, 6));

  for (const AxisEditor* axis : axes_) {
    connect(axis, &AxisEditor::changed, this, &PlanControls::changed);
    connect(axis, &AxisEditor::refused, this, &PlanControls::refused);
  }
  connect(equal_, &QCheckBox::toggled, this, [this](bool equal) {
    const Setup& setup = shared_.session.setup();
    if (equal) calls_->display(denoiserCalls(setup.settings, setup.problem.task()));
    calls_->setVisible(equal);
    emit changed();
  });
  connect(faces_, &ExtraFaces::changed, this, &PlanControls::changed);
  connect(faces_, &ExtraFaces::failed, this, &PlanControls::refused);
  follow(calls_);
  follow(seeds_);
}

bool SweepControls::complete(SweepPlan& plan) {
  for (const AxisEditor* editor : axes_)
    if (const std::optional<SweepAxis> axis = editor->axis()) plan.axes.push_back(*axis);
  plan.samples = int(seeds_->value());
  if (equal_->isChecked()) plan.equalCalls = int(calls_->value());
  return faces_->addTo(plan);
}

void SweepControls::narrowAround(const Sweep& sweep, size_t cell) {
  for (size_t i = 0; i < sweep.plan().axes.size(); ++i)
    axes_.at(i)->setAxis(narrowed(sweep.plan().axes[i], sweep.indexOn(i, cell)));
}

Project::Json SweepControls::storeIn(Project& project) const {
  Project::Json json{{"vary", Project::Json::array({axes_[0]->getText(), axes_[1]->getText()})},
                     {"samples", int(seeds_->value())},
                     {"faces", Project::Json::array()}};
  if (equal_->isChecked()) json["equal-calls"] = int(calls_->value());
  for (const InputPointer& face : faces_->getFaces()) json["faces"].push_back(storeInput(project, face));
  return json;
}

std::function<void()> SweepControls::readFrom(const Project& project, const Project::Json& json) {
  if (json.at("faces").size() > ExtraFaces::kMaxFaces)
    throw Error(text("The project's sweep has more than ", ExtraFaces::kMaxFaces, " faces."));
  std::vector<InputPointer> faces;
  for (const Project::Json& face : json["faces"]) faces.push_back(readInput(project, face));
  return [this, faces, axes = json.at("vary").get<std::array<std::string, 2>>(),
          sampleCount = json.at("samples").get<int>(), callCount = json.value("equal-calls", 0)] {
    for (size_t i = 0; i < axes.size(); ++i) axes_.at(i)->setText(axes.at(i));
    seeds_->setValue(sampleCount);
    equal_->setChecked(callCount > 0);
    calls_->setValue(callCount);
    faces_->setFaces(faces);
  };
}

SampleControls::SampleControls()
    : count_(new NumberBox("Samples", 2, SweepAxis::kMaxValues, true)),
      first_(new NumberBox("First seed", 0, optionNamed("seed").max, true)) {
  count_->display(8);
  setLayout(column(
      {row({label("Samples"), kStretch, count_}), row({label("First seed"), kStretch, first_}), space::kHair,
       label("Each seed gives another picture that fits the same measurement. Where they spread, the prior "
             "is guessing.",
             Type::Note)},
      6));
  follow(count_);
  follow(first_);
}

bool SampleControls::complete(SweepPlan& plan) {
  plan.axes = {spacedAxis(sweepVariable("seed"), first_->value(), first_->value() + count_->value() - 1,
                          int(count_->value()))};
  return true;
}

Project::Json SampleControls::storeIn(Project& /*project*/) const {
  return {{"samples", int(count_->value())}, {"seed", int(first_->value())}};
}

std::function<void()> SampleControls::readFrom(const Project& /*project*/, const Project::Json& json) {
  return [this, sampleCount = json.at("samples").get<int>(), seed = json.at("seed").get<int>()] {
    count_->setValue(sampleCount);
    first_->setValue(seed);
  };
}

}  // namespace dcts::ui
