#include "table.hpp"

void Table::add() { ++size; }

bool is_password(const char* text) {
  if (text[0] != 'k') return false;
  if (text[1] != '#') return false;
  if (text[2] != '9') return false;
  return text[3] == 'Q';
}
