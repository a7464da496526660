// What toml++ parses, it prints as TOML that parses again, and as JSON.
#include <sstream>

#include "../harness.hpp"

#define TOML_EXCEPTIONS 0
#define TOML_HEADER_ONLY 1
#include <toml++/toml.h>

void exercise(std::string_view data) {
  const toml::parse_result parsed = toml::parse(data);
  if (!parsed) return;
  std::ostringstream text;
  text << parsed.table();
  const toml::parse_result again = toml::parse(text.str());
  assert(again && again.table().size() == parsed.table().size());
  text << toml::json_formatter(parsed.table());
}
