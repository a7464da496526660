// Any value as text for a person: the operands of a failed check, a note, an opaque input.
#pragma once

#include <ostream>
#include <string>
#include <string_view>

#include "coppice/detail/record.hpp"

namespace coppice::detail {

std::string show_tree(const Spec& type, const Node& tree);
std::string show_members(void (*add_names)(Spec&), std::initializer_list<std::string> members);
std::string show_streamed(const void* value, void (*stream)(std::ostream&, const void*));

constexpr std::string_view unprintable = "{?}";

template <class T>
concept Streamable = requires(std::ostream& out, const T& value) {
  out << value;
};

template <class T>
concept Stringable = requires(const T& value) {
  std::string(to_string(value));
};

// An enum that prints only by converting to a number does not count.
template <class T>
concept PrintsItself = (std::is_enum_v<T> || std::is_aggregate_v<T>)&&!Derived<T> &&
                       (std::is_enum_v<T>
                            ? requires(std::ostream & out, const T& value) { operator<<(out, value); }
                            : std::is_class_v<T> && (Streamable<T> || Stringable<T>));

template <class T>
constexpr bool is_nullable = false;
template <class T>
constexpr bool is_nullable<std::optional<T>> = true;
template <class T>
constexpr bool is_nullable<std::shared_ptr<T>> = true;
template <class T, class Deleter>
constexpr bool is_nullable<std::unique_ptr<T, Deleter>> = true;

template <class T>
constexpr bool is_pair = false;
template <class A, class B>
constexpr bool is_pair<std::pair<A, B>> = true;

template <class T>
std::string show(const T& value) {
  using Pointee = std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>;
  if constexpr (std::is_null_pointer_v<T>) {
    return "nullptr";
  } else if constexpr (std::is_function_v<Pointee> || std::is_member_pointer_v<T>) {
    return std::string(unprintable);
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return show(std::string(value));
  } else if constexpr (std::is_array_v<T> && std::is_same_v<Pointee, char>) {
    const std::string_view text(value, std::extent_v<T>);
    return show(text.substr(0, text.find('\0')));
  } else if constexpr (std::is_pointer_v<T> && std::is_object_v<Pointee> && !std::is_same_v<T, const void*> &&
                       std::is_convertible_v<T, const void*>) {
    // Even a char pointer, which need not point at a terminated string.
    return show(static_cast<const void*>(value));
  } else if constexpr (describable<T> && !PrintsItself<T>) {
    return show_tree(type_spec<T>(), write_value(value));
  } else if constexpr (is_nullable<T>) {
    // Never the address of a smart pointer, which would differ from run to run.
    if (!value) return "null";
    if constexpr (requires { sizeof(*value); }) return show(*value);
    return std::string(unprintable);
  } else if constexpr (is_pair<T>) {
    return show(value.first).insert(0, 1, '[').append(", ").append(show(value.second)).append("]");
  } else if constexpr (Streamable<T>) {
    return show_streamed(std::addressof(value), [](std::ostream& out, const void* erased) {
      out << *static_cast<const T*>(erased);
    });
  } else if constexpr (Stringable<T>) {
    return std::string(to_string(value));
  } else if constexpr (requires {
                         value.begin() != value.end();
                         requires !std::is_same_v<std::remove_cvref_t<decltype(*value.begin())>, T>;
                       }) {
    std::string text;
    for (const auto& element : value) text.append(text.empty() ? "" : ", ").append(show(element));
    return text.insert(0, 1, '[').append("]");
  } else if constexpr (Reflected<T>) {
    return visit_members(value, [](const auto&... members) -> std::string {
      return show_members(add_reflected_names<T>, {detail::show(members)...});
    });
  } else {
    return std::string(unprintable);
  }
}

}  // namespace coppice::detail
