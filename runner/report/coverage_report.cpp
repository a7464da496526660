#include "runner/report/coverage_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_printed_blockers = 10;
constexpr std::size_t max_printed_functions = 12;

struct CoverageTotals {
  std::size_t lines = 0;
  std::size_t lines_reached = 0;
  std::size_t functions = 0;
  std::size_t functions_reached = 0;

  CoverageTotals& add(const FileCoverage& file) {
    lines += file.lines.size();
    lines_reached += file.lines_reached();
    functions += file.functions.size();
    functions_reached += file.functions_reached();
    return *this;
  }

  std::vector<std::string> row(const std::string& name) const {
    return {name, concat(grouped(lines_reached), " of ", grouped(lines)),
            concat(100 * lines_reached / std::max<std::size_t>(lines, 1), '%'),
            concat(grouped(functions_reached), " of ", grouped(functions))};
  }

  Json json() const {
    return Json::object({{"lines", lines},
                         {"lines_reached", lines_reached},
                         {"functions", functions},
                         {"functions_reached", functions_reached}});
  }
};

struct UncalledFunction {
  std::string name;
  std::string file;  // Empty for one that is not linked.
  int line = 0;
};

std::vector<UncalledFunction> uncalled_functions(const SourceCoverage& coverage) {
  std::vector<UncalledFunction> all;
  for (const auto& [path, file] : coverage.files) {
    for (const auto& [line, function] : file.functions) {
      if (function.inputs == 0) all.push_back({function.name, path, line});
    }
  }
  for (const std::string& name : coverage.unlinked) all.push_back({name, {}, 0});
  return all;
}

void print_blockers(const SourceCoverage& coverage) {
  if (coverage.blockers.empty()) return;
  print_line("\nBlockers: branches that inputs reach but never take");
  std::vector<std::vector<std::string>> rows;
  for (const Blocker& blocker : coverage.blockers) {
    if (rows.size() == max_printed_blockers) break;
    rows.push_back({printable(concat("  ", path_within(blocker.file, coverage.top), ':', blocker.line)),
                    describe_blocker(blocker)});
  }
  print_table(rows);
  if (coverage.blockers.size() > rows.size())
    print_line(concat("  and ", grouped(coverage.blockers.size() - rows.size()),
                      " more, which --json and `coppice report` list"));
}

void print_uncalled(const SourceCoverage& coverage) {
  const std::vector<UncalledFunction> uncalled = uncalled_functions(coverage);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(uncalled.size(), max_printed_functions); ++i)
    names.push_back(excerpt(uncalled[i].name, 100));
  if (names.empty()) return;
  const std::size_t more = uncalled.size() - names.size();
  print_line(concat("\nNever called: ", join(names, ", "),
                    more > 0 ? concat(", and ", grouped(more), " more") : ""));
}

// The format has no escapes, and a function's name ends at a comma.
std::string lcov_text(std::string text, std::string_view forbidden) {
  std::ranges::replace_if(
      text, [&](char letter) { return forbidden.find(letter) != forbidden.npos; }, ' ');
  return text;
}

}  // namespace

std::string describe_blocker(const Blocker& blocker) {
  return concat(
      plural(blocker.lines_behind, "line"), " behind it; reached by ", plural(blocker.inputs, "input"),
      blocker.closest ? concat("; closest: ", blocker.closest->left, " against ", blocker.closest->right)
                      : "");
}

void print_coverage(const SourceCoverage& coverage) {
  std::vector<std::vector<std::string>> rows{{"File", "Lines", "", "Functions"}};
  CoverageTotals totals;
  for (const auto& [path, file] : coverage.files) {
    rows.push_back(CoverageTotals().add(file).row(printable(path_within(path, coverage.top))));
    totals.add(file);
  }
  rows.push_back(totals.row(concat("In all, by ", plural(coverage.inputs, "input"))));
  print_table(rows);
  print_blockers(coverage);
  print_uncalled(coverage);
}

std::string coverage_lcov(const SourceCoverage& coverage) {
  std::string text;
  for (const auto& [path, file] : coverage.files) {
    text += concat("TN:\nSF:", lcov_text(path, "\r\n"), '\n');
    std::set<std::string> names;
    std::string counts;
    for (const auto& [line, function] : file.functions) {
      std::string name = lcov_text(function.name, ",\r\n");
      if (!names.insert(name).second) name += concat('@', line);  // An overload.
      text += concat("FN:", line, ',', name, '\n');
      counts += concat("FNDA:", function.inputs, ',', name, '\n');
    }
    text += concat(counts, "FNF:", file.functions.size(), "\nFNH:", file.functions_reached(), '\n');
    for (const auto& [line, inputs] : file.lines) text += concat("DA:", line, ',', inputs, '\n');
    text += concat("LF:", file.lines.size(), "\nLH:", file.lines_reached(), "\nend_of_record\n");
  }
  return text;
}

Json coverage_json(const SourceCoverage& coverage) {
  CoverageTotals totals;
  Json files = Json::array();
  for (const auto& [path, file] : coverage.files) {
    Json run = Json::array();
    Json missed = Json::array();
    for (const auto& [line, inputs] : file.lines) (inputs > 0 ? run : missed).push(line);
    Json json = CoverageTotals().add(file).json();
    json.set("file", path);
    json.set("run", std::move(run));
    json.set("missed", std::move(missed));
    files.push(std::move(json));
    totals.add(file);
  }
  Json blockers = Json::array();
  for (const Blocker& blocker : coverage.blockers) {
    blockers.push(Json::object(
        {{"file", blocker.file},
         {"line", blocker.line},
         {"lines_behind", blocker.lines_behind},
         {"inputs", blocker.inputs},
         {"closest",
          blocker.closest ? Json::array({blocker.closest->left, blocker.closest->right}) : Json()}}));
  }
  Json uncalled = Json::array();
  for (const auto& [name, file, line] : uncalled_functions(coverage))
    uncalled.push(Json::object({{"name", name},
                                {"file", file.empty() ? Json() : Json(file)},
                                {"line", file.empty() ? Json() : Json(line)}}));
  Json json = totals.json();
  json.set("inputs", coverage.inputs);
  json.set("files", std::move(files));
  json.set("blockers", std::move(blockers));
  json.set("uncalled", std::move(uncalled));
  json.set("problems", Json::array_of(coverage.problems));
  return json;
}

}  // namespace coppice::detail
