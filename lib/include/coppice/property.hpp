// Declaring properties.
#pragma once

#include <utility>

#include "coppice/detail/fixture.hpp"
#include "coppice/detail/macros.hpp"
#include "coppice/detail/registration.hpp"
#include "coppice/detail/scopes.hpp"
#include "coppice/gen.hpp"
#include "coppice/lifecycle.hpp"

// COPPICE_PROPERTY(name, (argument, generator)...) { body }
// The generators are made after set-up. The arguments are rebuilt for each execution, and are the body's own.
#define COPPICE_PROPERTY(name, ...)                                                 \
  namespace name##_coppice {                                                        \
    COPPICE_DETAIL_GENERATORS(__VA_ARGS__)                                          \
    [[gnu::noinline]] static void property(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__)); \
    COPPICE_DETAIL_REGISTER(#name, property, void(), __VA_ARGS__)                   \
  }                                                                                 \
  void name##_coppice::property(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__))

// COPPICE_PROPERTY_F(Fixture, name, (argument, generator)...) { body }
// Each input gets a fresh fixture, whose members are in scope.
#define COPPICE_PROPERTY_F(Fixture, name, ...)               \
  namespace name##_coppice {                                 \
    COPPICE_DETAIL_FIXTURE_CASE(#name, Fixture, __VA_ARGS__) \
  }                                                          \
  void name##_coppice::CoppiceCase::coppice_body(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__))

// COPPICE_TYPED_PROPERTY(name, (type...), (argument, generator)...) { body }
// A property for each type, which the generators and the body call T. It is named `name.type`.
#define COPPICE_TYPED_PROPERTY(name, types, ...)                                                        \
  namespace name##_coppice {                                                                            \
    template <class T>                                                                                  \
    struct For {                                                                                        \
      COPPICE_DETAIL_GENERATORS(__VA_ARGS__)                                                            \
      [[gnu::noinline]] static void property(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__));                   \
      COPPICE_DETAIL_FUNCTIONS(property, void(), __VA_ARGS__)                                           \
    };                                                                                                  \
    static const ::coppice::detail::TypedProperties<For, COPPICE_DETAIL_UNPACK types> coppice_property{ \
        #name, COPPICE_DETAIL_SPELL(types), {__FILE__, __LINE__}};                                      \
  }                                                                                                     \
  template <class T>                                                                                    \
  void name##_coppice::For<T>::property(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__))

// COPPICE_SETTINGS(name, .budget = "5s", ...) gives one property its own SettingValues, in any order.
#define COPPICE_SETTINGS(name, ...)                                                                \
  static const ::coppice::detail::OwnSettings COPPICE_DETAIL_JOIN(coppice_settings_, __COUNTER__){ \
      #name, {__FILE__, __LINE__}, [](::coppice::detail::SettingValues& coppice_values) {          \
        COPPICE_DETAIL_LIST(COPPICE_DETAIL_ASSIGN, __VA_ARGS__);                                   \
      }};

namespace coppice::detail {

template <template <class> class For, class... Types>
class TypedProperties {
 public:
  TypedProperties(const char* name, const char* types, Site site)
      : TypedProperties(name, types, site, std::index_sequence_for<Types...>()) {}

 private:
  template <std::size_t... Index>
  TypedProperties(const char* name, const char* types, Site site, std::index_sequence<Index...>)
      : properties_{{typed_property_name(name, types, Index), site, For<Types>::coppice_make_generators,
                     For<Types>::coppice_execute}...} {}

  Property properties_[sizeof...(Types)];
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

#define COPPICE_DETAIL_GENERATORS(...) COPPICE_DETAIL_EACH(COPPICE_DETAIL_GENERATOR, __VA_ARGS__)
#define COPPICE_DETAIL_GENERATOR(name, ...)                      \
  static auto coppice_generator_##name() { return __VA_ARGS__; } \
  using coppice_type_##name = typename ::coppice::detail::ValueOf<decltype(coppice_generator_##name())>::type;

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

#define COPPICE_DETAIL_SPELL(types) #types
#define COPPICE_DETAIL_ASSIGN(assignment) void(coppice_values assignment)

// For a namespace or a class. `call` is anything that can be called with the arguments.
#define COPPICE_DETAIL_FUNCTIONS(call, prepare, ...)                                                        \
  struct CoppiceGenerators {                                                                                \
    COPPICE_DETAIL_EACH(COPPICE_DETAIL_HOLD, __VA_ARGS__)                                                   \
  };                                                                                                        \
  static const void* coppice_make_generators([[maybe_unused]] ::coppice::detail::Spec& coppice_arguments) { \
    (::coppice::detail::UserScope(), prepare);                                                              \
    static const auto* const coppice_generators = new CoppiceGenerators;                                    \
    COPPICE_DETAIL_EACH(COPPICE_DETAIL_ADD, __VA_ARGS__)                                                    \
    return coppice_generators;                                                                              \
  }                                                                                                         \
  static void coppice_execute([[maybe_unused]] const void* coppice_generators,                              \
                              [[maybe_unused]] const ::coppice::detail::Node* coppice_trees) {              \
    COPPICE_DETAIL_EACH(COPPICE_DETAIL_BUILD, __VA_ARGS__)                                                  \
    ::coppice::detail::enter_body();                                                                        \
    (call(COPPICE_DETAIL_LIST(COPPICE_DETAIL_PASS, __VA_ARGS__)), ::coppice::detail::leave_body());         \
  }

#define COPPICE_DETAIL_REGISTER(name, call, prepare, ...)                    \
  namespace {                                                                \
  COPPICE_DETAIL_FUNCTIONS(call, prepare, __VA_ARGS__)                       \
  const ::coppice::detail::Property coppice_property{                        \
      name, {__FILE__, __LINE__}, coppice_make_generators, coppice_execute}; \
  }

#define COPPICE_DETAIL_FIXTURE_CASE(name, Fixture, ...)                          \
  COPPICE_DETAIL_GENERATORS(__VA_ARGS__)                                         \
  struct CoppiceCase final : ::coppice::detail::WithFixture<Fixture> {           \
    [[gnu::noinline]] void coppice_body(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__)); \
  };                                                                             \
  COPPICE_DETAIL_REGISTER(name, ::coppice::detail::run_in_fixture<CoppiceCase>,  \
                          CoppiceCase::coppice_set_up_suite(), __VA_ARGS__)
