// What one execution did, as features.
//
// A point is a slot that some execution has hit. It has a feature for being reached, one for each bucket of
// its hit count, and one for its record: the highest count, or the closest that a comparison's operands came.
// A literal's point has only counts: a table may hold thousands, which would take the attention of new code.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace coppice::detail {

constexpr std::uint32_t levels = 16;
constexpr std::uint32_t reached_level = 0;
constexpr std::uint32_t closeness_level = levels - 1;

// Features of a tier compete only with each other for the search's time.
enum class Tier : std::uint8_t { reached, counted, close };
constexpr std::size_t tier_count = 3;

constexpr Tier tier_of(std::uint32_t feature) {
  const std::uint32_t level = feature % levels;
  return level == reached_level ? Tier::reached : level == closeness_level ? Tier::close : Tier::counted;
}

// Numbers the points densely, in the order in which they were first hit.
class Points {
 public:
  Points();
  Points(const Points&) = delete;
  ~Points();

  std::uint32_t point_of(std::uint32_t slot) { return numbers_[slot] != 0 ? numbers_[slot] - 1 : add(slot); }
  std::optional<std::uint32_t> find(std::uint32_t slot) const {
    return numbers_[slot] != 0 ? std::optional(numbers_[slot] - 1) : std::nullopt;
  }
  std::span<const std::uint32_t> slots() const { return slots_; }

  // Whether no execution has hit the point this often. High records must be beaten by a sixteenth.
  bool beats_record(std::uint32_t point, std::uint32_t count) {
    if (count <= records_[point]) return false;
    records_[point] = count + count / 32 * 2;
    return true;
  }

  std::uint32_t& record(std::uint32_t point) { return records_[point]; }
  std::uint32_t record(std::uint32_t point) const { return records_[point]; }

  // The same in every worker of one build.
  std::uint32_t portable(std::uint32_t feature) const {
    return slots_[feature / levels] * levels + feature % levels;
  }

  std::uint32_t local(std::uint32_t portable) {
    return point_of(portable / levels) * levels + portable % levels;
  }

 private:
  std::uint32_t add(std::uint32_t slot);

  std::uint32_t* numbers_;  // By slot, plus one.
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> records_;
};

struct FeedbackKinds {
  bool compiler = true;
  bool equality = true;
};

class Observation {
 public:
  explicit Observation(FeedbackKinds kinds) : kinds_(kinds) {}

  // Takes what `hits` and `comparisons` hold.
  void read(Points& points, bool with_counts);

  std::span<const std::uint32_t> features() const { return {features_.data(), count_}; }
  std::uint64_t total_hits() const { return total_hits_; }

 private:
  FeedbackKinds kinds_;
  std::vector<std::uint32_t> features_;
  std::size_t count_ = 0;
  std::uint64_t total_hits_ = 0;
};

}  // namespace coppice::detail
