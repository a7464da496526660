// How a command describes itself. Only parser.cpp sees CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "base/exit_status.hpp"

namespace coppice::detail {

struct Parameter {
  enum class Count : std::uint8_t { optional, required, any, at_least_one };

  std::string name;   // "--seed", or a word without dashes for a positional one.
  std::string value;  // What the help calls a flag's value. Empty for a switch or a positional one.
  std::string help;
  Count count = Count::optional;
};

// What was typed, by the parameter's name.
class Arguments {
 public:
  void add(const std::string& name, std::vector<std::string> words) { words_[name] = std::move(words); }

  bool has(const std::string& name) const { return words_.contains(name); }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? words_.at(name) : std::vector<std::string>();
  }
  std::optional<std::string> get(const std::string& name) const {
    return has(name) ? std::optional(words_.at(name).back()) : std::nullopt;
  }

 private:
  std::map<std::string, std::vector<std::string>> words_;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;  // Besides --db and -C, which every command takes.
  int (*run)(const Arguments&);       // Returns the exit status, or throws Error.
};

// Runs the command that the arguments name, or prints help. Throws Error for a usage error.
int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace coppice::detail
