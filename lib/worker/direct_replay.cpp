#include "worker/direct_replay.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/earlier_inputs.hpp"
#include "base/error.hpp"
#include "base/example.hpp"
#include "base/exit_status.hpp"
#include "base/text.hpp"
#include "value/arguments.hpp"
#include "worker/hooks.hpp"
#include "worker/incident.hpp"
#include "worker/registry.hpp"
#include "worker/subject.hpp"

namespace coppice::detail {
namespace {

void say(const std::string& line) {
  std::puts(printable(line).c_str());
  std::fflush(stdout);
}

class SpeakingWitness final : public BuildWitness {
  bool wants_values() const override { return true; }
  void drew(std::size_t, std::string_view label, const Json& value) override {
    if (label != calls_key) say(concat(label, " = ", value.pretty()));  // A machine notes its own calls.
  }
  void diverged(const Divergence& divergence) override {
    say(concat("note: the replay diverged: ", divergence.why));
  }
};

// Says what came of `work`, and gives the exit status.
int conclude(const Property& property, const std::string& work) {
  const Incident& incident = status->incident;
  std::string cause(incident.message.view());
  switch (incident.kind) {
    case Incident::Kind::error: throw Error(cause);
    case Incident::Kind::discarded: throw Error(concat(work, " is rejected by ", describe_discard(incident)));
    case Incident::Kind::none: say(concat(property.name, " passed on ", work)); return 0;
    case Incident::Kind::skipped:
      say(concat(property.name, " was skipped: ", describe_skip(incident)));
      return exit_skipped;
    case Incident::Kind::check: cause = concat(incident.file.view(), ':', incident.line, ": ", cause); break;
    case Incident::Kind::leak: cause = "a leak"; break;
    case Incident::Kind::descriptors: break;
    default: cause = concat("uncaught ", incident.type.view(), ": ", cause);
  }
  say(concat(property.name, " FAILED on ", work, '\n', cause));
  return 1;
}

Verdict execute_value(Subject& subject, const Json& input, const std::string& path) {
  building.start(Filling::stored);
  StoredInput stored;
  try {
    stored = read_arguments(subject.arguments(), input, {});
  } catch (const Error& misfit) {
    throw Error(concat(path, ": ", misfit.what()));
  }
  for (const std::string& notice : stored.reading.notices) say(concat("note: ", notice));
  for (const std::string& change : stored.reading.changes) say(concat("note: ", change));
  reset_streams(stored.sources);
  return subject.execute(stored.tree);
}

}  // namespace

int replay_directly(const Property& property, const std::string& path, const std::string& working_directory) {
  const Example example = read_example(path);
  if (!example.input) throw Error(concat(path, " has only a trace; --replay needs an input"));
  if (!working_directory.empty() && chdir(working_directory.c_str()) != 0)
    throw Error(concat("cannot enter the working directory ", working_directory));
  hear_forked_children();
  try {
    forgiving_leaks(run_setups);
  } catch (...) {
    if (status->incident.kind == Incident::Kind::none) throw;
  }
  if (status->incident.kind != Incident::Kind::none) return conclude(property, "set-up");
  Subject subject(property, nullptr, 0);
  SpeakingWitness witness;
  const Override<BuildWitness*> witnessed(building.witness, &witness);
  on_note = [](std::string_view expression, std::string_view value) {
    say(concat(expression, expression.empty() ? "" : " = ", value));
  };
  const std::vector<Json> inputs = inputs_in_order(*example.input);
  for (const Json& input : inputs) {
    if (inputs.size() > 1) say(concat("running ", input.compact()));
    const Verdict verdict = execute_value(subject, input, path);
    if (verdict != Verdict::passed && verdict != Verdict::discarded) break;
  }
  const int exit_status = conclude(property, path);
  const Verdict ending = subject.guard(nothing, run_teardowns);
  return ending == Verdict::failed ? conclude(property, "teardown") : exit_status;
}

}  // namespace coppice::detail
