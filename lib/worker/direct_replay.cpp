#include "worker/direct_replay.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/error.hpp"
#include "base/example.hpp"
#include "base/text.hpp"
#include "value/arguments.hpp"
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
  void used_shape(std::uint64_t) override {}
  bool wants_values() const override { return true; }
  void drew(std::size_t, std::string_view label, Json value) override {
    if (label != calls_key) say(concat(label, " = ", value.pretty()));  // A machine notes its own calls.
  }
  void stepped(std::size_t) override {}
  void diverged(std::string_view why) override { say(concat("note: the replay diverged: ", why)); }
  void lost_tree() override {}
};

}  // namespace

int replay_directly(const Property& property, const std::string& path, const std::string& working_directory) {
  const Example example = read_example(path);
  if (!example.input) throw Error(concat(path, " has only a trace; --replay needs an input"));
  if (!working_directory.empty() && chdir(working_directory.c_str()) != 0)
    throw Error(concat("cannot enter the working directory ", working_directory));
  forgiving_leaks(run_setups);
  Subject subject(property, nullptr, 0);
  SpeakingWitness witness;
  building.start(Filling::stored);
  const Override<BuildWitness*> witnessed(building.witness, &witness);
  StoredInput stored;
  try {
    stored = read_arguments(subject.arguments(), *example.input, {});
  } catch (const Error& misfit) {
    throw Error(concat(path, ": ", misfit.what()));
  }
  for (const std::string& notice : stored.reading.notices) say(concat("note: ", notice));
  reset_streams(stored.sources);
  on_note = [](std::string_view expression, std::string_view value) {
    say(concat(expression, expression.empty() ? "" : " = ", value));
  };

  const Verdict verdict = subject.execute(stored.tree);
  const Incident& incident = status->incident;
  if (incident.kind == Incident::Kind::error) throw Error(std::string(incident.message.view()));
  if (verdict == Verdict::discarded)
    throw Error(concat(path, " is rejected by ", describe_discard(incident)));
  if (verdict == Verdict::passed) {
    say(concat(property.name, " passed on ", path));
    return 0;
  }
  const std::string place = incident.kind == Incident::Kind::check
                                ? concat(incident.file.view(), ':', incident.line)
                                : concat("uncaught ", incident.type.view());
  say(concat(
      property.name, " FAILED on ", path, '\n',
      incident.kind == Incident::Kind::leak ? "a leak" : concat(place, ": ", incident.message.view())));
  return 1;
}

}  // namespace coppice::detail
