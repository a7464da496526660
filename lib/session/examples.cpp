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

// The build decides whether a bad access is a crash or a sanitizer's report, and the machine which limit an
// endless loop meets first.
std::string_view family_of(std::string_view kind) {
  return kind == "sanitizer" ? "crash" : kind == "memory" ? "timeout" : kind;
}

}  // namespace

bool ExampleOutcome::is_accepted() const {
  if (!fails() || !example.known) return false;
  return needs_sanitizer || example.kind.empty() || example.kind == "flaky" ||
         family_of(example.kind) == family_of(replay->failure->kind);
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
    Replay replay =
        outcome.example.known ? session.replay_known(input) : session.replay(input, Excluded::run);
    if (interrupted() && !replay.failure) {
      outcomes.pop_back();  // It may not have run to its end.
    } else if (replay.verdict == Replay::Verdict::misfit) {
      outcome.error = concat(path, ": ", replay.reason);
    } else if (replay.verdict == Replay::Verdict::discarded) {
      outcome.error = concat(path, ": it is rejected by ", replay.reason,
                             ", so it tests nothing; change the example or the assumption");
    } else {
      if (replay.failure) session.ignore(*replay.failure);
      outcome.replay = std::move(replay);
      if (outcome.example.known && outcome.turns_red()) {
        outcome.replay->failure->notices.push_back(
            concat("Its \"known\" accepts a failure of the kind \"", outcome.example.kind,
                   "\", and this is another. Fix it, or edit the example's \"kind\"."));
      }
    }
  }
  return outcomes;
}

std::string describe_example(const ExampleOutcome& outcome, const std::string& target,
                             const std::string& property) {
  std::string text = outcome.error.empty() ? "" : concat("error: ", outcome.error, '\n');
  if (!outcome.replay) return printable(text);
  for (const std::string& notice : outcome.replay->notices)
    text += concat("note: ", outcome.path, ": ", notice, '\n');
  const std::optional<std::string>& known = outcome.example.known;
  if (outcome.is_accepted()) {
    text += concat("known bug: ", outcome.path, " still fails (", *known,
                   "): ", describe_cause(*outcome.replay->failure));
  } else if (known && !outcome.fails() && !outcome.needs_sanitizer) {
    text +=
        concat("note: ", outcome.path, " no longer fails; remove its \"known\", so that it guards the fix\n");
  }
  if (!outcome.turns_red()) return printable(text);
  const Failure& failure = *outcome.replay->failure;
  text += concat("FAILED (", failure.kind, ") on the example ", outcome.path, '\n',
                 outcome.example.note.empty() ? "" : concat(outcome.example.note, '\n'), '\n');
  return printable(text) + describe_failure(failure, target, property);
}

}  // namespace coppice::detail
