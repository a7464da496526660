// What the requests of protocol/messages.hpp work on.
#pragma once

#include <memory>

#include "worker/probe.hpp"
#include "worker/searcher.hpp"

namespace coppice::detail {

struct Worker {
  Subject& subject;
  ToSupervisor& channel;
  const CoverageSource* source;  // May be null.
  Probe probe{subject, channel};
  std::unique_ptr<Searcher> searcher{};  // Once it has been prepared.
  bool quits = false;
};

}  // namespace coppice::detail
