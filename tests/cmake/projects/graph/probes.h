// Each function returns 1 from a twin, and 0 from an original.
#pragma once

#if defined(COPPICE_PROPERTY_TEST) && !defined(NDEBUG)
#define IS_TWIN 1
#else
#define IS_TWIN 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)
int in_core(void);
int in_conditional_source(void);
int in_generated_source(void);
int in_plugin(void);
int in_objects(void);
int in_embedded(void);
int in_zipped(void);
int in_c(void);
int in_vendor(void);
int in_vendor_base(void);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

// How many of the eight probes behind graph::facade are twins.
static inline int count_twins(void) {
  return in_core() + in_conditional_source() + in_generated_source() + in_plugin() + in_objects() +
         in_embedded() + in_zipped() + in_c();
}
