// The property of coppice.cpp, for RapidCheck.
#include <rapidcheck.h>

std::vector<int> scramble(const std::vector<int>& values, const std::string& key, int rounds);

bool undoes_itself() {
  return rc::check([](const std::vector<int>& values, const std::string& key) {
    const int rounds = *rc::gen::inRange(0, 10);
    RC_ASSERT(scramble(scramble(values, key, rounds), key, rounds) == values);
  });
}
