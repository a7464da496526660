// SIGINT and SIGTERM make searching and shrinking end early, and return what they have.
#pragma once

namespace coppice::detail {

// A second signal kills the process, unless it follows at once: `timeout` sends its one signal twice.
void catch_interrupts();
void tolerate_repeated_interrupts();  // Then none does.

bool interrupted();

}  // namespace coppice::detail
