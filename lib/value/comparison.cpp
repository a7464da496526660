// The two sides of a failed comparison, for a person.
#include <algorithm>

#include "base/error.hpp"
#include "base/json_difference.hpp"
#include "base/text.hpp"
#include "coppice/check.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t longest_side_at_a_glance = 40;
constexpr std::size_t quoted_difference_bytes = 24;

std::optional<std::string> bytes_in(const Json& value) {
  if (value.is_string()) return value.text();
  return value.is_object() && !has_parts(value) && !value.members().empty() ? from_hex(value.at("hex").text())
                                                                            : std::nullopt;
}

std::string describe_first_difference(const Json& left, const Json& right) {
  const JsonDifference first = first_difference(left, right);
  std::string place = first.pointer;
  std::string sides[] = {first.left->compact(), first.right->compact()};
  const std::optional<std::string> texts[] = {bytes_in(*first.left), bytes_in(*first.right)};
  if (texts[0] && texts[1]) {
    const auto at =
        static_cast<std::size_t>(std::ranges::mismatch(*texts[0], *texts[1]).in1 - texts[0]->begin());
    place += concat(place.empty() ? "" : ", ", "byte ", at);
    for (const int side : {0, 1}) {
      const std::string rest = texts[side]->substr(at, quoted_difference_bytes);
      sides[side] = rest.empty() ? "the end" : is_utf8(rest) ? Json(rest).compact() : "0x" + to_hex(rest);
    }
  } else if (first.left->is_array() && first.right->is_array()) {
    const std::size_t at = std::min(first.left->items().size(), first.right->items().size());
    const auto item = [&](const Json& list) {
      return at < list.items().size() ? list.items()[at].compact() : "the end";
    };
    place += concat('/', at);
    sides[0] = item(*first.left);
    sides[1] = item(*first.right);
  }
  if (place.empty()) return {};
  return concat("They first differ at ", place, ": ", excerpt(std::string_view(sides[0])), " against ",
                excerpt(std::string_view(sides[1])), '\n');
}

}  // namespace

// The difference comes first, since a long message is cut short.
std::string show_comparison(const std::string& left, std::string_view relation, const std::string& right) {
  std::string difference;
  if (relation == "==" && std::max(left.size(), right.size()) > longest_side_at_a_glance && left != right) {
    try {
      difference = describe_first_difference(Json::parse(left), Json::parse(right));
    } catch (const Error&) {
      // A type that prints itself has no parts to compare.
    }
  }
  return concat(difference, left, ' ', relation, ' ', right);
}

}  // namespace coppice::detail
