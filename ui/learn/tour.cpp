#include "ui/learn/tour.h"

#include "jobs/learn/canvas.h"
#include "ui/widgets/controls.h"

namespace dcts::ui {

using learn::LearnState;

std::span<const TourStop> tourStops() {
  static const std::vector<TourStop> kStops{
      {"A prior, a measurement, a posterior",
       "Gray is what the prior finds plausible, the band is what was measured, and the outline is where both "
       "agree. A diffusion sampler reaches it from pure noise, in outer steps of falling $σ$.",
       [](LearnState& state) { state.plane.wholeRun = state.plane.exactMoment = true; }},
      {"One call loses the variance",
       "One outer step should draw a clean point that fits $x_t$ and $y$, and add a little noise: that is "
       "the "
       "outline. Point refresh takes the mean in its place, so every particle lands between the two answers.",
       [](LearnState& state) {
         state.plane.exactMoment = true;
         state.plane.settings.sampler = Sampler::Refresh;
       }},
      {"An inner flow keeps it",
       "DCTS starts from fresh noise and asks for the mean $M$ times, each time knowing where the particle "
       "has "
       "got to. The cloud splits, and with $M = 8$ most of the variance is back.",
       [](LearnState& state) { state.plane.exactMoment = state.withRefresh = true; }},
      {"The paper's shortcut",
       "For faces the exact mean is out of reach, so (9) treats the prior's doubt as one number, $c = κ v$. "
       "With $κ$ too small the particles stray from the band, and the distance stops falling with $M$.",
       [](LearnState& state) {
         state.plane.settings.innerSteps = 32;
         state.plane.settings.kappa = 0.05;
       }},
      {"DDIM stays on its path",
       "DDIM spends the same calls, but starts from $x_t$ and not from fresh noise. With $η = 0$ all "
       "particles "
       "take one path, so an early mistake is never shaken off.",
       [](LearnState& state) {
         state.plane.exactMoment = true;
         state.plane.settings.sampler = Sampler::Ddim;
       }},
      {"The same step, on a face",
       "This is the same code, with a network for the denoiser and 196,608 numbers for a particle. Watch "
       "$r_s$ "
       "grow from noise into the next state, while $x_t$ stands still.",
       [](LearnState& state) { state.onPlane = false; }},
      {"Two views make one call",
       "$x_t$ and $r_s$ are both noisy views of the face, and $\\tilde x$ is their weighted sum. Weight "
       "moves "
       "to $r_s$ as $s$ grows, which is how the flow commits to one face.",
       [](LearnState& state) {
         state.onPlane = false;
         state.closeUp = learn::StepPart::Statistic;
       }},
      {"The measurement pulls",
       "The network never sees $y$, so one prior serves every task. Equation (10) corrects its estimate "
       "afterwards: raise $κ$, and watch the misfit fall as the measurement's noise comes in.",
       [](LearnState& state) {
         state.onPlane = false;
         state.closeUp = learn::StepPart::Conditioned;
       }},
  };
  return kStops;
}

TourCard::TourCard() : back_(button("Back", {}, Look::Quiet)), next_(button("Next", {}, Look::Primary)) {
  setObjectName("Tour card");
  QPushButton* close = iconButton("End the tour", "close");
  setLayout(
      row({kStretch, column({row({kStretch, close}), kStretch, row({back_, next_}, space::kHair)}, 0)}));
  layout()->setContentsMargins(space::kNormal, space::kHair, space::kNormal, space::kNormal);
  connect(back_, &QPushButton::clicked, this, [this] { goTo(stop_ - 1); });
  connect(next_, &QPushButton::clicked, this, [this] { goTo(stop_ + 1); });
  connect(close, &QPushButton::clicked, this, [this] { goTo(-1); });
  hide();
}

void TourCard::goTo(int stop) {
  const int count = int(tourStops().size());
  stop_ = stop < count ? stop : -1;
  setVisible(stop_ >= 0);
  if (stop_ < 0) return;
  const TourStop& now = tourStops()[stop_];
  back_->setEnabled(stop_ > 0);
  next_->setText(stop_ + 1 == count ? "Done" : "Next");
  next_->setAccessibleName(next_->text());
  setAccessibleName(now.title);
  setAccessibleDescription(learn::spoken(now.words));
  update();
  emit arrived(now);
}

void TourCard::resizeEvent(QResizeEvent* /*event*/) {
  setFixedHeight(int(5.9 * typeSize()));
}

void TourCard::paintEvent(QPaintEvent* /*event*/) {
  if (stop_ < 0) return;
  learn::SlideCanvas canvas(this, learn::Ink::of(theme().dark));
  canvas.fillRect(rect(), blend(theme().panel, theme().accent, 0.1));
  const TourStop& now = tourStops()[stop_];
  const double em = typeSize(), right = back_->x() - em;
  canvas.prose({em, 0.6 * em, 4 * em, 1.7 * em}, QString("%1 / %2").arg(stop_ + 1).arg(tourStops().size()),
               {em, canvas.ink.flow, true});
  canvas.prose({4.2 * em, 0.6 * em, right - 4.2 * em, 1.7 * em}, now.title,
               {1.12 * em, canvas.ink.text, true});
  canvas.prose({4.2 * em, 2.4 * em, right - 4.2 * em, 3.3 * em}, now.words, {em, canvas.ink.text},
               Qt::AlignLeft | Qt::AlignTop);
}

}  // namespace dcts::ui
