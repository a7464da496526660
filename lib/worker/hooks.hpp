// Runs each COPPICE_SETUP and COPPICE_TEARDOWN of this test binary.
#pragma once

namespace coppice::detail {

void forget_hooks();
void run_setups();
void run_teardowns();  // The last comes first.

}  // namespace coppice::detail
