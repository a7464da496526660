// Properties for the tests of budgets. A file in the working directory stands for a commit: `bug` has a bug,
// `stiff` makes the lock much harder to open, and `worn` makes every seventh weighing fail.
#include <unistd.h>

#include <coppice/coppice.hpp>
#include <fstream>

namespace gen = coppice::gen;

namespace {
bool has_bug = false;
bool is_stiff = false;
bool is_worn = false;

// Outside the process, so that no run of inputs explains it, and outside the files that git sees.
std::streamoff count_weighing() { return (std::ofstream(".git/weighings", std::ios::app) << '.').tellp(); }

unsigned scrambled(unsigned code) { return (code * 2654435761U ^ code >> 7) * 2246822519U >> 8; }
}  // namespace

COPPICE_SETUP() {
  has_bug = access("bug", F_OK) == 0;
  is_stiff = access("stiff", F_OK) == 0;
  is_worn = access("worn", F_OK) == 0;
}

COPPICE_PROPERTY(lock, (code, gen::integer(0U, 1000000U)), (coins, gen::integer(0, 100))) {
  const bool opens = !is_stiff && scrambled(code) % 4 == 1;
  COPPICE_KEYFRAME("tried", true);
  COPPICE_KEYFRAME("jammed", opens && has_bug);
  COPPICE_KEYFRAME("opened", opens);
  COPPICE_CHECK(!(opens && has_bug && coins > 10));
}

COPPICE_PROPERTY(count, (coins, gen::integer(0, 100))) { COPPICE_CHECK(coins <= 100); }
COPPICE_PROPERTY(weigh, (grams, gen::integer(0, 100))) {
  COPPICE_CHECK(grams >= 0 && (!is_worn || count_weighing() % 7 != 0));
}
