// State machines: the search writes a program of calls to named rules, and invariants are checked after each.
//
//   coppice::Machine machine;
//   coppice::Pool<File> files("file");
//   machine.rule("open").arg("name", names).gives(files).does([&](std::string name) { return open(name); });
//   machine.rule("sync").arg("file", files).when([&] { return mounted; }).does([&](File& file) { ... });
//   machine.rule("close").takes("file", files).does([&](File file) { ... });
//   machine.invariant([&] { COPPICE_CHECK(open_files() == files.size()); });
//   machine.run(source);
//
// Declare it all in the property's body, so that each execution starts afresh.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "coppice/detail/rules.hpp"
#include "coppice/source.hpp"

namespace coppice {

namespace detail {
template <class Given, class... Parameters>
class Rule;
}

// Values that earlier steps made, for later ones to use. In a program they are called name1, name2, ...
template <class T>
class Pool {
 public:
  explicit Pool(std::string_view name) : slots_(name, [](void* value) { delete static_cast<T*>(value); }) {}

  // For values that no rule gives, such as those that exist from the start.
  void add(T value) { slots_.add_aloud(new T(std::move(value))); }

  // These see the values that have not been taken, oldest first.
  std::size_t size() const { return slots_.live().size(); }
  bool empty() const { return size() == 0; }
  detail::PoolIterator<T> begin() const { return {slots_.live().data()}; }
  detail::PoolIterator<T> end() const { return {slots_.live().data() + size()}; }

 private:
  template <class, class...>
  friend class detail::Rule;

  detail::PoolSlots slots_;
};

namespace detail {

// A rule that is being declared; `does` completes it. Its methods are public interface, but its name is not.
template <class Given, class... Parameters>
class [[nodiscard]] Rule {
 public:
  explicit Rule(RuleParts& parts) : parts_(parts) {}

  // A generated argument.
  template <class T>
  Rule<Given, Parameters..., T&&> arg(std::string_view name, const Gen<T>& generator) const {
    return arg(name, [generator]() -> const Gen<T>& { return generator; });
  }

  // An argument whose generator depends on the state: `choose()` returns it, at each call.
  template <class Choose, class T = typename std::decay_t<std::invoke_result_t<Choose&>>::value_type>
  Rule<Given, Parameters..., T&&> arg(std::string_view name, Choose choose) const {
    add_drawn_parameter(parts_, name, new DrawerOf<T, Choose>(std::move(choose)));
    return Rule<Given, Parameters..., T&&>(parts_);
  }

  // A value that stays in its pool. The rule waits until there is one.
  template <class T>
  Rule<Given, Parameters..., T&> arg(std::string_view name, Pool<T>& pool) const {
    add_pooled_parameter(parts_, name, pool.slots_, Use::borrow);
    return Rule<Given, Parameters..., T&>(parts_);
  }

  // A value that leaves its pool. No other argument of the call is the same one.
  template <class T>
  Rule<Given, Parameters..., T&&> takes(std::string_view name, Pool<T>& pool) const {
    add_pooled_parameter(parts_, name, pool.slots_, Use::take);
    return Rule<Given, Parameters..., T&&>(parts_);
  }

  // The action returns a T for this pool, or a std::optional<T> if it may have none.
  template <class T>
  Rule<T, Parameters...> gives(Pool<T>& pool) const {
    static_assert(std::is_void_v<Given>, "Coppice: a rule gives to one pool. Use Pool::add for the others");
    set_result_pool(parts_, pool.slots_);
    return Rule<T, Parameters...>(parts_);
  }

  // A precondition. It takes nothing, or all the arguments that have been declared so far.
  template <class Holds>
  Rule when(Holds holds) const {
    if constexpr (std::is_invocable_v<Holds&>) {
      add_precondition(parts_, callback<bool>(std::move(holds)));
    } else {
      static_assert(std::is_invocable_v<Holds&, const std::remove_reference_t<Parameters>&...>,
                    "Coppice: this precondition cannot take the rule's arguments. Give it no parameters, or "
                    "a const reference for each argument declared before it");
      add_argument_condition(parts_,
                             callback<bool, const std::remove_reference_t<Parameters>&...>(std::move(holds)));
    }
    return *this;
  }

  template <class Action>
  void does(Action action) const {
    static_assert(std::is_invocable_v<Action&, Parameters...>,
                  "Coppice: this action cannot take the rule's arguments. Give it one parameter for each "
                  "arg and takes, in order, by value or const reference (or T& for a value in a pool)");
    if constexpr (std::is_invocable_v<Action&, Parameters...>) {
      static_assert(std::is_void_v<std::invoke_result_t<Action&, Parameters...>> == std::is_void_v<Given>,
                    "Coppice: an action returns a value only for a pool. Pair the value with gives(pool), "
                    "or check it with COPPICE_CHECK and return nothing");
      set_action(parts_,
                 callback<void*, Parameters...>(Giver<Given, Action, Parameters...>{std::move(action)}));
    }
  }

 private:
  RuleParts& parts_;
};

}  // namespace detail

class Machine {
 public:
  Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  // Stored programs refer to a rule by its name. Earlier rules are simpler.
  detail::Rule<void> rule(std::string_view name, detail::Site site = detail::Site::here());

  // Runs before the first step and after each.
  template <class Check>
  void invariant(Check check) {
    static_assert(std::is_void_v<std::invoke_result_t<Check&>>,
                  "Coppice: an invariant returns nothing. Put its condition in COPPICE_CHECK");
    add_invariant(*parts_, detail::callback<void>(std::move(check)));
  }

  // Takes steps until the source ends, or no rule can run.
  void run(const Source& source, detail::Site site = detail::Site::here());

 private:
  std::unique_ptr<detail::MachineParts> parts_;
};

}  // namespace coppice
