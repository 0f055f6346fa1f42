// Upscales a noisy picture of waves, and fails unless the result is close to it.

#include <engine/engine.h>

#include <cmath>
#include <iostream>

int main() {
  dcts::Image waves(3, dcts::kFaceSide, dcts::kFaceSide);
  for (int c = 0; c < waves.channels; ++c)
    for (int y = 0; y < waves.height; ++y)
      for (int x = 0; x < waves.width; ++x) waves.at(c, y, x) = float(0.5 * std::sin((x + y) / 30.0));

  const dcts::Task task = dcts::Task::SuperResolution;
  const double noise = 0.05;
  dcts::OperatorSpec op;
  op.task = task;
  const dcts::Job job{std::make_shared<dcts::Measurement>(dcts::degrade(waves, op, noise, 0)),
                      dcts::preset("fast", task, noise)};
  dcts::Engine engine;
  engine.loadPrior({PRIOR});
  const double score = dcts::psnr(engine.restore({&job, 1})[0].image, waves);
  std::cout << score << " dB on " << engine.description() << '\n';
  return score > 30 ? 0 : 1;  // plain gray scores 15
}
