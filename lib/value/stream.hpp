// The engine's half of gen::source(). A stream takes its draws from a tree, or from a stored value, and
// rewrites the source's node to hold exactly the draws made so far. A crash therefore keeps them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "base/json.hpp"
#include "coppice/detail/spec.hpp"

namespace coppice::detail {

// These make every stream finite.
constexpr std::uint32_t max_steps = 1000;
constexpr std::uint32_t max_draws = 20'000;

// In a stored source: how often more() was true, where the draws alone do not tell.
constexpr const char* steps_key = "$more";

// The label of a state machine's calls.
constexpr const char* calls_key = "$calls";

enum class Filling : std::uint8_t;

struct StreamPosition {
  std::uint32_t step = 0;
  std::uint32_t draw = 0;  // Draws made so far within the step.
};

class Stream {
 public:
  void open(const Node& tree, std::size_t index, const Json* stored);
  bool start_step();
  const Node& start_draw(std::string_view label, const Spec& generator);
  void finish_draw(std::string_view label, const Spec& generator, const Node& tree);
  void report_unused();
  StreamPosition position() const { return {recorded_->count - 1, step_->count}; }
  bool wants_values() const;

  // A call is a step of a state machine. The draws up to keep_call or drop_call are its arguments.
  bool start_call();
  const Json::Member* stored_call() const { return stored_call_; }  // Its rule and arguments. May be null.
  std::optional<std::uint64_t> planned_scalar(std::string_view label);
  void record_scalar(std::string_view label, const Spec& spec, std::uint64_t bits);
  void add_call_argument(std::string_view name, Json value);
  void call_diverged(std::string_view how, bool changes_meaning = false);
  void call_changed_meaning(std::string_view how) { call_diverged(how, true); }
  Json keep_call(std::string_view rule);  // Returns the arguments, if values are wanted.
  void drop_call();

 private:
  bool begin_step_if(bool stored_remains);
  void begin_step();
  const Node& record(const Node& draw);
  const Node* take_planned(std::uint64_t label);
  bool stored_steps_remain();
  const Json* next_stored(std::string_view label);
  Node take_stored(std::string_view label, const Spec& generator);

  std::size_t index_ = 0;
  Node* recorded_ = nullptr;
  Node* step_ = nullptr;
  std::uint32_t draws_ = 0;
  bool ended_ = false;
  bool recording_ = false;  // The draw under way.
  Filling outer_filling_{};

  std::span<const Node> planned_;  // The steps that have not begun.
  std::span<const Node> planned_draws_;
  std::uint64_t used_ = 0;  // A bit for each of the first planned draws.

  const Json* stored_ = nullptr;
  std::map<std::string, std::size_t, std::less<>> taken_;
  std::vector<std::string> asked_;  // The labels, by their first draws.
  unsigned idle_steps_ = 0;

  bool in_call_ = false;
  const Json::Member* stored_call_ = nullptr;
  Json call_arguments_;
};

// Before each execution. `stored` has the stored value of each source, in order, or is empty.
void reset_streams(std::vector<const Json*> stored = {});
void rewind_streams();  // To run the same input again.

// After a stored value's execution: reports the draws that nothing asked for.
void report_unused_draws();

StreamPosition stream_position();  // Of the first source.

}  // namespace coppice::detail
