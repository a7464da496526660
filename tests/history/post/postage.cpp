#include "post.hpp"

int postage_cents(int grams, bool express) {
  int cents = 300;
  if (grams > 2000) cents += grams / 10;
  if (express) cents *= 2;
  return cents;
}
