// Hands the table of commands to CLI11.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/cli/completion.hpp"
#include "runner/system/command.hpp"

namespace coppice::detail {
namespace {

struct HelpEntry {
  std::string_view command;
  const char* heading;
};

// The help lists commands in the order in which people come to need them. Any that is not here comes last.
constexpr HelpEntry help_order[] = {
    {"run", "Searching"},     {"fuzz", "Searching"},      {"sample", "Searching"},   {"list", "Failures"},
    {"show", "Failures"},     {"replay", "Failures"},     {"promote", "Failures"},   {"forget", "Failures"},
    {"status", "Reports"},    {"report", "Reports"},      {"doctor", "Reports"},     {"pull", "The database"},
    {"push", "The database"}, {"export", "The database"}, {"merge", "The database"}, {"gc", "The database"},
};

const HelpEntry* help_entry_of(const Command& command) {
  return std::ranges::find(help_order, command.name, &HelpEntry::command);
}

std::vector<Parameter> common_parameters() {
  return {{"--db", "PATH|none", "The database (COPPICE_DB)"},
          {"-C", "DIR", "Work as if started in this directory"}};
}

std::vector<Command> as_offered(std::vector<Command> commands) {
  std::ranges::sort(commands, {}, help_entry_of);
  for (Command& command : commands) {
    for (Parameter& parameter : common_parameters()) command.parameters.push_back(std::move(parameter));
  }
  return commands;
}

void declare(CLI::App& app, const Parameter& parameter) {
  using Count = Parameter::Count;
  const bool positional = !parameter.name.starts_with('-');
  if (!positional && parameter.value.empty()) {
    app.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
    return;
  }
  CLI::Option* option = app.add_option(parameter.name)->description(parameter.help);
  if (!positional) option->type_name(parameter.value)->take_all();
  if (parameter.count == Count::required || parameter.count == Count::at_least_one) option->required();
  if (positional && (parameter.count == Count::any || parameter.count == Count::at_least_one)) {
    option->expected(1, -1)->allow_extra_args();
  }
}

[[noreturn]] void refuse_usage(const CLI::App& app, const std::vector<Command>& commands,
                               const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::vector<std::string> unknown = app.remaining(true);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (chosen.empty()) {
      names.push_back(command.name);
    } else if (chosen.front()->get_name() == command.name) {
      for (const Parameter& parameter : command.parameters) {
        if (parameter.name.starts_with("--")) names.push_back(parameter.name);
      }
    }
  }
  std::string cause = printable(error.what());
  if (!unknown.empty()) {
    const std::vector<std::string> nearest = nearest_names(unknown.front(), names);
    cause = concat("unexpected \"", excerpt(unknown.front()), '"',
                   nearest.empty() ? "" : concat(" (did you mean ", nearest.front(), "?)"));
  }
  throw Error(
      concat(cause, "; see `coppice ", chosen.empty() ? "" : chosen.front()->get_name() + ' ', "--help`"));
}

int run_parsed(const Command& command, const CLI::App& parsed) {
  Arguments arguments;
  for (const Parameter& parameter : command.parameters) {
    const CLI::Option* option = parsed.get_option(parameter.name);
    // A common flag may stand before the command.
    if (option->count() == 0) option = parsed.get_parent()->get_option_no_throw(parameter.name);
    if (option != nullptr && option->count() > 0) arguments.add(parameter.name, option->results());
  }
  if (const auto directory = arguments.get("-C"); directory && chdir(directory->c_str()) != 0) {
    throw Error(concat("-C: cannot enter ", printable(*directory), ": ", std::strerror(errno)));
  }
  return command.run(arguments);
}

int parse_and_run(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app("Runs property tests, and keeps what they find.", "coppice");
  app.set_version_flag("--version", "coppice " COPPICE_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  for (const Parameter& parameter : common_parameters()) declare(app, parameter);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const Command& command : commands) {
    const HelpEntry* entry = help_entry_of(command);
    CLI::App* declared = app.add_subcommand(command.name, command.summary);
    declared->group(entry == std::end(help_order) ? "Others" : entry->heading);
    for (const Parameter& parameter : command.parameters) declare(*declared, parameter);
  }
  app.footer(
      "Exit status: 0 passed, 1 a property failed, 2 could not run, 3 a required trace was not reached.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_usage(app, commands, error);
  }
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return run_parsed(command, *app.get_subcommand(command.name));
  }
  std::cerr << app.help();
  return exit_error;
}

}  // namespace

int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv) {
  if (argc < 2 || argv[1] != std::string_view("__complete"))
    return parse_and_run(as_offered(commands), argc, argv);
  for (const std::string& word : completions(as_offered(commands), {argv + 2, argv + argc}))
    std::cout << word << '\n';
  return exit_passed;
}

}  // namespace coppice::detail
