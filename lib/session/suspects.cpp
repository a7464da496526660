#include "session/suspects.hpp"

#include <algorithm>

#include "session/user_frames.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_suspects = 3;
constexpr std::size_t max_resolved_points = 200;

// Guesses. A faulty line may also run without doing harm, so a few passes do not clear it.
constexpr std::size_t least_passing_runs = 10;
constexpr double most_passing_share = 0.1;

// The two may be different addresses within one coverage call.
bool is_changed(const SessionContext& context, const CodePoint& point) {
  constexpr std::uint64_t call_bytes = 5;
  return std::ranges::any_of(context.aim, [&](const AimPoint& aim) {
    return aim.distance == 0 && aim.point.module == point.module &&
           aim.point.address + call_bytes > point.address && point.address + call_bytes > aim.point.address;
  });
}

bool is_body(const SessionContext& context, const Frame& frame) {
  // A function under test may have the property's name.
  const std::string& file = context.property.file;
  return frame.function == "LLVMFuzzerTestOneInput" ||
         (("::" + frame.function).ends_with("::" + context.property.name) &&
          frame.file.ends_with(file.substr(file.rfind('/') + 1)));
}

// The first function that the body calls, if it goes on to others. When it also has the last word, it is most
// likely a helper of the test that compares their results. Empty if there is none.
std::string judge_among(SessionContext& context, std::span<const Hit> ran) {
  std::string first;
  bool is_in_body = false;  // Its arguments are moved before it starts.
  for (const Hit& hit : ran.first(std::min(ran.size(), max_resolved_points))) {
    const std::vector<Frame> frames = user_frames(context, {&hit.point, 1});
    if (frames.empty()) continue;
    is_in_body = is_in_body || is_body(context, frames[0]);
    if (!is_in_body || is_body(context, frames[0])) continue;
    if (!first.empty() && frames[0].function != first) return first;
    first = frames[0].function;
  }
  return {};
}

}  // namespace

Suspects::Suspects(std::vector<Hit> ran) : ran_(std::move(ran)) {
  for (const Hit& hit : ran_) runs_[hit.first_slot];
}

void Suspects::add_run(const std::vector<Hit>& ran, bool failed) {
  const auto count = failed ? &Runs::failed : &Runs::passed;
  ++(all_.*count);
  std::set<std::uint32_t> slots;
  for (const Hit& hit : ran) {
    const auto known = runs_.find(hit.first_slot);
    if (known != runs_.end() && slots.insert(hit.first_slot).second) ++(known->second.*count);
  }
}

std::vector<Frame> Suspects::best(SessionContext& context, const Failure& failure) const {
  if (all_.passed < least_passing_runs) return {};
  std::vector<Hit> telling = ran_;
  std::erase_if(telling, [&](const Hit& hit) {
    const Runs& runs = runs_.at(hit.first_slot);
    return runs.failed < all_.failed ||
           static_cast<double>(runs.passed) > most_passing_share * static_cast<double>(all_.passed);
  });
  telling.resize(std::min(telling.size(), max_resolved_points));

  // From the failing line on, the code only reports what has happened.
  const std::string file_name = failure.file.substr(failure.file.rfind('/') + 1);
  std::vector<Frame> changed;
  std::vector<Frame> others;
  auto last = ran_.begin();  // The last suspect.
  for (const Hit& hit : telling) {
    const std::vector<Frame> frames = user_frames(context, {&hit.point, 1});
    if (frames.empty() || frames[0].line == 0) continue;
    if (frames[0].line == failure.line && frames[0].file.ends_with(file_name)) break;
    if (is_body(context, frames[0])) continue;
    (is_changed(context, hit.point) ? changed : others).push_back(frames[0]);
    last = std::ranges::find(ran_, hit.first_slot, &Hit::first_slot);
  }
  if (!others.empty() && others.back().function == judge_among(context, {ran_.begin(), last})) {
    const std::string judge = others.back().function;
    std::erase_if(others, [&](const Frame& frame) { return frame.function == judge; });
  }
  changed.insert(changed.end(), others.begin(), others.end());
  std::vector<Frame> suspects;
  for (const Frame& frame : changed) {
    if (suspects.size() < max_suspects && std::ranges::count(suspects, frame.function, &Frame::function) == 0)
      suspects.push_back(frame);
  }
  return suspects;
}

}  // namespace coppice::detail
