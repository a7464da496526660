// Notices the libraries that the code under test opens with dlopen, and has breakpoints watch those that lack
// compiler coverage. The supervisor finds their blocks.
#pragma once

namespace coppice::detail {

// Before set-up.
void notice_opened_libraries();

// When a search starts, if the supervisor can find blocks.
void watch_opened_libraries();

// Around each run of the body.
void begin_in_opened_libraries();
void end_in_opened_libraries();

}  // namespace coppice::detail
