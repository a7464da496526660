// A coverage source observes the property's body and records what it sees in `hits`.
#pragma once

#include <cstdint>

namespace coppice::detail {

class CoverageSource {
 public:
  virtual ~CoverageSource() = default;

  // Called on the worker's main thread, just before and just after each execution of the body.
  virtual void begin() {}
  virtual void end() {}

  // The run-time address of the code that one of its slots stands for, or 0.
  virtual std::uintptr_t address_of(std::uint32_t /*slot*/) const { return 0; }
};

}  // namespace coppice::detail
