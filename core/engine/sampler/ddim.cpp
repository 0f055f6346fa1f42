#include "engine/sampler/ddim.h"

namespace dcts {

void Ddim::advance() {
  const auto level = [](const Place& at, int ahead = 0) {
    return std::lerp(at.sigmaT, at.sigmaNext, double(at.j + ahead) / at.settings.innerSteps);
  };
  const auto move = [&](const Place& at) { return DdimStep(level(at), level(at, 1), at.settings.eta); };
  estimate_ = moment_(x_, each(level),
                      each([&](const Place& at) { return at.settings.kappa * level(at) * level(at); }));
  x_ = at::lerp(estimate_, x_, factor([&](const Place& at) { return move(at).kept; }))
           .addcmul_(freshNoise(), factor([&](const Place& at) { return move(at).fresh; }));
}

}  // namespace dcts
