#include "runner/campaign/board.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

constexpr Seconds redraw_period{0.25};
constexpr Seconds longest_silence{1800};  // In a log. Until then, each line comes at twice the time.

using Rows = std::vector<std::vector<std::string>>;

std::string state_of(const Entrant& entrant, bool is_final) {
  if (entrant.jobs > 0) return plural(entrant.jobs, "job");
  if (entrant.status == RunStatus::error || (is_final && entrant.turns > 0))
    return status_name(entrant.status);
  return is_final ? "not run" : "waiting";
}

Rows rows_for(const std::vector<const Entrant*>& entrants, bool is_final) {
  Rows rows{{"Property", "State", "Core time", "Executions", "Coverage", "Corpus", "Stalled", "Failures"}};
  for (const Entrant* entrant : entrants) {
    rows.push_back({entrant->name(), state_of(*entrant, is_final), format_duration(entrant->core_time),
                    abbreviated(static_cast<double>(entrant->total.executions)),
                    grouped(entrant->total.coverage), grouped(entrant->total.corpus_size),
                    format_duration(entrant->core_time - entrant->progressed_at),
                    grouped(entrant->ids.size())});
  }
  return rows;
}

std::vector<const Entrant*> pointers_to(const std::vector<Entrant>& entrants) {
  std::vector<const Entrant*> all;
  for (const Entrant& entrant : entrants) all.push_back(&entrant);
  return all;
}

std::size_t terminal_rows() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 ? size.ws_row : 24;
}

void control_terminal(const std::string& sequence) {
  std::fputs(sequence.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

std::string Board::totals(Seconds elapsed) const {
  SearchProgress all{elapsed};
  std::size_t failures = 0;
  for (const Entrant& entrant : entrants_) {
    all.executions += entrant.total.executions;
    all.coverage += entrant.total.coverage;
    failures += entrant.ids.size();
  }
  return concat(format_duration(elapsed), budget_ ? " of " + format_duration(*budget_) : "", ": ",
                plural(all.executions, "execution"), " at ", execution_rate(all), ", ",
                plural(all.coverage, "coverage point"), ", ", plural(failures, "failure"));
}

void Board::update(Seconds elapsed) {
  if (!is_terminal()) {
    if (elapsed < next_log_line_) return;
    next_log_line_ = elapsed + std::min(elapsed, longest_silence);
    return print_line(totals(elapsed));
  }
  if (lines_showing_ > 0 && elapsed - drawn_at_ < redraw_period) return;
  drawn_at_ = elapsed;
  // What scrolled off the screen or wrapped could not be erased.
  std::vector<const Entrant*> shown = pointers_to(entrants_);
  const std::size_t room = std::max<std::size_t>(terminal_rows(), 4) - 3;
  if (shown.size() > room) {
    std::stable_partition(shown.begin(), shown.end(),
                          [](const Entrant* entrant) { return entrant->jobs > 0; });
    shown.resize(room);
  }
  const std::size_t hidden = entrants_.size() - shown.size();
  erase();
  control_terminal("\033[?7l");
  print_table(rows_for(shown, false));
  print_line(concat(totals(elapsed), hidden > 0 ? concat("; ", hidden, " more not shown") : ""));
  control_terminal("\033[?7h");
  lines_showing_ = shown.size() + 2;
}

void Board::erase() {
  if (lines_showing_ > 0) control_terminal(concat("\033[", lines_showing_, "F\033[J"));
  lines_showing_ = 0;
}

void Board::finish(Seconds elapsed) {
  erase();
  print_table(rows_for(pointers_to(entrants_), true));
  print_line(concat(interrupted() ? "Interrupted after " : "Finished after ", totals(elapsed)));
}

}  // namespace coppice::detail
