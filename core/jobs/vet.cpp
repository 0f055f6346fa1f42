#include <format>

#include "base/error.h"
#include "engine/engine.h"
#include "jobs/face.h"
#include "jobs/priors.h"

namespace dcts {

void vetPrior(Engine& engine) {
  // At this level the schedules and the kinds of prediction differ widely, and a face prior removes most
  // noise.
  constexpr double kSigma = 1;
  constexpr double kLeastPsnr = 18;
  const Image& face = samples().front().image;
  const OperatorSpec identity{Task::Deblur, {{"kernel", Image(1, 1, 1, 1)}}};
  const Image denoised = engine.denoise(degrade(face, identity, kSigma, 0).y, kSigma);
  const double score = psnr(denoised, face);
  if (score >= kLeastPsnr) return;
  throw Error(text("This network does not denoise a sample face: it ",
                   denoised.finite() ? std::format("reaches {:.1f} dB", score) : "gives NaN",
                   ", where a face prior reaches over ", int(kLeastPsnr),
                   " dB. It may be untrained, or need another prediction type or schedule."));
}

}  // namespace dcts
