// Standard types that are told by their members, to spare their headers, and stored as simpler ones.
#pragma once

#include "coppice/detail/standard_types.hpp"

namespace coppice::detail {

template <class T>
concept Path = !Derived<T> && requires(const T& path) {
  T::preferred_separator;
  requires std::is_same_v<decltype(path.lexically_normal()), T>;
};

template <Path T>
struct Type<T> : Type<std::string> {
  static T read(const Node& node) { return T(Type<std::string>::read(node)); }
  static Node write(const T& value) { return write_value(value.native()); }
};

template <template <class, class> class Point, class Clock, Duration Ticks>
requires(!Derived<Point<Clock, Ticks>> &&
         requires(Point<Clock, Ticks> point) { point.time_since_epoch(); }) struct Type<Point<Clock, Ticks>> {
  using Parts = TypeList<Ticks>;
  static void define(Spec& spec) {
    Type<Ticks>::define(spec);
    if constexpr (requires { Clock::from_time_t(0); })
      set_calendar(spec, Ticks::period::num, Ticks::period::den);
  }
  static Point<Clock, Ticks> read(const Node& node) { return Point<Clock, Ticks>(Type<Ticks>::read(node)); }
  static Node write(Point<Clock, Ticks> value) { return write_value(value.time_since_epoch()); }
};

template <template <class> class Complex, class Part>
requires(!Derived<Complex<Part>> && requires(Complex<Part> number, Part part) {
  number.imag(part);
  requires sizeof(number) == 2 * sizeof(part);
}) struct Type<Complex<Part>> {
  using Parts = TypeList<Part>;
  static void define(Spec& spec) {
    define_record(spec, Style::plain);
    add_part(spec, type_spec<Part>());
    add_part(spec, type_spec<Part>());
    set_names(spec, "complex", "real, imag");
  }
  static Complex<Part> read(const Node& node) {
    const auto part = [](const Node& item) {
      return item.form == Form::absent ? Part() : Type<Part>::read(item);
    };
    return {part(node.items[0]), part(node.items[1])};
  }
  static Node write(const Complex<Part>& value) { return write_all(value.real(), value.imag()); }
};

void define_long_double(Spec& spec);
long double read_long_double(const Node& node);
Node write_long_double(long double value);

template <>
struct Type<long double> {
  using Parts = TypeList<>;
  static void define(Spec& spec) { define_long_double(spec); }
  static long double read(const Node& node) { return read_long_double(node); }
  static Node write(long double value) { return write_long_double(value); }
};

}  // namespace coppice::detail
