// What a library's scratch copy calls. The probe has no instrumentation, so no tool sees what a fault waits
// for.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void probe_execution(void);
void probe_fault(int number, long long a, long long b, long long c);

#ifdef __cplusplus
}
#define PLANTED_FAULT(number, a, b, c)        \
  (__builtin_is_constant_evaluated() ? void() \
                                     : probe_fault(number, (long long)(a), (long long)(b), (long long)(c)))
#else
#define PLANTED_FAULT(number, a, b, c) probe_fault(number, (long long)(a), (long long)(b), (long long)(c))
#endif
