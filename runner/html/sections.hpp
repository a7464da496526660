// The parts of the HTML report.
#pragma once

#include <optional>
#include <vector>

#include "runner/aim/line_reach.hpp"
#include "runner/coverage/source_coverage.hpp"
#include "runner/html/markup.hpp"
#include "runner/project/workspace.hpp"

namespace coppice::detail {

struct PropertyRuns {
  PropertyKey key;
  std::vector<RunRecord> runs;  // Newest first, and never empty.

  const RunRecord& last_search() const;  // Or the last run, if none searched.
};

Html failure_card(Workspace& workspace, const Failure& failure, const FailureHistory& history);

Html property_table(const std::vector<PropertyRuns>& properties);
Html property_card(Workspace& workspace, const PropertyRuns& property, const std::vector<Json>& kept_inputs);
Html input_picture(const std::vector<Json>& inputs);

Html annotated_source(const SourceCoverage& coverage);

// `revision` is the one at which the lines were counted.
Html changed_files(Workspace& workspace, const LineReach& reach, const Revision& revision);

// A state or a status, in its colour.
inline Html badge(const std::string& word) {
  const bool is_good = word == "passed" || word == "fixed" || word == "reached";
  const bool is_bad = word == "failed" || word == "error" || word == "open" || word == "regressed";
  return styled("span", is_good ? "badge good" : is_bad ? "badge bad" : "badge doubt", word);
}

}  // namespace coppice::detail
