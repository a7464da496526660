#include <coppice/coppice.hpp>
#include <vector>

namespace gen = coppice::gen;

bool accepts(const std::vector<int>& numbers);

COPPICE_PROPERTY(accepts_every_list, (numbers, gen::vector(gen::integer(0, 999)))) {
  COPPICE_CHECK(accepts(numbers));
}
