#include "worker/own_settings.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "coppice/detail/registration.hpp"

namespace coppice::detail {
namespace {

constinit const OwnSettings* last_settings = nullptr;

// The settings of `sorts` are also those of `sorts.int`.
std::string_view declared_name(std::string_view property) { return property.substr(0, property.find('.')); }

std::string origin_of(const OwnSettings& settings) {
  return concat("COPPICE_SETTINGS at ", settings.site.file, ':', settings.site.line);
}

void add_values(Json& json, const OwnSettings& settings) {
  SettingValues values;
  settings.assign(values);
  for (const auto& [key, text] : {std::pair<std::string, const char*>{"budget", values.budget},
                                  {"min_budget", values.min_budget},
                                  {"max_budget", values.max_budget},
                                  {"input_timeout", values.input_timeout},
                                  {"memory_limit", values.memory_limit}}) {
    if (text == nullptr) continue;
    const std::string origin = concat('.', key, " of ", origin_of(settings));
    if (key == "memory_limit") {
      parse_size(text, origin);
    } else if (key != "budget" || std::string_view(text) != "auto") {
      parse_duration(text, origin);
    }
    json.set(key, text);
  }
  if (values.jobs != 0) json.set("jobs", std::to_string(values.jobs));
}

}  // namespace

OwnSettings::OwnSettings(const char* property, Site site, void (*assign)(SettingValues&))
    : property(property), site(site), assign(assign), next(std::exchange(last_settings, this)) {}

Json own_settings_of(std::string_view property) {
  Json json = Json::object();
  for (const OwnSettings* settings = last_settings; settings != nullptr; settings = settings->next) {
    if (declared_name(property) == settings->property) add_values(json, *settings);
  }
  return json;
}

void require_owners_among(const std::vector<std::string>& properties) {
  std::vector<std::string> names;
  for (const std::string& property : properties) names.emplace_back(declared_name(property));
  for (const OwnSettings* settings = last_settings; settings != nullptr; settings = settings->next) {
    if (std::ranges::count(names, settings->property) > 0) continue;
    const std::vector<std::string> nearest = nearest_names(settings->property, names);
    throw Error(concat(origin_of(*settings), " is for ", settings->property,
                       ", which is no property of this test; ",
                       nearest.empty() ? "remove it" : concat("did you mean ", nearest[0], '?')));
  }
}

}  // namespace coppice::detail
