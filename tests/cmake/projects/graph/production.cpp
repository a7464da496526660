// The user's own program, which must get no twin.
#include "probes.h"

int main() { return count_twins() + in_vendor(); }
