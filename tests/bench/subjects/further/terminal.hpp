// The cursor of a 24 by 80 terminal, under control characters and the common VT100 escape sequences.
//
// Domain: 0..256 bytes of any value. More bytes hold vacuously.
// Property: the cursor is always on the screen, and between the margins while origin mode is on.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

namespace subjects::terminal {

struct Input {
  std::string output;
};

inline constexpr int kRows = 24, kColumns = 80;

struct Terminal {
  enum class State { Text, Escape, Sequence };

  bool planted;
  State state = State::Text;
  std::array<int, 2> numbers{};
  std::size_t current = 0;
  bool is_private = false, origin_mode = false;
  int row = 0, column = 0, saved_row = 0, saved_column = 0, top = 0, bottom = kRows - 1;

  int first_row() const { return origin_mode ? top : 0; }
  int last_row() const { return origin_mode ? bottom : kRows - 1; }

  void move_to(int new_row, int new_column) {
    row = std::clamp(new_row, first_row(), last_row());
    column = std::clamp(new_column, 0, kColumns - 1);
  }

  void feed(unsigned char byte) {
    if (byte == 0x1b)
      state = State::Escape;
    else if (state == State::Escape)
      escape(byte);
    else if (state == State::Sequence)
      sequence(byte);
    else if (byte == '\n')
      move_to(row + (row != bottom), column);
    else if (byte == '\r')
      column = 0;
    else if (byte == '\b')
      move_to(row, column - 1);
    else if (byte >= ' ')
      move_to(row, column + 1);
  }

  void escape(unsigned char byte) {
    state = byte == '[' ? State::Sequence : State::Text;
    numbers = {}, current = 0, is_private = false;
    if (byte == 'c') *this = Terminal{planted};
    if (byte == 'M') move_to(row - (row != top), column);
    if (byte == '7') saved_row = row, saved_column = column;
    if (byte == '8') row = saved_row, column = saved_column;
    if (byte == '8' && !planted) move_to(row, column);
  }

  void sequence(unsigned char byte) {
    if (byte == '?')
      is_private = true;
    else if (byte == ';')
      ++current;
    else if (byte >= '@')
      command(byte);
    else if (byte >= '0' && byte <= '9' && current < numbers.size())
      numbers[current] = std::min(numbers[current] * 10 + (byte - '0'), 9999);
  }

  void command(unsigned char letter) {
    state = State::Text;
    const int count = std::max(numbers[0], 1);
    switch (letter) {
      case 'A': return move_to(row - count, column);
      case 'B': return move_to(row + count, column);
      case 'C': return move_to(row, column + count);
      case 'D': return move_to(row, column - count);
      case 'H': return move_to(first_row() + count - 1, numbers[1] - 1);
      case 'h':
      case 'l':
        if (!is_private || numbers[0] != 6) return;
        origin_mode = letter == 'h';
        return move_to(0, 0);
      case 'r': {
        const int last = numbers[1] == 0 ? kRows : numbers[1];
        if (count >= last || last > kRows) return;
        top = count - 1, bottom = last - 1;
        return move_to(0, 0);
      }
    }
  }
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.output.size() > 256) return true;
  Terminal terminal{planted};
  for (char byte : input.output) {
    terminal.feed(static_cast<unsigned char>(byte));
    if (terminal.row < terminal.first_row() || terminal.row > terminal.last_row()) return false;
    if (terminal.column < 0 || terminal.column >= kColumns) return false;
  }
  return true;
}

}  // namespace subjects::terminal
