// The short strings that code refers to, itself or through a table. Among them are the keywords that it looks
// up by hash, or compares in a loop of its own.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "coverage/modules.hpp"

namespace coppice::detail {

class Literals {
 public:
  // Those of the code that follows these coverage points of a compiler's. Each comes once. It reads only
  // x86-64.
  std::vector<std::string_view> after(std::span<const std::uint32_t> slots);

 private:
  struct Segment {
    AddressRange range;
    bool is_constant;
  };

  void read_segments();
  void take_code(std::uint64_t address, std::vector<std::string_view>& found);
  void take_string(std::uint64_t address, std::vector<std::string_view>& found) const;
  void take_table(std::uint64_t address, std::vector<std::string_view>& found);

  std::vector<Segment> segments_;  // Of all modules, in the order of their addresses.
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace coppice::detail
