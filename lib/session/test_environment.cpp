#include "session/test_environment.hpp"

#include <link.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

// CoppiceSettings.cmake writes the section, and has CTest set the variable to the target's name.
constexpr const char* environment_section = ".coppice.environment";
constexpr const char* applied_variable = "COPPICE_ENVIRONMENT_OF";

using Variables = std::map<std::string, std::optional<std::string>>;

// At the start of the section's content, or failed. The engine links no libelf.
std::ifstream open_environment_section(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read_at = [&](std::uint64_t offset, auto& value) {
    file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(&value), sizeof value);
  };
  ElfW(Ehdr) header{};
  ElfW(Shdr) names{};
  read_at(0, header);
  read_at(header.e_shoff + header.e_shstrndx * sizeof names, names);
  for (std::size_t i = 0; i < header.e_shnum && file && std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
       ++i) {
    ElfW(Shdr) section{};
    read_at(header.e_shoff + i * sizeof section, section);
    std::string name;
    std::getline(file.seekg(static_cast<std::streamoff>(names.sh_offset + section.sh_name)), name, '\0');
    if (name != environment_section) continue;
    file.seekg(static_cast<std::streamoff>(section.sh_offset));
    return file;
  }
  file.setstate(std::ios::failbit);
  return file;
}

// Each item of a CMake list of NAME=text.
std::vector<std::pair<std::string, std::string>> assignments_in(std::string_view list) {
  std::vector<std::string> items{""};
  for (const char letter : list) {
    if (letter != ';') {
      items.back() += letter;
    } else if (items.back().ends_with('\\')) {
      items.back().back() = letter;
    } else {
      items.emplace_back();
    }
  }
  std::vector<std::pair<std::string, std::string>> assignments;
  for (const std::string& item : items) {
    if (const std::size_t equals = item.find('='); equals != std::string::npos)
      assignments.emplace_back(item.substr(0, equals), item.substr(equals + 1));
  }
  return assignments;
}

std::optional<std::string> value_among(const Variables& variables, const std::string& name) {
  if (variables.contains(name)) return variables.at(name);
  const char* inherited = std::getenv(name.c_str());
  return inherited != nullptr ? std::optional<std::string>(inherited) : std::nullopt;
}

// One entry of CTest's ENVIRONMENT_MODIFICATION.
std::optional<std::string> modified(const std::string& name, const std::string& modification,
                                    const Variables& now, const Variables& unmodified) {
  const std::size_t colon = modification.find(':');
  const std::string operation = colon == std::string::npos ? "" : modification.substr(0, colon);
  const std::string operand = modification.substr(colon + 1);
  if (operation == "reset") return value_among(unmodified, name);
  if (operation == "unset") return std::nullopt;
  if (operation == "set") return operand;
  const std::string old = value_among(now, name).value_or("");
  for (const auto& [kind, separator] : {std::pair{"string", ""}, {"path_list", ":"}, {"cmake_list", ";"}}) {
    if (operation == concat(kind, "_append")) return concat(old, old.empty() ? "" : separator, operand);
    if (operation == concat(kind, "_prepend")) return concat(operand, old.empty() ? "" : separator, old);
  }
  throw Error(concat("ENVIRONMENT_MODIFICATION cannot be \"", excerpt(concat(name, '=', modification)),
                     "\"; write NAME=operation:value, as CTest's manual describes"));
}

}  // namespace

TestEnvironment read_test_environment(const std::string& binary) {
  std::ifstream section = open_environment_section(binary);
  std::array<std::string, 3> fields;
  for (std::string& field : fields) std::getline(section, field, '\0');
  const auto& [directory, assignments, modifications] = fields;

  Variables assigned;
  for (const auto& [name, value] : assignments_in(assignments)) assigned[name] = value;
  TestEnvironment environment{{}, directory};
  if (value_among(assigned, applied_variable) == value_among({}, applied_variable)) return environment;
  Variables variables = assigned;
  for (const auto& [name, modification] : assignments_in(modifications))
    variables[name] = modified(name, modification, variables, assigned);
  for (const auto& [name, value] : variables)
    environment.variables.push_back(value ? concat(name, '=', *value) : name);
  return environment;
}

void adopt_variables(const std::vector<std::string>& variables) {
  for (const std::string& variable : variables) {
    const std::size_t equals = variable.find('=');
    if (equals == std::string::npos) {
      unsetenv(variable.c_str());
    } else {
      setenv(variable.substr(0, equals).c_str(), variable.c_str() + equals + 1, 1);
    }
  }
}

}  // namespace coppice::detail
