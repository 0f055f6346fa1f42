#include "ui/photo/photo_sampler.h"

#include "jobs/import.h"
#include "ui/photo/photo_form.h"
#include "ui/photo/state_animation.h"
#include "ui/support/convert.h"
#include "ui/theme/icons.h"

namespace dcts::ui {

PhotoSampler::PhotoSampler(PhotoSession& session)
    : session_(session), preset_(comboBox("Preset", {})), reset_(iconButton("Back to the preset", "reset")) {
  for (const std::string_view name : kPresets) preset_->addItem(qt(name));
  const auto usePreset = [this] {
    const int index = preset_->currentIndex();
    session_.edit("preset", [index](PhotoPlan& plan) {
      plan.sampling = index > 0 ? SamplingChoice{kPresets.at(index)} : SamplingChoice{};
    });
  };
  connect(preset_, &QComboBox::activated, this, usePreset);
  connect(reset_, &QPushButton::clicked, this, usePreset);

  QBoxLayout* settings = column({row({kStretch, new StateAnimation(session), kStretch}),
                                 label("These hold for every face of this photo.", Type::Note),
                                 row({{namedChoice(preset_), 1}, reset_})},
                                space::kHair);
  for (const Option& option : options()) {
    if (option.key == "seed") continue;  // the candidates stand for it
    auto* slider = new SettingSlider(Quantity::of(option));
    connect(slider, &SettingSlider::refused, &session, &PhotoSession::failed);
    connect(slider, &SettingSlider::edited, this, [this, &option](double value) {
      session_.edit(qt(option.label).toLower(), [&](PhotoPlan& plan) {
        plan.sampling.overrides[option.key] = value;
        planPasses(plan);  // throws for settings that contradict each other
      });
    });
    sliders_.emplace_back(&option, slider);
    settings->addWidget(slider);
  }
  QWidget* folded = group(settings);
  QPushButton* toggle = button("Sampler settings", "chevron-right", Look::Row);
  connect(toggle, &QPushButton::clicked, this, [toggle, folded] {
    folded->setHidden(!folded->isHidden());
    toggle->setIcon(icon(folded->isHidden() ? "chevron-right" : "chevron-down"));
  });
  setLayout(column({toggle, folded}, space::kHair));
  folded->hide();
  connect(&session, &PhotoSession::changed, this, &PhotoSampler::refresh);
}

FacePasses PhotoSampler::planPasses(const PhotoPlan& plan) const {
  const size_t face = session_.selected().value_or(0);
  const auto& result = session_.shown(face);
  return planFacePasses(
      plan.makeRequest(plan.faces.at(face), session_.runner().prior().value_or(findPrior())),
      result && result->recipe ? result->recipe->noise : kDefaultNoise);
}

void PhotoSampler::refresh() {
  if (!session_.selected()) return;
  const SamplingChoice& sampling = session_.plan().sampling;
  PhotoPlan presetPlan = session_.plan();
  presetPlan.sampling.overrides.clear();
  const FacePasses passes = planPasses(presetPlan);
  const Settings& standard = passes.getFirst();
  for (const auto& [option, slider] : sliders_) {
    const auto given = sampling.overrides.find(option->key);
    slider->setVisible(option->appliesTo(standard.sampler) && (passes.prior || option->key != "kappa"));
    slider->display(given != sampling.overrides.end() ? given->second : option->get(standard),
                    option->get(standard));
  }
  preset_->setCurrentText(qt(sampling.presetName.value_or(kPresets.front())));
  reset_->setVisible(!sampling.overrides.empty());
}

}  // namespace dcts::ui
