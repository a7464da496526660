// Values that the tests of the store share.
#pragma once

#include "corpus/store.hpp"

namespace coppice::detail {

inline const PropertyKey sample_key{"codec", "roundtrip"};

inline Failure failure_with(int number) {
  Failure failure;
  failure.key = sample_key;
  failure.kind = "check";
  failure.input = Json::object({{"n", number}});
  return failure;
}

inline RunRecord run_with(std::uint64_t executions) {
  RunRecord run;
  run.key = sample_key;
  run.executions = executions;
  return run;
}

}  // namespace coppice::detail
