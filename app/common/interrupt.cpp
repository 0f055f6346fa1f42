#include "common/interrupt.h"

#include <atomic>
#include <csignal>

namespace dcts {
namespace {

std::atomic<bool> interruptSeen = false;

void noteInterrupt(int signal) {
  interruptSeen = true;
  if (signal == SIGINT) std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void catchInterrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, noteInterrupt);
}

bool interrupted() {
  return interruptSeen;
}

}  // namespace dcts
