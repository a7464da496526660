// Hands the table of commands to CLI11.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/cli/command.hpp"

namespace coppice::detail {
namespace {

std::vector<Parameter> parameters_of(const Command& command) {
  std::vector<Parameter> parameters = command.parameters;
  parameters.push_back({"--db", "PATH|none", "The database (COPPICE_DB)"});
  parameters.push_back({"-C", "DIR", "Work as if started in this directory"});
  return parameters;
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
      for (const Parameter& parameter : parameters_of(command)) {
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
  for (const Parameter& parameter : parameters_of(command)) {
    const CLI::Option* option = parsed.get_option(parameter.name);
    if (option->count() > 0) arguments.add(parameter.name, option->results());
  }
  if (const auto directory = arguments.get("-C"); directory && chdir(directory->c_str()) != 0) {
    throw Error(concat("-C: cannot enter ", printable(*directory), ": ", std::strerror(errno)));
  }
  return command.run(arguments);
}

}  // namespace

int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app("Runs property tests, and keeps what they find.", "coppice");
  app.set_version_flag("--version", "coppice " COPPICE_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const Command& command : commands) {
    CLI::App* declared = app.add_subcommand(command.name, command.summary)->group("Commands");
    for (const Parameter& parameter : parameters_of(command)) declare(*declared, parameter);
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

}  // namespace coppice::detail
