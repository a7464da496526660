// Decides how much longer an `auto` budget searches a property that runs changed code.
#pragma once

#include <optional>
#include <string>

#include "runner/run/context.hpp"

namespace coppice::detail {

// The search goes on in rounds, until enough inputs have run each part of the change that the property
// reaches.
class ChangeSearch {
 public:
  // After the warm search's first round. The run's search includes `fresh`, the fresh search's time.
  ChangeSearch(RunContext& context, Seconds fresh) : context_(context), fresh_(fresh) {}

  // Absent when the search is over. `share_left` is of a total budget. Adds to the run's budget, and says
  // why.
  std::optional<Seconds> next_round(std::optional<Seconds> share_left);

 private:
  std::string fingerprint() const;
  bool was_searched_before();
  void conclude(const std::string& ending);

  RunContext& context_;
  Seconds fresh_;
  bool has_begun_ = false;
};

}  // namespace coppice::detail
