// The untyped half of a state machine. Arguments travel as pointers, so its logic is compiled once and
// stays out of the coverage.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "coppice/source.hpp"

namespace coppice::detail {

struct MachineParts;
struct RuleParts;

template <class Result>
struct Callback {
  virtual ~Callback() = default;
  virtual Result call(void* const* arguments) = 0;
};

template <class Result, class Function, class Indices, class... Parameters>
struct CallbackOf;

template <class Result, class Function, std::size_t... I, class... Parameters>
struct CallbackOf<Result, Function, std::index_sequence<I...>, Parameters...> final : Callback<Result> {
  explicit CallbackOf(Function given) : function(std::move(given)) {}
  Result call([[maybe_unused]] void* const* arguments) override {
    return static_cast<Result>(function(
        static_cast<Parameters>(*static_cast<std::remove_reference_t<Parameters>*>(arguments[I]))...));
  }
  Function function;
};

template <class Result, class... Parameters, class Function>
Callback<Result>* callback(Function function) {
  return new CallbackOf<Result, Function, std::index_sequence_for<Parameters...>, Parameters...>(
      std::move(function));
}

// Runs an action, and returns a new value for its pool, or null.
template <class Given, class Action, class... Parameters>
struct Giver {
  void* operator()(Parameters... arguments) {
    if constexpr (std::is_void_v<Given>) {
      action(static_cast<Parameters>(arguments)...);
      return nullptr;
    } else if constexpr (std::is_same_v<std::invoke_result_t<Action&, Parameters...>, std::optional<Given>>) {
      std::optional<Given> value = action(static_cast<Parameters>(arguments)...);
      return value ? new Given(std::move(*value)) : nullptr;
    } else {
      return new Given(action(static_cast<Parameters>(arguments)...));
    }
  }
  Action action;
};

struct Drawer {
  virtual ~Drawer() = default;
  virtual void* draw(const Source& source, std::string_view label) = 0;  // Valid until the next draw.
};

template <class T, class Choose>
struct DrawerOf final : Drawer {
  explicit DrawerOf(Choose given) : choose(std::move(given)) {}
  void* draw(const Source& source, std::string_view label) override {
    return std::addressof(value.emplace(source.draw(label, choose())));
  }
  Choose choose;
  std::optional<T> value;
};

// Owns a pool's values. Each is numbered as it arrives, and keeps its number when others are taken.
class PoolSlots {
 public:
  struct Slot {
    std::size_t number;
    void* value;
  };
  using Owned = std::unique_ptr<void, void (*)(void*)>;

  PoolSlots(std::string_view name, void (*destroy)(void*));
  PoolSlots(const PoolSlots&) = delete;
  PoolSlots& operator=(const PoolSlots&) = delete;
  ~PoolSlots();

  const std::string& name() const { return name_; }
  std::string name_of(std::size_t number) const;
  std::span<const Slot> live() const;  // By number.
  std::size_t numbered() const { return numbered_; }

  std::size_t reserve() { return numbered_++; }
  void fill(std::size_t number, void* value);
  void add_aloud(void* value);  // Says in the program where the value came from.
  Owned take(std::size_t number);

 private:
  struct Live;  // Out of sight, since _GLIBCXX_DEBUG changes a vector's layout in the test but not in the
                // engine.

  std::string name_;
  void (*destroy_)(void*);
  std::unique_ptr<Live> live_;
  std::size_t numbered_ = 0;
};

template <class T>
struct PoolIterator {
  using iterator_category = std::forward_iterator_tag;
  using value_type = T;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  T& operator*() const { return *static_cast<T*>(slot->value); }
  T* operator->() const { return static_cast<T*>(slot->value); }
  PoolIterator& operator++() { return ++slot, *this; }
  PoolIterator operator++(int) { return {slot++}; }
  bool operator==(const PoolIterator&) const = default;

  const PoolSlots::Slot* slot = nullptr;
};

enum class Use : std::uint8_t { borrow, take };

// These take over the drawers and callbacks.
void add_drawn_parameter(RuleParts& rule, std::string_view name, Drawer* drawer);
void add_pooled_parameter(RuleParts& rule, std::string_view name, PoolSlots& pool, Use use);
void set_result_pool(RuleParts& rule, PoolSlots& pool);
void add_precondition(RuleParts& rule, Callback<bool>* holds);
void add_argument_condition(RuleParts& rule, Callback<bool>* holds);
void set_action(RuleParts& rule, Callback<void*>* action);
void add_invariant(MachineParts& machine, Callback<void>* check);

}  // namespace coppice::detail
