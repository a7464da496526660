// Decides, round by round, whether an `auto` budget searches on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/execute/derived_keyframes.hpp"

namespace coppice::detail {

// Each kind of evidence asks for some length of search. It ends when the longest has been met.
class FurtherSearch {
 public:
  // Before the warm search's first round. `trace_cost` is that of the dearest, or 0.
  FurtherSearch(RunContext& context, DerivedKeyframes& keyframes, bool has_history, Seconds trace_cost);

  void weigh_evidence();  // After each round.
  bool is_gaining() const;

  // Absent when the search is over. `share_left` is of a total budget. Adds to the run's budget.
  std::optional<Seconds> next_round(std::optional<Seconds> share_left);

  // Why it ended when it did. Empty if nothing asked for more than the first round.
  const std::string& reason() const { return reason_; }

 private:
  // Of the warm search, in this run and the earlier ones that stopped short.
  struct Effort {
    Seconds time{};
    std::uint64_t executions = 0;
    std::uint64_t inputs = 0;  // Through the least run part of the change.
  };

  struct Need {
    Seconds time;
    std::string cause;  // "it runs changed code"
    std::string met;    // "1,200 inputs had reached codec.cpp:7"
    std::string unmet;  // "only 120 inputs had reached codec.cpp:7"
    bool is_discovery = false;
  };

  void add_needs_of_change(const Exposure& exposure);
  void add_need_of_lost();
  void add_need_of_discovery();
  std::string fingerprint() const;
  void recall();
  void conclude(const std::string& reason, bool is_done);

  RunContext& context_;
  DerivedKeyframes& keyframes_;
  bool has_history_;
  Seconds trace_cost_;
  SearchProgress fresh_;
  bool has_recalled_ = false;
  bool was_done_earlier_ = false;
  bool runs_change_ = false;
  Effort earlier_;
  Effort effort_;
  std::vector<Need> needs_;
  std::string reason_;
};

}  // namespace coppice::detail
