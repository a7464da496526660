// The body of every property: talk to a service until it hangs up.
#pragma once

#include <coppice/coppice.hpp>

#include "service.hpp"

inline void mark_stage(unsigned stage) {
  COPPICE_KEYFRAME("stage 1", stage == 1);
  COPPICE_KEYFRAME("stage 2", stage == 2);
  COPPICE_KEYFRAME("stage 3", stage == 3);
  COPPICE_KEYFRAME("stage 4", stage == 4);
  COPPICE_KEYFRAME("stage 5", stage == 5);
  COPPICE_KEYFRAME("stage 6", stage == 6);
  COPPICE_KEYFRAME("stage 7", stage == 7);
  COPPICE_KEYFRAME("stage 8", stage == 8);
  COPPICE_KEYFRAME("stage 9", stage == 9);
  COPPICE_KEYFRAME("stage 10", stage == 10);
  COPPICE_KEYFRAME("stage 11", stage == 11);
  COPPICE_KEYFRAME("stage 12", stage == 12);
}

// Exactly one request is right, and the comparison does not show which.
inline bool is_right(const Service& service, unsigned stage, unsigned request) {
  return scramble(request, stage) == scramble(scramble(service.key, stage) % service.fan, stage);
}

inline void talk(const Service& service, const coppice::Source& source) {
  constexpr unsigned refusals_allowed = 2;
  const auto requests = coppice::gen::integer(0U, service.fan - 1);
  const auto payloads = coppice::gen::integer(0U, 1U << 20);
  unsigned stage = 0;
  for (unsigned refusals = 0; refusals <= refusals_allowed && source.more();) {
    const unsigned request = source.draw("request", requests);
    const unsigned payload = source.draw("payload", payloads);
    volatile unsigned digest = payload;
    for (unsigned round = 0; round < service.work; ++round) digest = scramble(digest, round);
    COPPICE_CHECK(service.handles(stage, payload));
    if (stage < service.depth && is_right(service, stage, request)) {
      mark_stage(++stage);
    } else {
      ++refusals;
    }
  }
}
