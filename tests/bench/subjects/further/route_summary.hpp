// Makes an IPv4 routing table smaller by joining the two halves of a network when they share a next hop.
//
// Domain: 0..24 routes. `address` is any 32-bit value, whose host bits are ignored; `length` is 8..32 and
// `hop` 0..7. A later route to a network replaces an earlier one. Anything else holds vacuously.
// Property: the longest matching prefix gives the same hop before and after, at both ends of every route.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace subjects::route_summary {

struct Route {
  std::uint32_t address;
  std::uint8_t length, hop;
};
struct Input {
  std::vector<Route> routes;
};

using Network = std::pair<int, std::uint32_t>;  // Length, then address: wider networks sort first.
using Table = std::map<Network, int>;

inline constexpr int kShortest = 8;

inline std::uint32_t mask(int length) { return ~std::uint32_t{0} << (32 - length); }

inline std::optional<int> next_hop(const Table& table, std::uint32_t address) {
  std::optional<int> best;
  for (const auto& [network, hop] : table)
    if ((address & mask(network.first)) == network.second) best = hop;
  return best;
}

inline Table summarise(Table pending, bool planted) {
  Table summary;
  while (!pending.empty()) {
    const auto [network, hop] = *pending.rbegin();
    const auto [length, address] = network;
    pending.erase(network);
    const auto sibling = pending.find({length, address ^ (std::uint32_t{1} << (32 - length))});
    if (length == kShortest || sibling == pending.end() || sibling->second != hop) {
      summary.emplace(network, hop);
      continue;
    }
    pending.erase(sibling);
    const Network parent{length - 1, address & mask(length - 1)};
    if (planted)
      pending.emplace(parent, hop);
    else
      pending.insert_or_assign(parent, hop);
  }
  return summary;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.routes.size() > 24) return true;
  Table table;
  for (const Route& route : input.routes) {
    if (route.length < kShortest || route.length > 32 || route.hop > 7) return true;
    table[{route.length, route.address & mask(route.length)}] = route.hop;
  }
  const Table summary = summarise(table, planted);
  for (const auto& [network, hop] : table) {
    for (std::uint32_t address : {network.second, network.second | ~mask(network.first)})
      if (next_hop(summary, address) != next_hop(table, address)) return false;
  }
  return true;
}

}  // namespace subjects::route_summary
