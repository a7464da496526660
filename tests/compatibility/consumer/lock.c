/* Key-frames in a C library. */
#include <coppice/keyframe.hpp>

int opens(int first, int second) {
  COPPICE_KEYFRAME("first digit", first == 3);
  COPPICE_KEYFRAME("second digit", first == 3 && second == 7);
  return first == 3 && second == 7;
}
