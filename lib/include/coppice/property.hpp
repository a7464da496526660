// Declaring properties and set-up.
#pragma once

#include "coppice/detail/macros.hpp"
#include "coppice/gen.hpp"

// COPPICE_PROPERTY(name, (argument, generator)...) { body }
// The generators are made after set-up. The arguments are rebuilt for each execution, and are the body's own.
#define COPPICE_PROPERTY(name, ...)                                                 \
  namespace name##_coppice {                                                        \
    COPPICE_DETAIL_GENERATORS(__VA_ARGS__)                                          \
    [[gnu::noinline]] static void property(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__)); \
    COPPICE_DETAIL_REGISTER(#name, property, __VA_ARGS__)                           \
  }                                                                                 \
  void name##_coppice::property(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__))

// COPPICE_SETUP() { ... } runs once in each worker, before any input.
#define COPPICE_SETUP() COPPICE_DETAIL_SETUP(COPPICE_DETAIL_JOIN(coppice_setup_, __COUNTER__))

namespace coppice::detail {

// Each of these registers itself when constructed, and must have static storage.

struct Property {
  using Generators = const void*;

  Property(const char* name, Site site, Generators (*make_generators)(Spec& arguments),
           void (*execute)(Generators, const Node* arguments));

  const char* name;
  Site site;
  Generators (*make_generators)(Spec& arguments);
  void (*execute)(Generators, const Node* arguments);
  const Property* next;
};

struct Setup {
  explicit Setup(void (*run)());

  void (*run)();
  const Setup* next;
};

void add_argument(Spec& arguments, const char* name, const Spec& generator);

// Coverage is recorded between these two, so building and destroying the arguments stays out of it.
void enter_body();
void leave_body();

template <class G>
struct ValueOf {
  static_assert(is_gen<G>,
                "Coppice: each argument of a property is (name, generator). Wrap a plain value in gen::just, "
                "and call a generator function, as in gen::any<int>()");
  using type = typename G::value_type;
};

}  // namespace coppice::detail

#define COPPICE_DETAIL_SETUP(function)                                                   \
  static void function();                                                                \
  static const ::coppice::detail::Setup COPPICE_DETAIL_JOIN(function, _entry){function}; \
  static void function()

#define COPPICE_DETAIL_GENERATORS(...) COPPICE_DETAIL_EACH(COPPICE_DETAIL_GENERATOR, __VA_ARGS__)
#define COPPICE_DETAIL_GENERATOR(name, ...)                      \
  static auto coppice_generator_##name() { return __VA_ARGS__; } \
  using coppice_type_##name = ::coppice::detail::ValueOf<decltype(coppice_generator_##name())>::type;

#define COPPICE_DETAIL_PARAMETERS(...) COPPICE_DETAIL_LIST(COPPICE_DETAIL_PARAMETER, __VA_ARGS__)
#define COPPICE_DETAIL_PARAMETER(pair) COPPICE_DETAIL_PARAMETER_NAMED pair
#define COPPICE_DETAIL_PARAMETER_NAMED(name, ...) [[maybe_unused]] coppice_type_##name name

#define COPPICE_DETAIL_HOLD(name, ...) ::coppice::Gen<coppice_type_##name> name = coppice_generator_##name();
#define COPPICE_DETAIL_ADD(name, ...) \
  add_argument(coppice_arguments, #name, ::coppice::detail::Access::spec(coppice_generators->name));
#define COPPICE_DETAIL_BUILD(name, ...)                         \
  auto coppice_value_##name = ::coppice::detail::Access::build( \
      static_cast<const CoppiceGenerators*>(coppice_generators)->name, *coppice_trees++);
#define COPPICE_DETAIL_PASS(pair) COPPICE_DETAIL_PASS_NAMED pair
#define COPPICE_DETAIL_PASS_NAMED(name, ...) static_cast<coppice_type_##name&&>(coppice_value_##name)

// `call` is anything that can be called with the arguments.
#define COPPICE_DETAIL_REGISTER(name, call, ...)                                                     \
  namespace {                                                                                        \
  struct CoppiceGenerators {                                                                         \
    COPPICE_DETAIL_EACH(COPPICE_DETAIL_HOLD, __VA_ARGS__)                                            \
  };                                                                                                 \
  const void* coppice_make_generators([[maybe_unused]] ::coppice::detail::Spec& coppice_arguments) { \
    static const auto* const coppice_generators = new CoppiceGenerators;                             \
    COPPICE_DETAIL_EACH(COPPICE_DETAIL_ADD, __VA_ARGS__)                                             \
    return coppice_generators;                                                                       \
  }                                                                                                  \
  void coppice_execute([[maybe_unused]] const void* coppice_generators,                              \
                       [[maybe_unused]] const ::coppice::detail::Node* coppice_trees) {              \
    COPPICE_DETAIL_EACH(COPPICE_DETAIL_BUILD, __VA_ARGS__)                                           \
    ::coppice::detail::enter_body();                                                                 \
    (call(COPPICE_DETAIL_LIST(COPPICE_DETAIL_PASS, __VA_ARGS__)), ::coppice::detail::leave_body());  \
  }                                                                                                  \
  const ::coppice::detail::Property coppice_property{                                                \
      name, {__FILE__, __LINE__}, coppice_make_generators, coppice_execute};                         \
  }
