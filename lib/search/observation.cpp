#include "search/observation.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>

#include "coverage/comparisons.hpp"
#include "coverage/point_table.hpp"

namespace coppice::detail {
namespace {

// Small counts are exact, since each may be one more step of a loop that compares.
constexpr std::uint32_t bucket_starts[] = {2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 32, 64, 128, 512};
static_assert(std::size(bucket_starts) == closeness_level - 1);

constexpr std::uint32_t exact_counts = 8;

constexpr auto count_levels = [] {
  std::array<std::uint8_t, 513> table{};
  for (const std::uint32_t start : bucket_starts) {
    for (std::uint32_t count = start; count < table.size(); ++count) ++table[count];
  }
  return table;
}();

std::size_t numbers_bytes() {
  start_points();
  return hits.slot_count() * sizeof(std::uint32_t);
}

}  // namespace

Points::Points() : numbers_(static_cast<std::uint32_t*>(map_sparse(numbers_bytes()))) {}
Points::~Points() { munmap(numbers_, numbers_bytes()); }

std::uint32_t Points::add(std::uint32_t slot) {
  slots_.push_back(slot);
  records_.push_back(0);
  numbers_[slot] = static_cast<std::uint32_t>(slots_.size());
  return numbers_[slot] - 1;
}

void Observation::read(Points& points, bool with_counts) {
  const std::span<const std::uint32_t> touched = hits.touched();
  const std::span<const std::uint32_t> closer = comparisons.closer();
  if (const std::size_t most = 3 * touched.size() + closer.size(); features_.size() < most)
    features_.resize(2 * most);
  const bool filters = !kinds_.compiler || !kinds_.equality;
  const std::uint32_t count_limit = with_counts ? count_levels.size() - 1 : 0;
  std::uint32_t* next = features_.data();
  std::uint64_t total = 0;
  for (const std::uint32_t slot : touched) {
    const std::uint32_t count = hits.take(slot);
    total += count;
    if (filters && ((!kinds_.compiler && (compiler_slots.holds(slot) || comparison_slots.holds(slot))) ||
                    (!kinds_.equality && (comparison_slots.holds(slot) || literal_slots.holds(slot)))))
      continue;
    const std::uint32_t reached = points.point_of(slot) * levels;
    const std::uint32_t level = count_levels[std::min(count, count_limit)];
    if (literal_slots.holds(slot)) {
      *next++ = reached + std::max(level, 1U);
      continue;
    }
    next[0] = reached;
    next[1] = reached + level;
    next += level != 0 ? 2 : 1;
    if (count > exact_counts && count_limit != 0 && points.beats_record(reached / levels, count)) [[unlikely]]
      *next++ = reached + closeness_level;
  }
  hits.drop_touched(touched.size());
  for (const std::uint32_t slot : closer) *next++ = points.point_of(slot) * levels + closeness_level;
  count_ = static_cast<std::size_t>(next - features_.data());
  total_hits_ = total;
}

}  // namespace coppice::detail
