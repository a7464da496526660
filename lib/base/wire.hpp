// Plain structs as bytes and back, between processes of one release on one machine. No struct lists its
// members for this, so none can be forgotten.
#pragma once

#include <chrono>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "base/json.hpp"
#include "coppice/detail/members.hpp"

namespace coppice::detail {
namespace wire {

template <class T, template <class...> class Template>
constexpr bool is_a = false;
template <template <class...> class Template, class... Parts>
constexpr bool is_a<Template<Parts...>, Template> = true;

template <class T>
void write(std::string& bytes, const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || is_a<T, std::chrono::duration>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    write(bytes, value.size());
    bytes += value;
  } else if constexpr (std::is_same_v<T, Json>) {
    write(bytes, value.compact());
  } else if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
    write(bytes, value.size());
    for (const auto& item : value) write(bytes, item);
  } else if constexpr (is_a<T, std::optional>) {
    write(bytes, value.has_value());
    if (value) write(bytes, *value);
  } else if constexpr (is_a<T, std::variant>) {
    write(bytes, value.index());
    std::visit([&](const auto& held) { write(bytes, held); }, value);
  } else if constexpr (is_a<T, std::pair>) {
    write(bytes, value.first);
    write(bytes, value.second);
  } else if constexpr (!std::is_empty_v<T>) {
    visit_members(value, [&](const auto&... members) { (write(bytes, members), ...); });
  }
}

inline std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw Error("a message between Coppice's processes is cut short");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

template <class T>
T read(std::string_view& bytes);

template <class Variant, std::size_t Index = 0>
Variant read_alternative(std::string_view& bytes, std::size_t index) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    throw Error("a message between Coppice's processes is of no known kind");
  } else {
    if (index == Index) return read<std::variant_alternative_t<Index, Variant>>(bytes);
    return read_alternative<Variant, Index + 1>(bytes, index);
  }
}

template <class T>
T read(std::string_view& bytes) {
  T value{};
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || is_a<T, std::chrono::duration>) {
    std::memcpy(static_cast<void*>(&value), take(bytes, sizeof value).data(), sizeof value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = take(bytes, read<std::size_t>(bytes));
  } else if constexpr (std::is_same_v<T, Json>) {
    value = Json::parse(take(bytes, read<std::size_t>(bytes)));
  } else if constexpr (is_a<T, std::vector>) {
    for (auto left = read<std::size_t>(bytes); left > 0; --left)
      value.push_back(read<typename T::value_type>(bytes));
  } else if constexpr (is_a<T, std::map>) {
    for (auto left = read<std::size_t>(bytes); left > 0; --left) {
      auto& item = value[read<typename T::key_type>(bytes)];
      item = read<typename T::mapped_type>(bytes);
    }
  } else if constexpr (is_a<T, std::optional>) {
    if (read<bool>(bytes)) value = read<typename T::value_type>(bytes);
  } else if constexpr (is_a<T, std::variant>) {
    return read_alternative<T>(bytes, read<std::size_t>(bytes));
  } else if constexpr (!std::is_empty_v<T>) {
    visit_members(value,
                  [&]<class... Members>(Members&... members) { ((members = read<Members>(bytes)), ...); });
  }
  return value;
}

}  // namespace wire

template <class T>
std::string to_wire(const T& value) {
  std::string bytes;
  wire::write(bytes, value);
  return bytes;
}

// Throws Error if the bytes run out, or if a JSON value is beyond the parser's limits.
template <class T>
T from_wire(std::string_view bytes) {
  return wire::read<T>(bytes);
}

}  // namespace coppice::detail
