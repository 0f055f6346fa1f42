#include "engine/tasks.h"

/// Declares and calls the function in an operator's file that describes it.
#define DCTS_TASK(describe)     \
  [] {                          \
    extern TaskInfo describe(); \
    return describe();          \
  }()

namespace dcts {

std::span<const TaskInfo> tasks() {
  static const std::vector<TaskInfo> kTasks = [] {
    // The first stand in the order of Task's names.
    std::vector<TaskInfo> all{
        DCTS_TASK(superResolutionTask),  //
        DCTS_TASK(blurTask),             //
        DCTS_TASK(grayTask),             //
        DCTS_TASK(phaseTask),            //
        DCTS_TASK(inpaintingTask),       //
    };
    for (size_t i = 0; i < all.size(); ++i) all[i].task = Task(i);
    return all;
  }();
  return kTasks;
}

}  // namespace dcts
