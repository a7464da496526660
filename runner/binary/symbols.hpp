// Gives a session source frames. No module is read until a failure has a stack.
#pragma once

#include "base/failure.hpp"
#include "runner/binary/symbolizer.hpp"
#include "session/symbols.hpp"

namespace coppice::detail {

class DebugSymbols : public Symbols {
 public:
  std::vector<Frame> resolve(const std::string& module, std::uint64_t address) override {
    std::vector<Frame> frames;
    for (const Frame& frame : symbolizer_.resolve(module, address)) {
      frames.push_back({as_written(frame.function), frame.line > 0 ? frame.file : module, frame.line});
    }
    return frames.empty() ? Symbols::resolve(module, address) : frames;
  }

 private:
  // COPPICE_PROPERTY(name, ...) defines its body as name_coppice::property.
  static std::string as_written(std::string function) {
    constexpr std::string_view added = "_coppice::property";
    const std::size_t place = function.find(added);
    return place == std::string::npos ? function : function.erase(place, added.size());
  }

  Symbolizer symbolizer_;
};

}  // namespace coppice::detail
