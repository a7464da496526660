// Follows the derived key-frames through one run: which of the base's are held or lost, and which of the
// change's are taken. Without a database, a repository or compiler coverage there are none, and it does
// nothing.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runner/execute/aiming.hpp"
#include "runner/execute/keyframe_records.hpp"
#include "runner/keyframes/binary_keyframes.hpp"
#include "runner/keyframes/keyframe_reach.hpp"

namespace coppice::detail {

class DerivedKeyframes {
 public:
  explicit DerivedKeyframes(RunContext& context);

  // Why a change cannot be seen, as in "there is no git repository". Otherwise empty.
  const std::string& blindness() const { return blindness_; }

  // Before the stored corpus runs, which the plan holds.
  void add_witnesses(SearchPlan& plan);
  void aim_at_new(SearchPlan& plan);

  // Once it has run.
  void find_lost();
  bool has_lost_by_change() const;           // And not only by another build, or by chance.
  bool aim_at_lost(SearchPlan& plan) const;  // Returns whether it must run again.

  // As the search goes.
  KeyframeIds still_lost() const;
  std::uint64_t cost_of(std::uint64_t lost) const { return base_->keyframes.at(lost).cost; }
  NamedKeyframe named(std::uint64_t id) const;
  void add_new_to(Exposure& exposure, const PointCounts& counts);

  // Reports them, and stores those that a whole search has reached.
  void conclude();

 private:
  void read_modules();
  KeyframeIds new_ids() const;
  const KeyframeIds& missed_new(const ReachedCode& marks);
  KeyframeReach reach();
  StoredKeyframes witnessed() const;
  void drop_unrepeatable(StoredKeyframes& stored);

  RunContext& context_;
  std::string blindness_;
  BinaryKeyframes keyframes_;
  std::optional<std::size_t> opened_count_;  // Of libraries, when the modules were last read.
  bool is_out_of_date_ = false;              // A source is newer than its module.
  std::optional<BaseKeyframes> base_;
  std::map<std::string, std::string> witnesses_;  // The trees of the base's, by hash.
  KeyframeIds lost_;                              // When the corpus had run.
  KeyframeIds unseen_new_;
  KeyframeIds missed_new_;  // Those of them that were surely not taken.
};

}  // namespace coppice::detail
