// Writes to the terminal or the log, a whole line at a time.
#include "runner/system/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

bool status_showing = false;
std::size_t bytes_printed = 0;

void write_now(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
  bytes_printed += text.size();
}

void write_line(std::FILE* stream, std::string_view text) {
  if (status_showing) write_now(stdout, erase_line);
  status_showing = false;
  write_now(stream, concat(text, text.ends_with('\n') ? "" : "\n"));
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_line(std::string_view text) { write_line(stdout, text); }
void print_aside(std::string_view text) { write_line(stderr, text); }
void print_warning(std::string_view text) { write_line(stderr, concat("warning: ", text)); }
void print_error(std::string_view text) { write_line(stderr, concat("error: ", text)); }

void print_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (std::vector<std::string> row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) row[i].resize(widths[i], ' ');
    print_line(join(row, "  "));
  }
}

bool is_terminal() {
  static const bool terminal = isatty(STDOUT_FILENO) != 0 && environment_variable("TERM") != "dumb";
  return terminal;
}

void show_status(std::string_view text) {
  if (!is_terminal()) return;
  // A line that wrapped could not be erased.
  write_now(stdout, concat(erase_line, text.substr(0, terminal_columns() - 1)));
  status_showing = true;
}

std::string coloured(Colour colour, std::string_view text) {
  if (!is_terminal() || environment_variable("NO_COLOR")) return std::string(text);
  return concat("\033[1;", static_cast<int>(colour), 'm', text, "\033[0m");
}

void keep_output_in_ctest(bool passed) {
  const std::size_t ctest_limit = passed ? 1024 : 300 * 1024;
  if (bytes_printed > ctest_limit && environment_variable("CTEST_INTERACTIVE_DEBUG_MODE")) {
    print_line("CTEST_FULL_OUTPUT");
  }
}

std::string pasteable(const std::vector<std::string>& words, const std::vector<std::string>& flags) {
  std::string command = shell_quoted(own_program_name());
  for (const std::string& word : words) command += ' ' + shell_quoted(word);
  for (const std::string& flag : flags) command += ' ' + shell_quoted(flag);
  return printable(command);
}

}  // namespace coppice::detail
