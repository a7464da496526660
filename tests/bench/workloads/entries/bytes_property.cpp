#include <coppice/coppice.hpp>

#include "../workload.hpp"

COPPICE_PROPERTY(survives, (data, coppice::gen::bytes())) {
  exercise_prefix({reinterpret_cast<const char*>(data.data()), data.size()});
}
