// coppice promote: turns failures into checked-in examples. It needs no database and no build.
#include "base/error.hpp"
#include "base/text.hpp"
#include "corpus/promotion.hpp"
#include "runner/harness/inputs.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"
#include "value/storage_rules.hpp"

namespace coppice::detail {
namespace {

void add_what_is_stored(Workspace& workspace, const Failure& failure, Example& example) {
  if (example.kind.empty()) example.kind = failure.kind;
  const std::optional<StoredTrace> trace = workspace.store().traces().of_failure(failure);
  if (trace && trace->confirmed && example.trace.empty()) example.trace = trace->frames;
}

// A log has no trace, but this clone's database may know the same failure.
std::vector<Example> examples_from_file(Workspace& workspace, const std::string& path,
                                        const Arguments& arguments) {
  std::vector<Example> examples = read_examples(path, arguments);
  try {
    if (!workspace.has_database()) return examples;
    for (Example& example : examples) {
      for (const Failure& failure : workspace.store().failures().of({example.target, example.property})) {
        if (example.input == failure.input) add_what_is_stored(workspace, failure, example);
      }
    }
  } catch (const Error& error) {
    print_warning(concat(error.what(), ". No trace is added."));
  }
  return examples;
}

Example example_to_promote(Workspace& workspace, const Failure& failure) {
  Example example;
  example.target = failure.key.target;
  example.property = failure.key.property;
  example.note = failure.headline();
  example.input = failure.input;
  add_what_is_stored(workspace, failure, example);
  return example;
}

std::vector<Example> examples_to_promote(Workspace& workspace, const Arguments& arguments) {
  const std::optional<std::string> word = arguments.get("what");
  if (word.has_value() == arguments.has("--all")) {
    throw Error(
        "promote takes one of an ID, a file, - for standard input, or --all; `coppice list` shows the IDs");
  }
  if (word && names_a_file(*word)) return examples_from_file(workspace, *word, arguments);
  if (word) return {example_to_promote(workspace, workspace.failure(*word))};
  std::vector<Example> examples;
  for (const Failure& failure : workspace.store().failures().all()) {
    // A stale one would be an example that does not load.
    if (workspace.history_of(failure).state == FailureState::stale) continue;
    examples.push_back(example_to_promote(workspace, failure));
  }
  return examples;
}

std::string describe_promotion(const Promotion& promotion) {
  constexpr const char* effects[] = {"Wrote ", "Updated ", "Already promoted as "};
  return effects[static_cast<std::size_t>(promotion.effect)] + printable(promotion.path);
}

int promote_failures(const Arguments& arguments) {
  const std::optional<std::string> known = arguments.get("--known");
  const std::optional<std::string> name = arguments.get("--name");
  const std::optional<std::string> root = arguments.get("--examples");
  if (known && trimmed(*known).empty())
    throw Error("--known: the reason is empty; say why this bug is accepted");
  if (name == "") throw Error("--name: the name is empty; give one, or leave the flag out");
  if (root == "") throw Error("--examples: the path is empty; name a folder, or leave the flag out");

  Workspace workspace(arguments);
  std::vector<Example> examples = examples_to_promote(workspace, arguments);
  if (examples.empty()) print_line("There is no failure to promote.");
  if (name && examples.size() > 1) {
    throw Error(concat("--name can name only one example, and here are ", examples.size(), "; leave it out"));
  }
  int status = exit_passed;
  for (Example& example : examples) {
    if (known) example.known = known;
    try {
      const std::string folder = root ? *root : workspace.examples_root_of(example.target);
      print_line(describe_promotion(promote_example(folder, example, name.value_or(""))));
      if (example.input && has_unprinted_part(*example.input)) {
        print_warning(
            "it holds a value that is stored only as what its generator was given, so an edit to the "
            "generator would "
            "change it unseen; give that type a COPPICE_DERIVE or an operator<<, and promote the failure "
            "again");
      }
    } catch (const Error& error) {
      print_error(error.what());
      status = exit_error;
    }
  }
  return status;
}

}  // namespace

Command promote_command() {
  return {"promote",
          "Turn a failure into an example to check in",
          {{"what", "", "A failure's ID, a log, an example or a crash file, or - for standard input"},
           {"--all", "", "Every stored failure that is not stale"},
           {"--name", "NAME", "The file's name; the ID unless given"},
           {"--known", "REASON", "Accept the bug for now: it is reported, but passes"},
           {"--binary", "PATH", "The libFuzzer harness of a raw crash file, where it cannot be told"},
           {"--examples", "DIR", "The root of the examples, where it cannot be found"}},
          promote_failures};
}

}  // namespace coppice::detail
