// Json::parse, on the SAX interface of nlohmann_json.
#include <algorithm>
#include <iterator>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

// Under a namespace of our own, no symbol merges with the copy that the code under test may use.
#define nlohmann coppice_nlohmann  // NOLINT(readability-identifier-naming)
// The lexer asserts that strtold took a whole number, which is false where the locale's decimal point is
// several bytes long. Only the spelling is used here.
#define JSON_ASSERT(condition) static_cast<void>(sizeof(condition))
#include <nlohmann/json.hpp>
#undef nlohmann

namespace coppice::detail {
namespace {

// With long double, the parser lets through the numbers that are too large for a double.
using SaxJson = coppice_nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                             std::uint64_t, long double>;

// In an error, the parser quotes the gap before it several times over, at eight bytes for each newline.
constexpr std::ptrdiff_t max_gap_bytes = 1 << 20;

class JsonBuilder {
 public:
  explicit JsonBuilder(std::string_view text)
      : text_(text), position_(text.data()), gap_start_(text.data()) {}

  Json build() {
    // The parser would take a NUL for the end, and ignore the rest.
    if (const std::size_t nul = text_.find('\0'); nul != std::string_view::npos)
      refuse(nul, "a NUL byte; save it as UTF-8, or with a byte-order mark");
    SaxJson::sax_parse(Cursor{this}, Cursor{this}, this, SaxJson::input_format_t::json,
                       /*strict=*/true, /*ignore_comments=*/true);
    return std::move(root_);
  }

  bool null() { return add(Json()); }
  bool boolean(bool value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  // Only numbers with a minus sign arrive here.
  bool number_integer(std::int64_t value) { return add(value == 0 ? Json::number("-0") : Json(value)); }
  bool string(std::string& text) { return add(std::move(text)); }
  static bool binary(SaxJson::binary_t& /*not in JSON text*/) { return false; }

  bool number_float(long double /*rounded*/, std::string spelling) {
    // The lexer has put the locale's decimal point in the place of ours.
    const std::size_t point = spelling.find_first_not_of("0123456789+-eE");
    if (point != std::string::npos) spelling[point] = '.';
    return add(Json::number(std::move(spelling)));
  }

  bool start_array(std::size_t /*unknown size*/) { return open(); }
  bool start_object(std::size_t /*unknown size*/) { return open(); }
  bool end_array() { return close(Json::array(std::move(open_.back().items))); }
  bool end_object() { return close(Json::object(std::move(open_.back().members))); }

  bool key(std::string& name) {
    gap_start_ = position_;
    if (!open_.back().keys.insert(name).second) {
      refuse_here(concat("duplicate key \"", excerpt(name), "\"; keep one of the two"));
    }
    open_.back().members.emplace_back(std::move(name), Json());
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const SaxJson::exception& error) {
    if (bytes_read > text_.size()) refuse(text_.size(), "the text ends too early; it may have been cut off");
    refuse(bytes_read - 1, reason_in(error.what()));
  }

 private:
  // Shows how far the parser has read, which SAX events do not. It is only ever compared with the end.
  struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    JsonBuilder* builder;

    reference operator*() const { return *builder->position_; }
    Cursor& operator++() {
      builder->advance();
      return *this;
    }
    bool operator==(const Cursor& /*end*/) const {
      return builder->position_ == builder->text_.data() + builder->text_.size();
    }
  };

  struct Container {
    std::vector<Json> items;
    std::vector<Json::Member> members;
    std::set<std::string> keys;
  };

  // Drops the library's error number and position, and its quotation of the text, which has no bound.
  static std::string reason_in(std::string_view message) {
    message = message.substr(0, message.find("; last read"));
    if (message.ends_with("invalid literal")) return "not a JSON value; text and names need double quotes";
    const std::size_t dash = message.find(" - ");
    return excerpt(message.substr(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2), 160);
  }

  void advance() {
    const bool is_control = static_cast<unsigned char>(*position_++) < ' ';
    if (is_control && position_ - gap_start_ > max_gap_bytes) {
      refuse_here("more than a megabyte of blank space or comments, which is the limit");
    }
  }

  bool add(Json value) {
    gap_start_ = position_;
    if (++values_ > Json::max_values) {
      refuse_here(concat("more than ", grouped(Json::max_values), " values, which is the limit"));
    }
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().members.empty()) {
      open_.back().items.push_back(std::move(value));
    } else {
      open_.back().members.back().second = std::move(value);
    }
    return true;
  }

  bool open() {
    gap_start_ = position_;
    if (open_.size() == Json::max_depth) {
      refuse_here(concat("nested more than ", grouped(Json::max_depth), " deep, which is the limit"));
    }
    open_.emplace_back();
    return true;
  }

  bool close(Json value) {
    open_.pop_back();
    return add(std::move(value));
  }

  [[noreturn]] void refuse_here(std::string_view reason) const {
    refuse(static_cast<std::size_t>(position_ - text_.data()) - 1, reason);
  }

  [[noreturn]] void refuse(std::size_t offset, std::string_view reason) const {
    const std::string_view before = text_.substr(0, offset);
    const std::size_t line_start = before.rfind('\n') + 1;
    throw Error(concat("line ", std::count(before.begin(), before.end(), '\n') + 1, ", column ",
                       before.size() - line_start + 1, ": ", reason));
  }

  std::string_view text_;
  const char* position_;
  const char* gap_start_;
  std::vector<Container> open_;
  std::size_t values_ = 0;
  Json root_;
};

}  // namespace

Json Json::parse(std::string_view text) { return JsonBuilder(text).build(); }

}  // namespace coppice::detail
