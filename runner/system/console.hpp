// Everything that the runner prints goes through here, so that a status line never mixes with other text.
// Callers make users' text printable first.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

void print_line(std::string_view text);
void print_aside(std::string_view text);  // These three go to standard error.
void print_warning(std::string_view text);
void print_error(std::string_view text);

// Columns two spaces apart.
void print_table(const std::vector<std::vector<std::string>>& rows);

bool is_terminal();
void show_status(std::string_view text);  // Replaces the last one. Only a terminal gets it.

enum class Colour : std::uint8_t { red = 31, green = 32, yellow = 33 };
std::string coloured(Colour colour, std::string_view text);

// Asks CTest to keep all that was printed, where it would cut it.
void keep_output_in_ctest(bool passed);

// A `coppice` command that works when pasted into a shell.
std::string pasteable(const std::vector<std::string>& words, const std::vector<std::string>& flags = {});

}  // namespace coppice::detail
