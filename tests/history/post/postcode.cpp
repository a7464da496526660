#include "post.hpp"

int district_of(const char* postcode) {
  while (*postcode >= 'A' && *postcode <= 'Z') ++postcode;
  int district = 0;
  for (; *postcode >= '0' && *postcode <= '9' && district < 10; ++postcode) {
    district = 10 * district + (*postcode - '0');
  }
  return *postcode == ' ' ? district : -1;
}
