#include "session/test_binary.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "session/process.hpp"
#include "session/test_environment.hpp"

namespace coppice::detail {
namespace {

constexpr Seconds listing_timeout{60};

}  // namespace

std::string Settings::get(std::string_view key, std::string_view fallback) const {
  const std::vector<std::string> values = all(key);
  return values.empty() || values[0].empty() ? std::string(fallback) : values[0];
}

std::vector<std::string> Settings::all(std::string_view key) const {
  const Json* value = values_.find(key);
  if (value == nullptr) return {};
  return value->is_array() ? value->texts() : std::vector{value->text()};
}

Settings Settings::overridden_by(const Json& own) const {
  Settings merged = *this;
  for (const auto& [key, value] : own.members()) merged.values_.set(key, value);
  const auto duration = [&](const char* key) { return parse_duration(merged.get(key), key); };
  if (!merged.get("min_budget").empty() && !merged.get("max_budget").empty() &&
      duration("min_budget") > duration("max_budget")) {
    if (own.find("min_budget") == nullptr) merged.values_.set("min_budget", "");
    if (own.find("max_budget") == nullptr) merged.values_.set("max_budget", "");
  }
  return merged;
}

TestBinary TestBinary::load(const std::string& path, const std::vector<std::string>& environment) {
  const std::unique_ptr<char, decltype(&std::free)> resolved(realpath(path.c_str(), nullptr), &std::free);
  if (resolved == nullptr)
    throw Error(concat("there is no test binary ", path, "; build it first, or check the path"));
  TestEnvironment own = read_test_environment(resolved.get());
  own.variables.insert(own.variables.end(), environment.begin(), environment.end());
  // A binary from another machine can still be listed.
  if (access(own.directory.c_str(), X_OK) != 0) own.directory.clear();
  Process process({{resolved.get(), "--list"}, own.variables, own.directory});
  const Clock::time_point deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(listing_timeout);
  const auto find_listing = [&]() -> std::optional<std::string> {
    const std::string& output = process.output();
    const std::size_t start = output.rfind(listing_marker);
    const std::size_t end = output.find('\n', start);
    if (end == std::string::npos) return std::nullopt;
    return output.substr(start + listing_marker.size(), end - start - listing_marker.size());
  };
  while (!find_listing() && !process.ended() && Clock::now() < deadline) {
    pollfd readable{process.output_file(), POLLIN, 0};
    poll(&readable, 1, process.output_file() < 0 ? 1 : 50);
  }
  if (const std::optional<std::string> listing = find_listing())
    return from_listing(resolved.get(), Json::parse(*listing));
  throw Error(concat(path, " did not list its properties (", describe_wait_status(process.kill()),
                     "); is it a target of add_property_test? It printed:\n",
                     indent(printable(process.output().substr(0, 4096)), "  ")));
}

TestBinary TestBinary::from_listing(const std::string& path, const Json& listing) {
  if (const std::int64_t version = listing.at("protocol").as_int(); version != protocol_version) {
    throw Error(
        concat(path, " speaks protocol ", version, " and this runner speaks ", protocol_version,
               "; rebuild the test with this release of Coppice, or use the runner that it was built with"));
  }
  TestBinary binary{path,
                    Settings(listing.at("settings")),
                    {},
                    listing.at("keyframes").texts(),
                    listing.at("instrumented").as_bool(),
                    listing.at("sanitizers").texts(),
                    listing.at("coverage_support"),
                    read_test_environment(path).variables,
                    listing.at("has_suppressions").as_bool()};
  for (const Json& property : listing.at("properties").items()) {
    const Json* arguments = property.find("worker_arguments");
    binary.properties.push_back({property.at("name").text(), property.at("file").text(),
                                 static_cast<int>(property.at("line").as_int()),
                                 arguments != nullptr ? arguments->texts() : std::vector<std::string>(),
                                 property.at("settings")});
  }
  return binary;
}

TestBinary TestBinary::configured_for(std::string_view property) const {
  TestBinary configured = *this;
  const auto found = std::ranges::find(properties, property, &PropertyInfo::name);
  if (found != properties.end() && found->has_own_settings())
    configured.settings = settings.overridden_by(found->own_settings);
  return configured;
}

bool PropertyInfo::is_written_beside(std::string_view text) const {
  return access(file.c_str(), R_OK) == 0 && read_file(file, SIZE_MAX).find(text) != std::string::npos;
}

Build TestBinary::build() const {
  const std::string compiler = settings.get("compiler");
  std::vector<std::string> words{settings.get("config", "default"), compiler.substr(0, compiler.find(' '))};
  words.insert(words.end(), sanitizers.begin(), sanitizers.end());
  return {join(words, " "), short_id(content_hash(path + compiler))};
}

bool TestBinary::has_property(std::string_view name) const {
  return std::ranges::count(properties, name, &PropertyInfo::name) > 0;
}

std::string TestBinary::target() const {
  return settings.get("target", std::string_view(path).substr(path.rfind('/') + 1));
}

std::string TestBinary::variable(const std::string& name) const {
  for (const std::string& entry : environment) {
    if (entry == name) return {};
    if (entry.starts_with(name + '=')) return entry.substr(name.size() + 1);
  }
  const char* inherited = std::getenv(name.c_str());
  return inherited != nullptr ? inherited : "";
}

const PropertyInfo& TestBinary::property(std::string_view name) const {
  std::vector<std::string> names;
  for (const PropertyInfo& property : properties) {
    if (property.name == name) return property;
    names.push_back(property.name);
  }
  const std::vector<std::string> nearest = nearest_names(name, names);
  throw Error(concat(target(), " has no property \"", printable(name), "\"; ",
                     nearest.empty() ? concat("it has ", names.empty() ? "none" : join(names, ", "))
                                     : concat("did you mean ", join(nearest, " or "), "?")));
}

}  // namespace coppice::detail
