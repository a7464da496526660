#include "search/goals.hpp"

#include <algorithm>

namespace coppice::detail {
namespace {

// Guesses, checked on the twelve-step story and the replicated log (tests/bench/keyframes).
constexpr std::size_t footholds_to_a_frame = 16;
constexpr std::uint64_t fair_tries = 2;  // Before a foothold must make room for a new one.

// A foothold that gets there sooner, or with less, leaves more room to go on.
std::uint64_t length_of(StreamPosition position, std::uint32_t size) {
  return position.step + position.draw > 0 ? std::uint64_t{position.step} * max_draws + position.draw : size;
}

std::uint64_t length_of(const Foothold& foothold) {
  return length_of(foothold.position.value_or(StreamPosition{}), foothold.entry->tree->weight);
}

// The draws that brought a frame about may also have overshot it, as a wait does that lasts too long.
void step_back(StreamPosition& position, Random& random) {
  if (position.step == 0 || random.one_in(2)) {
    position.draw -= std::min<std::uint32_t>(position.draw, 1 + random.skewed(position.draw / 2));
  } else {
    position = {
        static_cast<std::uint32_t>(position.step - 1 - random.skewed(std::min(position.step - 1, 3U))),
        max_draws};
  }
}

// Where an input that has reached a frame belongs among that frame's footholds. Null if it adds nothing.
// Many may be dead ends, and those tend to look alike, so each situation gets one place.
Foothold* place_for(std::vector<Foothold>& footholds, std::uint64_t situation, std::uint64_t length,
                    Random& random) {
  if (const auto alike = std::ranges::find(footholds, situation, &Foothold::situation);
      alike != footholds.end())
    return length < length_of(*alike) || random.one_in(16) ? &*alike : nullptr;
  if (footholds.size() < footholds_to_a_frame) return &footholds.emplace_back();
  Foothold& most_tried = *std::ranges::max_element(footholds, {}, &Foothold::tries);
  return most_tried.tries >= fair_tries ? &most_tried : nullptr;
}

// The less tried of two.
const Foothold& take_turn(std::vector<Foothold>& footholds, Random& random) {
  Foothold& one = footholds[random.below(footholds.size())];
  Foothold& other = footholds[random.below(footholds.size())];
  Foothold& chosen = one.tries <= other.tries ? one : other;
  ++chosen.tries;
  return chosen;
}

bool is_reached(const Goals::TraceState& trace) { return trace.furthest + 1 == trace.footholds.size(); }

}  // namespace

Goals::Goals(bool climbs_targets) : climbs_targets_(climbs_targets) {
  for (const TraceFollower& follower : signals().traces) {
    traces_.emplace_back().footholds.resize(follower.frames.size() + 1);
  }
}

bool Goals::observe(std::uint32_t size, const std::function<EntryPointer()>& keep, Random& random) {
  bool further = false;
  for (std::size_t i = 0; i < traces_.size(); ++i) further = observe_trace(i, size, keep, random) || further;

  const std::vector<Tally>& targets = signals().targets.all();
  summits_.resize(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Summit& summit = summits_[i];
    if (!signals().is_current(targets[i])) continue;
    if (summit.entry == nullptr || targets[i].value > summit.score) {
      summit = {keep(), targets[i].value};
      further = true;
    } else if (targets[i].value == summit.score && std::exchange(summit.is_climbed, false)) {
      summit.entry = keep();  // Drifting along a plateau finds its far edge.
    }
  }
  return further;
}

bool Goals::observe_trace(std::size_t index, std::uint32_t size, const std::function<EntryPointer()>& keep,
                          Random& random) {
  const TraceFollower& follower = signals().traces[index];
  if (follower.reached == 0) return false;
  TraceState& trace = traces_[index];
  const std::uint64_t length = length_of(follower.position, size);
  // A mutant that merely kept its parent's beginning is no new way to get there.
  if (standing_on_.trace == index && standing_on_.frames >= follower.reached && length >= standing_on_.length)
    return false;

  if (Foothold* place = place_for(trace.footholds[follower.reached], follower.situation, length, random)) {
    const std::uint64_t tries = place->situation == follower.situation ? place->tries : 0;
    *place = {keep(), follower.position, true, follower.situation, tries};
  }
  return follower.reached > std::exchange(trace.furthest, std::max(trace.furthest, follower.reached));
}

std::optional<Foothold> Goals::pick_trace(Random& random) {
  if (traces_.empty()) return std::nullopt;
  std::size_t index = random.below(traces_.size());
  for (int again = 0; again < 4 && is_reached(traces_[index]); ++again) index = random.below(traces_.size());
  TraceState& trace = traces_[index];
  // The furthest may be a dead end, so earlier frames get their turns.
  std::size_t frames = trace.furthest;
  while (frames > 0 && (trace.footholds[frames].empty() || random.one_in(3))) --frames;
  if (frames == 0) return std::nullopt;
  Foothold foothold = take_turn(trace.footholds[frames], random);
  standing_on_ = {index, frames, length_of(foothold)};
  if (random.one_in(5)) {
    foothold.position.reset();
  } else if (random.one_in(4)) {
    step_back(*foothold.position, random);
  }
  return foothold;
}

EntryPointer Goals::pick_summit(Random& random) {
  if (summits_.empty() || !climbs_targets_) return nullptr;
  Summit& summit = summits_[random.below(summits_.size())];
  summit.is_climbed = true;
  return summit.entry;
}

}  // namespace coppice::detail
