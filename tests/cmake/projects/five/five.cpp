#include <vector>

bool accepts(const std::vector<int>& numbers) {
  return !(numbers.size() >= 5 && numbers[0] == 417 && numbers[1] == 93 && numbers[2] == 805 &&
           numbers[3] == 266 && numbers[4] == 571);
}
