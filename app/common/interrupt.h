#pragma once

namespace dcts {

/// From now on SIGINT and SIGTERM only ask the command to wind up. A second Ctrl+C ends it at once.
void catchInterrupts();
bool interrupted();

}  // namespace dcts
