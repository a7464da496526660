#include "base/json_difference.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

std::string pointer_step(std::string_view key) {
  std::string step = "/";
  for (const char letter : key) step += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
  return step;
}

// Among the parts that both have.
std::vector<JsonDifference> differing_parts(const JsonDifference& whole) {
  std::vector<JsonDifference> parts;
  const auto compare = [&](std::string_view key, const Json& left, const Json* right) {
    if (right != nullptr && left != *right)
      parts.push_back({whole.pointer + pointer_step(key), &left, right});
  };
  if (!has_parts(*whole.left) || whole.left->kind() != whole.right->kind()) return parts;
  if (whole.left->is_object()) {
    for (const auto& [key, value] : whole.left->members()) compare(key, value, whole.right->find(key));
    return parts;
  }
  for (std::size_t i = 0; i < std::min(whole.left->items().size(), whole.right->items().size()); ++i)
    compare(std::to_string(i), whole.left->items()[i], &whole.right->items()[i]);
  return parts;
}

bool have_the_same_parts(const Json& left, const Json& right) {
  if (left.is_array()) return left.items().size() == right.items().size();
  return std::ranges::equal(left.members(), right.members(), {}, &Json::Member::first, &Json::Member::first);
}

}  // namespace

bool has_parts(const Json& value) {
  if (value.is_array()) return !value.items().empty();
  const Json* hex = value.find("hex");
  return value.is_object() && value.members().size() > (hex != nullptr && hex->is_string() ? 1U : 0U);
}

JsonDifference whole_difference(const Json& left, const Json& right) {
  JsonDifference whole{"", &left, &right};
  while (true) {
    const std::vector<JsonDifference> parts = differing_parts(whole);
    if (parts.size() != 1 || !have_the_same_parts(*whole.left, *whole.right)) return whole;
    whole = parts[0];
  }
}

JsonDifference first_difference(const Json& left, const Json& right) {
  JsonDifference first{"", &left, &right};
  for (std::vector<JsonDifference> parts; !(parts = differing_parts(first)).empty();) first = parts[0];
  return first;
}

}  // namespace coppice::detail
