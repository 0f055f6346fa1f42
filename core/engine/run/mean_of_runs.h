#pragma once

#include "engine/engine.h"

namespace dcts {

/// Restores jobs of one run each.
using SingleRuns = std::function<std::vector<Result>(std::span<const Job>, const Observer&)>;

/// One result per job: the mean of as many runs as its settings ask for. The frames are those of the first
/// run, spread over the time of all, and the last is the mean.
std::vector<Result> restoreMeans(std::span<const Job> jobs, const Observer& observer,
                                 const SingleRuns& restore);

int denoiserCalls(std::span<const Job> jobs);
/// The frame that ends a job's run.
Frame lastFrame(const Job& job, const Result& result);

}  // namespace dcts
