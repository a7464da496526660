// What a test binary says of itself when asked with --list.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/revision.hpp"

namespace coppice::detail {

// Changes whenever a supervisor and a worker of different releases would misunderstand each other.
constexpr int protocol_version = 3;
constexpr std::string_view listing_marker = "coppice-list: ";

// As add_property_test recorded them.
class Settings {
 public:
  Settings() = default;
  explicit Settings(Json values) : values_(std::move(values)) {}

  std::string get(std::string_view key, std::string_view fallback = {}) const;  // Empty counts as absent.
  std::vector<std::string> all(std::string_view key) const;                     // Of a key that repeats.
  bool flag(std::string_view key) const { return get(key) == "1"; }

  Settings overridden_by(const Json& own) const;

 private:
  Json values_;  // Each key has a string, or an array of them if it repeats.
};

struct PropertyInfo {
  std::string name;
  std::string file;
  int line = 0;
  std::vector<std::string> worker_arguments;  // What the binary needs to get to this property.
  Json own_settings = Json::object();         // From COPPICE_SETTINGS.

  bool has_own_settings() const { return !own_settings.members().empty(); }

  bool is_written_beside(std::string_view text) const;  // In its file, if that is at hand.
};

struct TestBinary {
  std::string path;  // Absolute.
  Settings settings;
  std::vector<PropertyInfo> properties;
  std::vector<std::string> keyframes;
  bool instrumented = false;               // Whether any of its code has compiler coverage.
  std::vector<std::string> sanitizers{};   // As their reports name them.
  Json coverage_support{};                 // Null unless `load` is given coverage_question.
  std::vector<std::string> environment{};  // The test's own, as TestEnvironment::variables has it.
  bool has_suppressions = false;           // Compiled in, for a sanitizer.

  // Both throw Error, also for another protocol version.
  static TestBinary load(const std::string& path, const std::vector<std::string>& environment = {});
  static TestBinary from_listing(const std::string& path, const Json& listing);

  // The same binary, with the settings that hold for this property.
  TestBinary configured_for(std::string_view property) const;

  std::string target() const;
  Build build() const;
  bool has_property(std::string_view name) const;
  std::string variable(const std::string& name) const;        // As the test sees it. Empty if it is not set.
  const PropertyInfo& property(std::string_view name) const;  // Throws Error with the nearest names.
};

}  // namespace coppice::detail
