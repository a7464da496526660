// What the Coppice properties share. Their generators say what each subject's stated domain says, and no
// more.
#pragma once

#include <coppice/coppice.hpp>
#include <cstdlib>

namespace gen = coppice::gen;

// PLANTED=0 in the environment switches the bug off.
inline const bool planted = [] {
  const char* flag = std::getenv("PLANTED");
  return flag == nullptr || *flag != '0';
}();
