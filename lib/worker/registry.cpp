#include "worker/registry.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/callbacks.hpp"
#include "coverage/signals.hpp"
#include "session/test_binary.hpp"
#include "value/spec.hpp"
#include "worker/coverage_sources.hpp"
#include "worker/linked_sanitizers.hpp"
#include "worker/own_settings.hpp"

// add_property_test generates this: key, value, ..., nullptr.
extern "C" [[gnu::weak]] const char* const coppice_settings[];

namespace coppice::detail {
namespace {

constinit const Property* last_property = nullptr;

template <class T>
std::vector<const T*> in_order(const T* last) {
  std::vector<const T*> all;
  for (; last != nullptr; last = last->next) all.push_back(last);
  std::ranges::reverse(all);
  return all;
}

Json settings_json() {
  std::map<std::string, std::vector<std::string>> values;
  for (const char* const* entry = coppice_settings; entry != nullptr && *entry != nullptr; entry += 2) {
    values[entry[0]].emplace_back(entry[1]);
  }
  Json json = Json::object();
  for (const auto& [key, all] : values) json.set(key, all.size() == 1 ? Json(all[0]) : Json::array_of(all));
  return json;
}

}  // namespace

Property::Property(const char* name, Site site, Generators (*make_generators)(Spec&),
                   void (*execute)(Generators, const Node*))
    : name(name),
      site(site),
      make_generators(make_generators),
      execute(execute),
      next(std::exchange(last_property, this)) {}

const char* typed_property_name(const char* name, const char* types, std::size_t index) {
  std::vector<std::string> spellings{""};
  int depth = 0;
  const std::string_view list = types;
  for (const char letter : list.substr(1, list.size() - 2)) {
    depth += letter == '<' || letter == '(' || letter == '{' ? 1 : 0;
    depth -= letter == '>' || letter == ')' || letter == '}' ? 1 : 0;
    if (letter == ',' && depth == 0) {
      spellings.emplace_back();
    } else {
      spellings.back() += letter == '/' ? '_' : letter;  // The name is also a folder's.
    }
  }
  static auto* const names = new std::list<std::string>;
  // A comparison among a template's arguments would upset the count.
  const std::string type = depth == 0 ? std::string(trimmed(spellings.at(index))) : std::to_string(index);
  return names->emplace_back(concat(name, '.', type)).c_str();
}

Json listing() {
  Json properties = Json::array();
  std::map<std::string_view, Site> seen;
  std::vector<std::string> names;
  for (const Property* property : in_order(last_property)) {
    if (const auto [earlier, is_new] = seen.emplace(property->name, property->site); !is_new) {
      throw Error(concat("two properties are named ", property->name, ", at ", to_string(earlier->second),
                         " and ", to_string(property->site),
                         "; rename one, since a property's name has no namespace"));
    }
    properties.push(Json::object({{"name", property->name},
                                  {"file", property->site.file},
                                  {"line", property->site.line},
                                  {"settings", own_settings_of(property->name)}}));
    names.emplace_back(property->name);
  }
  require_owners_among(names);
  return Json::object({{"protocol", protocol_version},
                       {"properties", properties},
                       {"keyframes", Json::array_of(declared_keyframes())},
                       {"instrumented", has_compiler_coverage()},
                       {"sanitizers", Json::array_of(linked_sanitizers())},
                       {"has_suppressions", has_own_suppressions()},
                       {"coverage_support", coverage_support()},
                       {"settings", settings_json()}});
}

const Property& property_named(std::string_view name) {
  for (const Property* property = last_property; property != nullptr; property = property->next) {
    if (name == property->name) return *property;
  }
  throw Error(concat("this binary has no property ", name, "; it may have been rebuilt during the run"));
}

}  // namespace coppice::detail
