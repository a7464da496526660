// Properties for the runner's tests. A file such as `bug` or `half_fixed` in the working directory
// stands for a commit in that state.
#include <fcntl.h>
#include <unistd.h>

#include <coppice/coppice.hpp>
#include <cstdlib>

namespace gen = coppice::gen;

namespace {
bool has_bug = false;
bool has_other_bug = false;
bool has_article_bug = false;
bool is_half_fixed = false;
}  // namespace

COPPICE_SETUP() {
  has_bug = access("bug", F_OK) == 0;
  has_other_bug = access("other_bug", F_OK) == 0;
  has_article_bug = access("article_bug", F_OK) == 0;
  is_half_fixed = access("half_fixed", F_OK) == 0;
}

COPPICE_PROPERTY(prices, (cents, gen::integer(0, 100000))) {
  COPPICE_ASSUME(cents != 13);
  COPPICE_LABEL("odd", cents % 2 == 1);
  COPPICE_KEYFRAME("priced", true);
  COPPICE_KEYFRAME("negative", cents < 0);
  coppice::target(cents % 7, "remainder");
  if (has_other_bug && cents > 50 && cents < 1000) std::abort();
  if (has_bug && !(is_half_fixed && cents == 1000)) COPPICE_CHECK(cents < 1000);
}

COPPICE_PROPERTY(names, (name, gen::string())) {
  int capitals = 0;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z') ++capitals;
  }
  COPPICE_CHECK(capitals >= 0);
  if (name.size() == 4 && name[0] == 'A' && name[1] == 'r' && name[2] == 't' && name[3] == '.')
    COPPICE_CHECK(!has_article_bug);
  static int executions = 0;
  if (++executions == 1000 && std::getenv("UNDER_WAY") != nullptr)
    close(creat(std::getenv("UNDER_WAY"), 0600));
  if (has_other_bug) COPPICE_CHECK(!name.starts_with("<a>"));
}

COPPICE_PROPERTY(slow, (n, gen::integer(0, 1000))) {
  usleep(20000);
  COPPICE_CHECK(n >= 0);
}

COPPICE_PROPERTY(starved, (n, gen::integer(0, 1000))) { COPPICE_ASSUME(n < 0 || !has_bug); }
