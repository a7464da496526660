// What a property's kept inputs are like: the sizes and the alternatives of their parts, and a few of them.
#include <algorithm>

#include "base/text.hpp"
#include "runner/html/plot.hpp"
#include "runner/html/sections.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_pictured_depth = 3;
constexpr std::size_t max_pictured_parts = 12;
constexpr std::size_t max_alternatives = 8;
constexpr std::size_t shown_samples = 3;

// All the values at one place, such as `rows[].name`.
struct InputPart {
  std::size_t count = 0;
  std::vector<std::size_t> sizes;
  std::map<std::string, std::size_t> alternatives;
};

using InputParts = std::map<std::string, InputPart>;

// A variant and a machine's call are stored as an object with one member.
void add_input_part(InputParts& parts, const std::string& place, const Json& value, std::size_t depth) {
  InputPart& part = parts[place];
  ++part.count;
  const Json* hex = value.is_object() && value.members().size() == 1 ? value.find("hex") : nullptr;
  if (hex != nullptr && hex->is_string()) {
    part.sizes.push_back(hex->text().size() / 2);
  } else if (value.is_array()) {
    part.sizes.push_back(value.items().size());
    for (std::size_t i = 0; depth < max_pictured_depth && i < value.items().size(); ++i)
      add_input_part(parts, place + "[]", value.items()[i], depth + 1);
  } else if (value.is_object()) {
    ++part.alternatives[value.members().size() == 1 ? value.members()[0].first : "a value"];
    for (const auto& [key, member] : value.members()) {
      if (depth < max_pictured_depth && !key.starts_with('$'))
        add_input_part(parts, concat(place, '.', key), member, depth + 1);
    }
  } else {
    if (value.is_string()) part.sizes.push_back(value.text().size());
    ++part.alternatives[excerpt(value.compact(), 40)];
  }
}

Html describe_input_part(InputPart& part) {
  std::size_t listed = 0;
  for (const auto& [name, count] : part.alternatives) listed += count;
  if (listed == part.count && part.alternatives.size() > 1 && part.alternatives.size() <= max_alternatives) {
    Html shares;
    for (const auto& [name, count] : part.alternatives) {
      const double share = static_cast<double>(count) / static_cast<double>(part.count);
      shares += tag("div", share_bar(share) + concat(three_digits(100 * share), "% ", name));
    }
    return shares;
  }
  if (part.sizes.empty()) return {};
  std::ranges::sort(part.sizes);
  return concat("size ", grouped(part.sizes.front()), " to ", grouped(part.sizes.back()), ", median ",
                grouped(part.sizes[part.sizes.size() / 2]));
}

}  // namespace

Html input_picture(const std::vector<Json>& inputs) {
  if (inputs.empty()) return {};
  InputParts parts;
  for (const Json& input : inputs) {
    for (const auto& [name, value] : input.members()) add_input_part(parts, name, value, 0);
  }
  std::vector<std::vector<Html>> rows;
  for (auto& [place, part] : parts) {
    if (const Html described = describe_input_part(part);
        !described.empty() && rows.size() < max_pictured_parts)
      rows.push_back({tag("code", excerpt(place)), described});
  }
  Html samples;
  for (std::size_t i = 0, count = std::min(shown_samples, inputs.size()); i < count; ++i)
    samples += tag("pre", excerpt(inputs[i * inputs.size() / count].compact(), 400));
  return table({"Part", concat("In ", plural(inputs.size(), "kept input"))}, rows) +
         tag("details", tag("summary", "A few of the kept inputs") + samples);
}

}  // namespace coppice::detail
