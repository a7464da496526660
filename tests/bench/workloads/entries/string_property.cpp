#include <coppice/coppice.hpp>

#include "../workload.hpp"

COPPICE_PROPERTY(survives, (text, coppice::gen::string())) { exercise_prefix(text); }
