#pragma once

#include "engine/checks/op_checks.h"
#include "engine/priors/adm_unet.h"
#include "engine/priors/compact_net.h"
#include "engine/priors/conditional_net.h"
#include "engine/tasks.h"

namespace dcts {

/// A narrow compact prior with random weights: all its kinds of layer, at a small cost.
Weights randomCompactPrior();
Weights makeRandomConditionalNetwork();
Weights randomAdmPrior(const AdmShape& shape);
/// A task's default operator, with a lopsided streak for a kernel and slanted stripes for a mask.
OperatorSpec exampleOperator(Task task, int side = kFaceSide);

/// Each operator with each solver, through the sampler. One sampler serves runs with different settings.
std::vector<Check> checkSampling(const Backend& tested, const Backend& reference);
/// Each family of networks, with random weights. `fullSize` adds ffhq at 256×256.
std::vector<Check> checkNetworks(const Backend& tested, const Backend& reference, bool fullSize);

}  // namespace dcts
