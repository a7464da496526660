#include "runner/execute/stored_failure.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/system/system.hpp"
#include "value/storage_rules.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t flaky_margin = 3;
constexpr std::uint64_t unrecorded_executions_to_appear = 10'000;  // A guess, for what release 1.0 stored.
constexpr std::size_t max_renames = 32;

// The sanitizer that found it, if this binary is without.
std::optional<std::string> missing_sanitizer(const Failure& failure, const TestBinary& binary) {
  if (failure.kind != "sanitizer" && failure.kind != "leak" && failure.kind != "flaky") return std::nullopt;
  std::string name = failure.message.substr(0, failure.message.find(':'));
  if (!name.ends_with("Sanitizer") || std::ranges::count(binary.sanitizers, name) > 0) return std::nullopt;
  return name;
}

// Its generators are most likely in the property's file, or in a header beside it.
bool test_has_changed(const std::string& commit, const PropertyInfo& property, const Repository& repository) {
  if (commit.empty()) return false;
  const std::string file = absolute_path(property.file);
  return std::ranges::any_of(repository.changed_lines(commit), [&](const auto& changed) {
    const std::string& path = changed.first;
    return path == file ||
           (parent_of(path) == parent_of(file) && name_of(path).find(".h") != std::string::npos);
  });
}

}  // namespace

StoredReplay replay_stored_input(Session& session, Json input, const std::string& tree, bool is_flaky) {
  Replay replay = session.replay(input, Excluded::skip, tree);
  std::vector<Rename> followed;
  while (!replay.failure && followed.size() < max_renames) {
    const std::vector<Rename> renames = session.renames_for(input, replay);
    if (renames.empty()) break;
    for (const Rename& rename : renames) input = followed.emplace_back(rename).applied_to(input);
    replay = session.replay(input, Excluded::skip, tree);
  }
  if (is_flaky && replay.verdict == Verdict::passed)
    replay = session.replay_flaky(input, Excluded::skip, tree);
  for (const Rename& rename : followed) {
    (replay.failure ? replay.failure->notices : replay.notices)
        .push_back(
            concat("It was stored with \"", rename.path.back(), "\", which is now \"", rename.name, "\"."));
  }
  return {std::move(replay), std::move(followed)};
}

Evidence weigh(const Failure& stored, const StoredReplay& replay, std::uint64_t executions,
               const std::vector<ReplayOutcome>& outcomes, const TestBinary& binary,
               const Repository& repository) {
  if (replay.failure) return {Verdict::failed};
  if (replay.verdict == Verdict::skipped || replay.verdict == Verdict::interrupted)
    return {std::nullopt, "it did not run to its end"};
  if (replay.verdict != Verdict::passed) return {Verdict::stale, replay.reason};
  if (const Divergence* change = replay.changed_meaning()) return {Verdict::stale, change->why};
  if (!replay.divergences.empty())
    return {Verdict::stale, "the replay diverged: " + replay.divergences.front().why};
  if (replay.renames.size() > 1) {
    return {
        std::nullopt,
        concat(
            "several of its keys were matched by position, which may be wrong; confirm or correct that with",
            rename_commands(stored.key, replay.renames))};
  }
  if (const std::optional<std::string> sanitizer = missing_sanitizer(stored, binary))
    return {std::nullopt, concat("it was found by ", *sanitizer, ", which this build lacks")};

  const std::uint64_t to_appear = stored.executions_to_appear > 0 ? stored.executions_to_appear
                                  : stored.is_flaky()             ? unrecorded_executions_to_appear
                                                                  : 0;
  if (executions / flaky_margin < to_appear) {
    return {std::nullopt,
            concat("it is flaky, and a fix takes a run of ", plural(flaky_margin * to_appear, "execution"),
                   " to show; this had ", grouped(executions))};
  }
  const auto last_failure =
      std::find_if(outcomes.rbegin(), outcomes.rend(),
                   [](const ReplayOutcome& outcome) { return outcome.result == Verdict::failed; });
  if (has_unprinted_part(stored.input) && last_failure != outcomes.rend() &&
      test_has_changed(last_failure->revision.commit, binary.property(stored.key.property), repository)) {
    return {
        std::nullopt,
        "its test has changed, and its value may have too; give that type a COPPICE_DERIVE or an operator<<, "
        "so that a change can be seen"};
  }
  return {Verdict::passed};
}

bool is_open(const History& history, std::vector<ReplayOutcome> outcomes) {
  std::erase_if(outcomes, [](const ReplayOutcome& outcome) { return outcome.result == Verdict::stale; });
  const FailureHistory judged = history.judge(outcomes);
  return judged.failed_here && is_unresolved(judged.state);
}

}  // namespace coppice::detail
