// The tests of `coppice coverage` find lines here by their marks.
int audit(int code) {
  int sum = code;  // audited
  sum *= 3;
  return sum;
}

int gate(int code) {
  int opened = 0;      // entered
  if (code == 5000) {  // large blocker
    opened = 1;
    opened += audit(code);
  }
  if (code < -7) {  // small blocker
    opened = 2;
  }
  if (code > 50) {
    opened = 3;  // taken
  }
  if (code == 77) {
    volatile int* nowhere = nullptr;  // crashing
    opened = *nowhere;
  }
  return opened;
}
