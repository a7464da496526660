// What a property's body says about its input.
#pragma once

#include <string>
#include <string_view>

#include "coppice/detail/show.hpp"

// Fails the property unless the expression is true, and prints both sides of a comparison.
#define COPPICE_CHECK(...)                                                                               \
  do {                                                                                                   \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wparentheses\"")                   \
        COPPICE_DETAIL_ALLOW_SHIFT ::coppice::detail::check(::coppice::detail::Capture{} <= __VA_ARGS__, \
                                                            #__VA_ARGS__, __FILE__, __LINE__);           \
    _Pragma("GCC diagnostic pop")                                                                        \
  } while (false)

// Discards the input unless the expression is true.
#define COPPICE_ASSUME(...) \
  ((__VA_ARGS__) ? void() : ::coppice::detail::discard_input(#__VA_ARGS__, {__FILE__, __LINE__}))

#ifdef __clang__
#define COPPICE_DETAIL_ALLOW_SHIFT _Pragma("clang diagnostic ignored \"-Woverloaded-shift-op-parentheses\"")
#else
#define COPPICE_DETAIL_ALLOW_SHIFT
#endif

namespace coppice::detail {

// Both leave the body by an exception, and count even if it is caught on the way.
[[noreturn]] void fail_check(std::string_view expression, const void* result,
                             std::string (*show_values)(const void*), Site site);
[[noreturn]] void discard_input(const char* condition, Site site);

// `Capture{} <= a == b` binds as `(Capture{} <= a) == b`. Neither result overloads && or ||, so those fall
// back on bool and short-circuit. All is inlined, so that coverage sees each comparison where it is written.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-equal"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"

// Numbers are copied, since a bit-field or a constant may have no address. All else is kept as it was given,
// so that operators need not be const.
template <class T>
concept CopiedOperand = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept BorrowedOperand = !CopiedOperand<std::remove_cvref_t<T>>;

#define COPPICE_DETAIL_PASS_THROUGH(op)                          \
  template <CopiedOperand Other>                                 \
  [[gnu::always_inline]] auto operator op(Other other) const {   \
    return value op other;                                       \
  }                                                              \
  template <BorrowedOperand Other>                               \
  [[gnu::always_inline]] auto operator op(Other&& other) const { \
    return value op other;                                       \
  }

template <class Left, class Right>
struct Comparison {
  Left left;
  const char* relation;
  Right right;
  bool value;

  [[gnu::always_inline]] explicit operator bool() const { return value; }
  COPPICE_DETAIL_PASS_THROUGH(==)
  COPPICE_DETAIL_PASS_THROUGH(!=)
  COPPICE_DETAIL_PASS_THROUGH(&)
  COPPICE_DETAIL_PASS_THROUGH(|)
  COPPICE_DETAIL_PASS_THROUGH(^)
};

// A pointer or an ordering compares with the literal 0, but not with an int that was one.
#define COPPICE_DETAIL_COMPARE(op)                                                   \
  template <CopiedOperand Right>                                                     \
  [[gnu::always_inline]] Comparison<Left, Right> operator op(Right right) const {    \
    if constexpr (requires { value op right; } || !std::is_integral_v<Right>) {      \
      return {value, #op, right, static_cast<bool>(value op right)};                 \
    } else {                                                                         \
      return {value, #op, right, static_cast<bool>(value op 0)};                     \
    }                                                                                \
  }                                                                                  \
  template <BorrowedOperand Right>                                                   \
  [[gnu::always_inline]] Comparison<Left, Right&> operator op(Right&& right) const { \
    if constexpr (requires { value op right; } || !std::is_integral_v<Left>) {       \
      return {value, #op, right, static_cast<bool>(value op right)};                 \
    } else {                                                                         \
      return {value, #op, right, static_cast<bool>(0 op right)};                     \
    }                                                                                \
  }

template <class Left>
struct Operand {
  Left value;

  [[gnu::always_inline]] explicit operator bool() const { return static_cast<bool>(value); }
  COPPICE_DETAIL_COMPARE(==)
  COPPICE_DETAIL_COMPARE(!=)
  COPPICE_DETAIL_COMPARE(<)
  COPPICE_DETAIL_COMPARE(<=)
  COPPICE_DETAIL_COMPARE(>)
  COPPICE_DETAIL_COMPARE(>=)
  COPPICE_DETAIL_PASS_THROUGH(&)
  COPPICE_DETAIL_PASS_THROUGH(|)
  COPPICE_DETAIL_PASS_THROUGH(^)
};

#undef COPPICE_DETAIL_COMPARE
#undef COPPICE_DETAIL_PASS_THROUGH
#pragma GCC diagnostic pop

struct Capture {
  template <CopiedOperand Left>
  [[gnu::always_inline]] Operand<Left> operator<=(Left left) const {
    return {left};
  }
  template <BorrowedOperand Left>
  [[gnu::always_inline]] Operand<Left&> operator<=(Left&& left) const {
    return {left};
  }
};

template <class T>
std::string show_sides(const T&) {
  return {};
}

template <class T, class... Candidates>
constexpr bool is_one_of = (std::is_same_v<std::remove_cvref_t<T>, Candidates> || ...);

// A char pointer that was compared with a string has been read as one already, so it is safe to print as one.
template <class Other, class T>
std::string show_side(const T& value) {
  if constexpr (is_one_of<T, char*, const char*> && is_one_of<Other, std::string, std::string_view>) {
    return show(std::string_view(value));
  } else {
    return show(value);
  }
}

std::string show_comparison(const std::string& left, std::string_view relation, const std::string& right);

template <class Left, class Right>
std::string show_sides(const Comparison<Left, Right>& comparison) {
  return show_comparison(show_side<Right>(comparison.left), comparison.relation,
                         show_side<Left>(comparison.right));
}

template <class T>
[[noreturn, gnu::noinline, gnu::cold]] void report_check(const T& result, const char* expression, Site site) {
  const auto show_values = [](const void* erased) { return show_sides(*static_cast<const T*>(erased)); };
  fail_check(expression, __builtin_addressof(result), show_values, site);
}

template <class T>
[[gnu::always_inline]] inline void check(T&& result, const char* expression, const char* file, int line) {
  if (!static_cast<bool>(result)) report_check(result, expression, {file, line});
}

}  // namespace coppice::detail
