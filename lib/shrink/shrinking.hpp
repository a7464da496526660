// One shrink in progress: the best tree so far, and the only way to replace it.
//
// A pass edits an outline that stays as it is until the pass asks for a newer one. So it can try ever bolder
// edits of one tree, and never sees that tree change under it.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "shrink/outline.hpp"
#include "shrink/shrinker.hpp"

namespace coppice::detail::shrinking {

enum class Outcome : std::uint8_t { improved, no_use, discarded };

// Which other places receive what `replace` gives to one.
enum class Company : std::uint8_t {
  alone,
  twins,       // Those with the same value and shape.
  lookalikes,  // Those with the same value.
};

// Thrown through the passes when the oracle says to stop.
struct Stopped {};

class Shrinking {
 public:
  Shrinking(const Tree& failing, const Shape& shape, const Oracle& oracle,
            const std::function<void(const Node&)>& improved);

  const Outline& outline() const { return outline_; }
  const Tree& best() const { return best_; }
  std::uint64_t executions() const { return executions_; }
  std::uint64_t improvements() const { return improvements_; }

  // Lays out the best tree, if it is new.
  void catch_up();
  // Catches up, and says whether the pass at `at` may go on: the place is still there, with the same shape.
  bool follow(std::size_t at);

  Outcome attempt(std::vector<Edit> edits);
  Outcome replace(std::size_t at, const Node& node);
  bool improves(std::vector<Edit> edits) { return attempt(std::move(edits)) == Outcome::improved; }
  bool improves(std::size_t at, const Node& node) { return replace(at, node) == Outcome::improved; }

  // Runs a replacement that need not be simpler, which tells a pass what kind of failure it faces.
  Verdict probe(std::size_t at, const Node& node);

  void set_company(Company company) { company_ = company; }
  // False if company is wanted and the place has none, or is not the first of it.
  bool leads_company(std::size_t at);

  // Where searches for a lower number have ended. Another search would most likely end there again.
  void settle(const Shape& shape, std::uint64_t bits);
  bool is_settled(const Shape& shape, std::uint64_t bits) const;
  std::uint64_t last_settled(const Shape& shape) const;  // The simplest value, if none has.

 private:
  Outcome accept(const Node& proposed);
  Verdict run(const Node& candidate);
  std::vector<Edit> edits_for(std::size_t at, const Node& node);
  const std::vector<std::size_t>& company_of(std::size_t at);

  const Shape& shape_;
  const Oracle& oracle_;
  const std::function<void(const Node&)>& improved_;
  Tree best_;
  Outline outline_;
  bool outline_is_old_ = true;
  Company company_ = Company::alone;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> places_by_value_;  // Filled on demand.
  std::unordered_map<std::uint64_t, Verdict> verdicts_;
  std::unordered_set<std::uint64_t> settled_;
  std::unordered_map<std::uint64_t, std::uint64_t> last_settled_;
  std::uint64_t executions_ = 0;
  std::uint64_t improvements_ = 0;
};

}  // namespace coppice::detail::shrinking
