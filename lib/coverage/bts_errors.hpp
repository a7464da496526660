// Says what each refusal by the kernel means for BTS, and what to do about it.
#pragma once

#include <string>

#include "coverage/bts_kernel.hpp"

namespace coppice::detail {

std::string explain_missing_bts(BtsKernel& kernel);
std::string explain_bts_open_error(BtsKernel& kernel, int error);
std::string explain_bts_map_error(int error);
std::string explain_bts_call_error(const char* call, int error);

}  // namespace coppice::detail
