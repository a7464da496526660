/* Not instrumented, so that no search can steer towards a digest. */
unsigned long long digest(const char* text) {
  unsigned long long sum = 0;
  for (; *text != '\0'; ++text) sum = sum * 1000003 + (unsigned char)*text;
  return sum;
}
