// One property over a vector, a string and a range. rapidcheck.cpp says the same.
#include <coppice/coppice.hpp>

namespace gen = coppice::gen;

std::vector<int> scramble(const std::vector<int>& values, const std::string& key, int rounds);

COPPICE_PROPERTY(undoes_itself, (values, gen::any<std::vector<int>>()), (key, gen::string()),
                 (rounds, gen::integer(0, 9))) {
  COPPICE_CHECK(scramble(scramble(values, key, rounds), key, rounds) == values);
}
