// Building and inspecting JSON values.
#include "base/json.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

const char* json_kind_name(Json::Kind kind) {
  constexpr std::array names{"null", "a boolean", "a number", "a string", "an array", "an object"};
  return names.at(static_cast<std::size_t>(kind));
}

template <class Number>
Number read_spelling(std::string_view spelling, const char* wanted) {
  if (const std::optional<Number> value = number_spelt_by<Number>(spelling)) return *value;
  throw Error(concat("expected ", wanted, ", found ", excerpt(spelling)));
}

}  // namespace

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json::~Json() = default;

// By value, since it may be a part of this one.
Json& Json::operator=(Json taken) noexcept {
  kind_ = taken.kind_;
  boolean_ = taken.boolean_;
  text_.swap(taken.text_);
  items_.swap(taken.items_);
  members_.swap(taken.members_);
  return *this;
}

Json::Json(bool value) : kind_(Kind::boolean), boolean_(value) {}
Json::Json(std::string text) : kind_(Kind::string), text_(std::move(text)) {}
Json::Json(std::string_view text) : Json(std::string(text)) {}
Json::Json(const char* text) : Json(std::string(text)) {}

Json::Json(double value) {
  if (!std::isfinite(value)) return;
  std::array<char, 32> digits{};
  kind_ = Kind::number;
  text_.assign(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

Json Json::number(std::string spelling) {
  Json json(std::move(spelling));
  json.kind_ = Kind::number;
  return json;
}

Json Json::array(std::vector<Json> items) {
  Json json;
  json.kind_ = Kind::array;
  json.items_ = std::move(items);
  return json;
}

Json Json::array_of(const std::vector<std::string>& texts) {
  return array(std::vector<Json>(texts.begin(), texts.end()));
}

Json Json::object(std::vector<Member> members) {
  Json json;
  json.kind_ = Kind::object;
  json.members_ = std::move(members);
  return json;
}

const char* Json::kind_name() const { return json_kind_name(kind_); }

void Json::require(Kind wanted) const {
  if (kind_ != wanted) throw Error(concat("expected ", json_kind_name(wanted), ", found ", kind_name()));
}

bool Json::as_bool() const {
  require(Kind::boolean);
  return boolean_;
}

std::int64_t Json::as_int() const { return read_spelling<std::int64_t>(spelling(), "a 64-bit integer"); }

std::uint64_t Json::as_uint() const {
  return read_spelling<std::uint64_t>(spelling(), "an unsigned 64-bit integer");
}

double Json::as_double() const { return read_spelling<double>(spelling(), "a number that fits a double"); }

const std::string& Json::spelling() const {
  require(Kind::number);
  return text_;
}

const std::string& Json::text() const {
  require(Kind::string);
  return text_;
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> texts;
  for (const Json& item : items()) texts.push_back(item.text());
  return texts;
}

const std::vector<Json>& Json::items() const {
  require(Kind::array);
  return items_;
}

const std::vector<Json::Member>& Json::members() const {
  require(Kind::object);
  return members_;
}

const Json* Json::find(std::string_view key) const {
  for (const Member& member : members_) {
    if (member.first == key) return &member.second;
  }
  return nullptr;
}

const Json& Json::at(std::string_view key) const {
  require(Kind::object);
  if (const Json* value = find(key)) return *value;
  throw Error(concat("the key \"", key, "\" is missing"));
}

Json& Json::push(Json item) {
  require(Kind::array);
  items_.push_back(std::move(item));
  return *this;
}

Json& Json::set(std::string key, Json value) {
  require(Kind::object);
  for (Member& member : members_) {
    if (member.first != key) continue;
    member.second = std::move(value);
    return *this;
  }
  members_.emplace_back(std::move(key), std::move(value));
  return *this;
}

// Clang 14 crashes on a defaulted comparison of a recursive type.
bool Json::operator==(const Json& other) const {
  return kind_ == other.kind_ && boolean_ == other.boolean_ && text_ == other.text_ &&
         items_ == other.items_ && members_ == other.members_;
}

}  // namespace coppice::detail
