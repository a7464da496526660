#include "session/examples.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

void require_keyframes(const ExampleOutcome& outcome, const TestBinary& binary) {
  for (const std::string& name : outcome.example.trace) {
    if (std::ranges::find(binary.keyframes, name) != binary.keyframes.end()) continue;
    const std::vector<std::string> nearest = nearest_names(name, binary.keyframes);
    const std::vector<std::string>& offered = nearest.empty() ? binary.keyframes : nearest;
    throw Error(concat(outcome.path, ": trace: ", binary.target(), " has no key-frame \"", name, "\"; ",
                       offered.empty() ? "add it, or remove the trace"
                                       : concat("did you mean \"", join(offered, "\" or \""), "\"?")));
  }
}

std::string rename_advice(Session& session, const PropertyKey& key, const Json& input, const Replay& replay) {
  const std::string commands = rename_commands(key, session.renames_for(input, replay));
  return commands.empty() ? "" : "\nIf that is a new name for the same thing, run:" + commands;
}

// The build decides whether a bad access is a crash or a sanitizer's report, and the machine which limit an
// endless loop meets first.
std::string_view family_of(std::string_view kind) {
  return kind == "sanitizer" ? "crash" : kind == "memory" ? "timeout" : kind;
}

// As `promote` notes it. Empty for any other note.
std::string_view noted_condition(const Example& example) {
  constexpr std::string_view opening = "COPPICE_CHECK(";
  constexpr std::string_view closing = ") failed";
  const std::string_view note = example.note;
  if (!note.starts_with(opening) || !note.ends_with(closing)) return {};
  return note.substr(0, note.size() - closing.size() + 1);
}

// A flaky one is tried until it shows its identity, so that the search can pass over that bug.
Replay replay_accepted(Session& session, const Example& example) {
  Replay replay = session.replay_known(*example.input);
  if (example.kind != "flaky") return replay;
  if (!noted_condition(example).empty()) session.ignore_check(example.note);
  return replay.verdict == Verdict::passed ? session.replay_flaky(*example.input, Excluded::run) : replay;
}

}  // namespace

bool ExampleOutcome::is_accepted() const {
  if (!fails() || !example.known || fails_elsewhere) return false;
  return needs_sanitizer || example.kind.empty() || example.kind == "flaky" ||
         family_of(example.kind) == family_of(replay->failure->kind);
}

bool ExampleOutcome::accepts(const Failure& failure) const {
  if (is_accepted()) return replay->failure->identity == failure.identity;
  return example.known && example.kind == "flaky" && !noted_condition(example).empty() &&
         example.note == failure.headline();
}

std::vector<ExampleOutcome> replay_examples(Session& session, const TestBinary& binary,
                                            const std::string& property) {
  std::vector<ExampleOutcome> outcomes;
  const std::string root = binary.settings.get("examples");
  for (const std::string& path :
       root.empty() ? std::vector<std::string>() : example_paths(root, binary.target(), property)) {
    if (interrupted()) break;
    ExampleOutcome& outcome = outcomes.emplace_back();
    outcome.path = path;
    try {
      outcome.example = read_example(path);
      require_keyframes(outcome, binary);
    } catch (const Error& error) {
      outcome.error = error.what();
      outcome.example.trace.clear();
    }
    if (!outcome.example.input) continue;
    outcome.needs_sanitizer =
        binary.sanitizers.empty() && (outcome.example.kind == "sanitizer" || outcome.example.kind == "leak");
    const Json& input = *outcome.example.input;
    Replay replay = outcome.example.known ? replay_accepted(session, outcome.example)
                                          : session.replay(input, Excluded::run);
    if (interrupted() && !replay.failure) {
      outcomes.pop_back();  // It may not have run to its end.
    } else if (replay.verdict == Verdict::misfit) {
      outcome.error = concat(path, ": ", replay.reason,
                             rename_advice(session, {binary.target(), property}, input, replay));
    } else if (replay.verdict == Verdict::passed && replay.changed_meaning() != nullptr) {
      outcome.error = concat(path, " no longer tests what it was saved for: ", join(replay.remarks(), "; "),
                             ". Edit it to fit the code, or delete it.",
                             rename_advice(session, {binary.target(), property}, input, replay));
    } else if (replay.verdict == Verdict::discarded) {
      outcome.error = concat(path, ": it is rejected by ", replay.reason,
                             ", so it tests nothing; change the example or the assumption");
    } else if (replay.verdict != Verdict::skipped) {
      if (replay.failure) session.ignore(*replay.failure);
      outcome.replay = std::move(replay);
      const std::string_view condition = noted_condition(outcome.example);
      outcome.fails_elsewhere = outcome.is_accepted() && !outcome.needs_sanitizer && !condition.empty() &&
                                outcome.replay->failure->headline() != outcome.example.note &&
                                binary.property(property).is_written_beside(condition);
      if (outcome.fails_elsewhere) {
        outcome.replay->failure->notices.push_back(
            concat("Its \"known\" accepts a failure of ", condition,
                   ", and this is another. Fix it, or edit the example's \"note\"."));
      } else if (outcome.example.known && outcome.turns_red()) {
        outcome.replay->failure->notices.push_back(
            concat("Its \"known\" accepts a failure of the kind \"", outcome.example.kind,
                   "\", and this is another. Fix it, or edit the example's \"kind\"."));
      }
    }
  }
  return outcomes;
}

std::string describe_example(const ExampleOutcome& outcome) {
  std::string text = outcome.error.empty() ? "" : concat("error: ", outcome.error, '\n');
  if (!outcome.replay) return printable(text);
  for (const std::string& notice : outcome.replay->remarks())
    text += concat("note: ", outcome.path, ": ", notice, '\n');
  const std::optional<std::string>& known = outcome.example.known;
  if (outcome.is_accepted()) {
    text += concat("known bug: ", outcome.path, " still fails (", *known,
                   "): ", describe_cause(*outcome.replay->failure));
  } else if (known && !outcome.fails() && !outcome.needs_sanitizer && outcome.example.kind != "flaky") {
    text +=
        concat("note: ", outcome.path, " no longer fails; remove its \"known\", so that it guards the fix\n");
  }
  if (!outcome.turns_red()) return printable(text);
  const Failure& failure = *outcome.replay->failure;
  text += concat("FAILED (", failure.kind, ") on the example ", outcome.path, '\n',
                 outcome.example.note.empty() ? "" : concat(outcome.example.note, '\n'), '\n');
  return printable(text) + describe_failure(failure);
}

}  // namespace coppice::detail
