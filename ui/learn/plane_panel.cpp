#include "ui/learn/plane_panel.h"

#include <QCheckBox>

#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/setting_slider.h"
#include "ui/widgets/slider.h"

namespace dcts::ui {
namespace {

using PlaneScene = plane::Scene;

/// Calls `show` now, and after each change.
void showLab(PlaneLab& lab, QObject* owner, const std::function<void()>& show) {
  QObject::connect(&lab, &PlaneLab::changed, owner, show);
  show();
}

void addPlaneSlider(QWidget* panel, PlaneLab& lab, const Quantity& quantity,
                    const std::function<double(const PlaneScene&)>& get,
                    const std::function<void(PlaneScene&, double)>& set,
                    const std::function<bool(const PlaneScene&)>& applies) {
  auto* slider = new SettingSlider(quantity);
  panel->layout()->addWidget(slider);
  QObject::connect(slider, &SettingSlider::refused, &lab, &PlaneLab::failed);
  QObject::connect(slider, &SettingSlider::edited, &lab,
                   [&lab, set](double value) { lab.edit([&](PlaneScene& scene) { set(scene, value); }); });
  showLab(lab, slider, [&lab, slider, get, applies] {
    slider->display(get(lab.scene()), get({}));
    slider->setHidden(!applies(lab.scene()));
  });
}

QLayout* planeChoice(PlaneLab& lab, const QString& name, const QString& tip, const QStringList& entries,
                     const std::function<int(const PlaneScene&)>& get,
                     const std::function<void(PlaneScene&, int)>& set) {
  QComboBox* box = comboBox(name, entries);
  box->setToolTip(typeset(tip));
  box->setFixedWidth(170);
  QObject::connect(box, &QComboBox::activated, &lab,
                   [&lab, set](int index) { lab.edit([&](PlaneScene& scene) { set(scene, index); }); });
  showLab(lab, box, [&lab, box, get] { box->setCurrentIndex(get(lab.scene())); });
  return row({label(name), kStretch, box});
}

QLayout* planeChoices(PlaneLab& lab) {
  QStringList samplers;
  for (const Sampler sampler : plane::kPlaneSamplers) samplers << qt(kSamplers.at(size_t(sampler)).label);
  auto* both = new QCheckBox("Show point refresh too");
  both->setAccessibleName(both->text());
  QObject::connect(both, &QCheckBox::clicked, &lab, &PlaneLab::showRefresh);
  showLab(lab, both, [&lab, both] { both->setChecked(lab.slide().withRefresh); });
  return column(
      {planeChoice(
           lab, "Follow", "One outer step from a single x_t, or all of them from noise to the posterior.",
           {"One transition", "The whole run"}, [](const PlaneScene& scene) { return int(scene.wholeRun); },
           [](PlaneScene& scene, int index) { scene.wholeRun = index == 1; }),
       planeChoice(
           lab, "Sampler", "How a transition is made from the same m_y.", samplers,
           [](const PlaneScene& scene) {
             return int(std::ranges::find(plane::kPlaneSamplers, scene.settings.sampler) -
                        plane::kPlaneSamplers.begin());
           },
           [](PlaneScene& scene, int index) { scene.settings.sampler = plane::kPlaneSamplers.at(index); }),
       planeChoice(
           lab, "Moment",
           "How m_y is found: by the paper's approximation, or exactly, as only a mixture allows.",
           {"Approximation (9)", "Exact"}, [](const PlaneScene& scene) { return int(scene.exactMoment); },
           [](PlaneScene& scene, int index) { scene.exactMoment = index == 1; }),
       space::kHair, both, space::kTight},
      space::kHair);
}

}  // namespace

QWidget* planePanel(PlaneLab& lab) {
  QBoxLayout* parts = column({planeChoices(lab)}, space::kHair);
  QWidget* panel = group(parts, {space::kWide, space::kNormal, space::kWide, space::kHair});
  for (const char* key : {"inner-steps", "sigma-src", "eta", "kappa", "outer-steps", "sigma-max"}) {
    const Option& option = optionNamed(key);
    Quantity quantity = Quantity::of(option);
    if (option.key == "outer-steps") quantity.max = PlaneScene::kMostOuterSteps;
    addPlaneSlider(
        panel, lab, quantity, [&option](const PlaneScene& scene) { return option.get(scene.settings); },
        [&option](PlaneScene& scene, double value) { option.set(scene.settings, value); },
        [&option](const PlaneScene& scene) { return scene.reads(option); });
  }
  // A step never adds noise, so each of its two levels pushes the other along.
  const auto oneStep = [](const PlaneScene& scene) { return !scene.wholeRun; };
  addPlaneSlider(
      panel, lab,
      {"σ_t", "Noise before",
       "The noise in x_t. Raising it leaves more of the prior open, so the target spreads.",
       PlaneScene::kLeastSigma, PlaneScene::kMostSigma, true},
      [](const PlaneScene& scene) { return scene.sigmaT; },
      [](PlaneScene& scene, double value) {
        scene.sigmaNext = std::min(scene.sigmaNext, scene.sigmaT = value);
      },
      oneStep);
  addPlaneSlider(
      panel, lab,
      {"σ_t′", "Noise after", "The fresh noise in the next state. Raising it hides what point refresh loses.",
       PlaneScene::kLeastSigma, PlaneScene::kMostSigma, true},
      [](const PlaneScene& scene) { return scene.sigmaNext; },
      [](PlaneScene& scene, double value) { scene.sigmaT = std::max(scene.sigmaT, scene.sigmaNext = value); },
      oneStep);
  addPlaneSlider(
      panel, lab,
      {"σ_y", "Measurement noise", "The width of the band. Raising it leaves more to the prior.",
       plane::Reading::kLeastNoise, plane::Reading::kMostNoise, true},
      [](const PlaneScene& scene) { return scene.reading.noise; },
      [](PlaneScene& scene, double value) { scene.reading.noise = value; },
      [](const PlaneScene&) { return true; });

  QPushButton* draw = button("New noise", "dice", Look::Quiet);
  QObject::connect(draw, &QPushButton::clicked, &lab, [&lab] {
    lab.edit([](PlaneScene& scene) { scene.settings.seed = scene.settings.seed % 9999 + 1; });
  });
  QPushButton* reset = button("Reset", "reset", Look::Quiet);
  QObject::connect(reset, &QPushButton::clicked, &lab,
                   [&lab] { lab.edit([](PlaneScene& scene) { scene = {}; }); });
  parts->addLayout(row({draw, kStretch, reset}));
  parts->addStretch();
  return panel;
}

QWidget* planeTrack(PlaneLab& lab) {
  constexpr int kPositions = 1000;
  auto* slider = new Slider("Flow");
  slider->setRange(0, kPositions);
  slider->setSingleStep(kPositions / 50);
  QObject::connect(slider, &Slider::actionTriggered, &lab,
                   [&lab, slider] { lab.seek(double(slider->sliderPosition()) / kPositions); });
  QObject::connect(&lab, &PlaneLab::moved, slider,
                   [&lab, slider] { slider->setValue(qRound(lab.slide().position * kPositions)); });
  return group(row({slider}));
}

}  // namespace dcts::ui
