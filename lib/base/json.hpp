// A JSON value that keeps the order of keys and the spelling of numbers, so that only the reader who knows a
// number's type rounds it. nlohmann_json only parses, out of sight: a test binary may hold another version of
// it.
//
// Its own value would not do. It gives back 1e-04 as 0.0001 and -0 as 0, which changes a stored failure's ID,
// and rounds a long double. It also takes 5 s to compile for each file that uses it, against 0.4 s (GCC 12,
// -O2).
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coppice::detail {

class Json {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  using Member = std::pair<std::string, Json>;

  // Far above real use, and low enough that no recursive reader overflows its stack.
  static constexpr std::size_t max_depth = 2000;
  // Bounds the memory that a parsed text can take to some hundreds of megabytes.
  static constexpr std::size_t max_values = 2'000'000;

  Json();
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(Json taken) noexcept;
  ~Json();

  Json(bool value);
  Json(double value);  // Null when not finite.
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  template <std::integral T>
  Json(T value) : Json(number(std::to_string(value))) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

  static Json number(std::string spelling);
  static Json array(std::vector<Json> items = {});
  static Json array_of(const std::vector<std::string>& texts);
  static Json object(std::vector<Member> members = {});

  // Throws Error, with line and column, for bad syntax, a duplicate key or a limit passed.
  // Comments are skipped.
  static Json parse(std::string_view text);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_number() const { return kind_ == Kind::number; }
  bool is_string() const { return kind_ == Kind::string; }
  bool is_array() const { return kind_ == Kind::array; }
  bool is_object() const { return kind_ == Kind::object; }
  const char* kind_name() const;  // "a string", "an array", ...

  // Each throws Error when the value is of another kind or does not fit.
  bool as_bool() const;
  std::int64_t as_int() const;
  std::uint64_t as_uint() const;
  double as_double() const;
  const std::string& spelling() const;  // Of a number.
  const std::string& text() const;
  std::vector<std::string> texts() const;
  const std::vector<Json>& items() const;
  const std::vector<Member>& members() const;

  const Json* find(std::string_view key) const;  // Null when absent, or when this is no object.
  const Json& at(std::string_view key) const;    // Throws Error when absent.

  Json& push(Json item);
  Json& set(std::string key, Json value);  // Replaces in place, or appends.

  // Both are strictly valid JSON, whatever the locale. Control characters (C1 and DEL too) are escaped,
  // so that the text is safe on a terminal, and invalid UTF-8 becomes U+FFFD.
  std::string compact() const;  // One line, no spaces: the canonical form.
  std::string pretty() const;   // What fits in 100 columns stays on one line.

  bool operator==(const Json&) const;

 private:
  void require(Kind wanted) const;

  Kind kind_ = Kind::null;
  bool boolean_ = false;
  std::string text_;
  std::vector<Json> items_;
  std::vector<Member> members_;
};

}  // namespace coppice::detail
