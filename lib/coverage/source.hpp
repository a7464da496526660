// A coverage source observes the property's body and records what it sees in `hits`.
#pragma once

namespace coppice::detail {

class CoverageSource {
 public:
  virtual ~CoverageSource() = default;

  // Called on the worker's main thread, just before and just after each execution of the body.
  virtual void begin() {}
  virtual void end() {}
};

}  // namespace coppice::detail
