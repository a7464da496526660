#include "session/test_binary.hpp"

#include <poll.h>

#include <cstdlib>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "session/process.hpp"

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

TestBinary TestBinary::load(const std::string& path, const std::vector<std::string>& environment) {
  const std::unique_ptr<char, decltype(&std::free)> resolved(realpath(path.c_str(), nullptr), &std::free);
  if (resolved == nullptr)
    throw Error(concat("there is no test binary ", path, "; build it first, or check the path"));
  Process process({{resolved.get(), "--list"}, environment, {}});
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
                    listing.at("coverage_support")};
  for (const Json& property : listing.at("properties").items()) {
    const Json* arguments = property.find("worker_arguments");
    binary.properties.push_back({property.at("name").text(), property.at("file").text(),
                                 static_cast<int>(property.at("line").as_int()),
                                 arguments != nullptr ? arguments->texts() : std::vector<std::string>()});
  }
  return binary;
}

std::string TestBinary::target() const {
  return settings.get("target", std::string_view(path).substr(path.rfind('/') + 1));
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
