// coppice replay: runs stored failures, examples or the failures in a log again, with no search.
#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/binary/symbols.hpp"
#include "runner/execute/stored_failure.hpp"
#include "runner/harness/inputs.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/workspace.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"
#include "session/test_environment.hpp"

namespace coppice::detail {
namespace {

// `git bisect run` skips a commit at 125, stops at 128, and takes anything else but 0 for a bad commit.
constexpr int bisect_skip = 125;
constexpr int bisect_stop = 128;

struct ReplayRequest {
  std::string title;  // Printable.
  PropertyKey key;
  Json input;
  std::optional<Failure> stored{};

  bool is_of_kind(std::string_view kind) const { return stored && stored->kind == kind; }
};

ReplayRequest request_for(const Failure& failure) {
  return {"failure " + short_id(failure.hash), failure.key, failure.input, failure};
}

class Replayer {
 public:
  explicit Replayer(const Arguments& arguments) : arguments_(arguments), workspace_(arguments) {}

  int replay_all() {
    const std::vector<ReplayRequest> requests = gather();
    if (arguments_.has("--debug")) debug(requests);
    if (requests.empty()) print_line("No stored failure is open, so there is nothing to replay.");
    int status = exit_passed;
    for (const ReplayRequest& request : requests) {
      const TargetLocation location = locate(request);
      try {
        if (arguments_.has("--bisect")) rebuild(location);
        if (fails(request, TestBinary::load(location.binary))) status = std::max<int>(status, exit_failed);
      } catch (const Error& error) {
        print_error(error.what());
        status = arguments_.has("--bisect") ? bisect_skip : int{exit_error};
      }
    }
    return status;
  }

 private:
  std::vector<ReplayRequest> gather() {
    const std::optional<std::string> word = arguments_.get("what");
    if (word)
      return names_a_file(*word) ? requests_in(*word) : std::vector{request_for(workspace_.failure(*word))};
    if (arguments_.has("--bisect"))
      throw Error("--bisect needs an ID or a file; `coppice list` shows the IDs");
    std::vector<ReplayRequest> requests;
    for (const Failure& failure : workspace_.store().failures().all()) {
      if (is_unresolved(workspace_.history_of(failure).state)) requests.push_back(request_for(failure));
    }
    return requests;
  }

  std::vector<ReplayRequest> requests_in(const std::string& word) const {
    const std::vector<Example> examples = read_examples(word, arguments_);
    std::vector<ReplayRequest> requests;
    for (const Example& example : examples) {
      if (!example.input) {
        throw Error(concat(printable(word), " has a trace but no input; `coppice run` searches for a trace"));
      }
      const PropertyKey key{example.target, arguments_.get("--property").value_or(example.property)};
      const std::string id = short_id(failure_hash(key.target, key.property, *example.input));
      requests.push_back({word.ends_with(".json") ? printable(word) : "failure " + id, key, *example.input});
    }
    return requests;
  }

  TargetLocation locate(const ReplayRequest& request) {
    if (const std::optional<std::string> binary = arguments_.get("--binary"))
      return target_location(TestBinary::load(*binary));
    return request.stored ? workspace_.location_of(*request.stored)
                          : workspace_.location_of(request.key.target);
  }

  void rebuild(const TargetLocation& location) {
    if (!rebuilt_.insert(location.target).second) return;
    Settings settings;
    try {
      settings = TestBinary::load(location.binary).settings;
    } catch (const Error&) {
      // The last commit's build failed and left no binary to ask, so the defaults must do.
    }
    std::vector<std::string> words{settings.get("cmake", "cmake"), "--build", location.build_dir, "--target",
                                   location.target};
    if (const std::string config = settings.get("config"); !config.empty()) {
      words.insert(words.end(), {"--config", config});
    }
    if (program_succeeds(words)) return;
    rebuilt_.erase(location.target);
    throw Error(concat(printable(location.target), " does not build, so this commit cannot be judged"));
  }

  bool fails(const ReplayRequest& request, const TestBinary& binary) {
    const bool asked_for = arguments_.has("what");
    const std::string title = concat(full_name({binary.target(), request.key.property}), ": ", request.title);
    if (!binary.has_property(request.key.property) && !asked_for) {
      print_line(concat("STALE ", title, ": the property is gone"));
      return false;
    }
    Observer silent;
    Session session(binary, binary.property(request.key.property),
                    read_limits(arguments_, binary.configured_for(request.key.property)), silent, symbols_);
    const std::string tree = request.stored ? request.stored->tree : "";
    const StoredReplay first =
        replay_stored_input(session, request.input, tree, request.stored && request.stored->is_flaky());
    if (request.stored) record(*request.stored, first, binary);
    Replay replay = first;
    if (replay.verdict == Verdict::stale && asked_for) {
      replay = session.replay(request.input, Excluded::run, tree);
    }

    if (const Divergence* change = replay.changed_meaning()) replay.reason = change->why;
    if (replay.failure) {
      print_line(concat(coloured(Colour::red, "FAILED"), ' ', title, " (", replay.failure->kind, ')'));
      print_line(describe_failure(*replay.failure));
    } else if (replay.verdict == Verdict::passed && replay.changed_meaning() == nullptr) {
      print_line(concat(coloured(Colour::green, "PASSED"), ' ', title));
      for (const std::string& notice : replay.remarks()) print_line(indent(printable(notice), "  "));
    } else if (asked_for) {
      throw Error(concat(title, " cannot be replayed on this binary: ", printable(replay.reason)));
    } else {
      print_line(concat("STALE ", title, ": ", printable(replay.reason)));
    }
    return replay.failure.has_value();
  }

  void record(const Failure& stored, const StoredReplay& replay, const TestBinary& binary) {
    if (!binary.has_property(stored.key.property)) return;
    try {
      FailureTable failures = workspace_.store().failures();
      const Evidence evidence = weigh(stored, replay, replay.executions, failures.outcomes(stored), binary,
                                      workspace_.repository());
      if (!evidence.outcome)
        return print_warning(printable("a pass here is no sign of a fix: " + evidence.reason));
      if (arguments_.has("--binary")) return;  // It may have been built from anything.
      failures.record_outcome(stored.hash, *evidence.outcome, workspace_.revision(), binary.build());
    } catch (const Error& error) {
      print_warning(error.what());
    }
  }

  [[noreturn]] void debug(const std::vector<ReplayRequest>& requests) {
    if (requests.size() != 1 || arguments_.has("--bisect")) {
      throw Error("--debug takes exactly one failure, and no --bisect; `coppice list` shows the IDs");
    }
    const ReplayRequest& request = requests.front();
    const TestBinary binary = TestBinary::load(locate(request).binary);
    const std::string& property = binary.property(request.key.property).name;
    Example example;
    example.input = request.input;
    // It outlives this process, so that `run` can be typed again in gdb.
    const std::string file = concat(binary.path, ".replay.json");
    write_plain_file(file, example.to_json().pretty() + '\n');
    // A failed check unwinds, so gdb must stop before that. A crash stops it unasked.
    std::vector<std::string> words{"gdb", "-q", "-ex", "break coppice::detail::fail_check"};
    if (request.is_of_kind("exception")) words.insert(words.end(), {"-ex", "catch throw"});
    words.insert(words.end(),
                 {"-ex", "run", "--args", binary.path, "--property", property, "--replay", file});
    adopt_variables(binary.environment);
    become_program(words, binary.settings.get("working_directory"));
  }

  const Arguments& arguments_;
  Workspace workspace_;
  DebugSymbols symbols_;
  std::set<std::string> rebuilt_;
};

int replay_failures(const Arguments& arguments) {
  try {
    return Replayer(arguments).replay_all();
  } catch (const Error& error) {
    print_error(error.what());
    return arguments.has("--bisect") ? bisect_stop : int{exit_error};
  }
}

}  // namespace

Command replay_command() {
  std::vector<Parameter> parameters{
      {"what", "", "A failure's ID, an example, a log or a crash file, or -; else all open failures"},
      {"--debug", "", "Run it under gdb"},
      {"--bisect", "", "For `git bisect run`: build first, and exit 125 if it does not build or load"},
      {"--binary", "PATH", "The test binary, where it cannot be found"},
      {"--property", "NAME", "The property of a file that does not say"}};
  for (Parameter& limit : limit_parameters()) parameters.push_back(std::move(limit));
  return {"replay", "Run a failure or an example again", parameters, replay_failures};
}

}  // namespace coppice::detail
