// What a test binary says of itself when asked with --list.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace coppice::detail {

// Changes whenever a supervisor and a worker of different releases would misunderstand each other.
constexpr int protocol_version = 1;
constexpr std::string_view listing_marker = "coppice-list: ";

// As add_property_test recorded them.
class Settings {
 public:
  Settings() = default;
  explicit Settings(Json values) : values_(std::move(values)) {}

  std::string get(std::string_view key, std::string_view fallback = {}) const;  // Empty counts as absent.
  std::vector<std::string> all(std::string_view key) const;                     // Of a key that repeats.
  bool flag(std::string_view key) const { return get(key) == "1"; }

 private:
  Json values_;  // Each key has a string, or an array of them if it repeats.
};

struct PropertyInfo {
  std::string name;
  std::string file;
  int line = 0;
  std::vector<std::string> worker_arguments;  // What the binary needs to get to this property.
};

struct TestBinary {
  std::string path;  // Absolute.
  Settings settings;
  std::vector<PropertyInfo> properties;
  std::vector<std::string> keyframes;
  bool instrumented = false;              // Whether any of its code has compiler coverage.
  std::vector<std::string> sanitizers{};  // As their reports name them.
  Json coverage_support{};                // Null unless `load` is given coverage_question.

  // Both throw Error, also for another protocol version.
  static TestBinary load(const std::string& path, const std::vector<std::string>& environment = {});
  static TestBinary from_listing(const std::string& path, const Json& listing);

  std::string target() const;
  const PropertyInfo& property(std::string_view name) const;  // Throws Error with the nearest names.
};

}  // namespace coppice::detail
