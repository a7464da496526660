/* COPPICE_KEYFRAME("name", predicate): a named, pure predicate over the system's state. Each true evaluation
 * in a property test is an event. Anywhere else it compiles to nothing, and the predicate is not evaluated.
 * The name is an ordinary string literal.
 *
 * This header stands alone, and is valid C99 and C++11. */
#pragma once

#ifndef COPPICE_PROPERTY_TEST

/* Unlike sizeof, `0 &&` admits lambdas, and counts as a use of all that the predicate names. */
#define COPPICE_KEYFRAME(name, ...) ((void)sizeof("" name), (void)(0 && (__VA_ARGS__)))

#else

#ifdef __cplusplus
#define COPPICE_DETAIL_AT_RUN_TIME !__builtin_is_constant_evaluated()
extern "C" {
#else
#define COPPICE_DETAIL_AT_RUN_TIME 1
#endif
__attribute__((visibility("default"), nothrow)) void coppice_keyframe_reached(const char* name);
#ifdef __cplusplus
}
#endif

#define COPPICE_KEYFRAME(name, ...) \
  (COPPICE_DETAIL_AT_RUN_TIME ? COPPICE_DETAIL_KEYFRAME(name, __VA_ARGS__) : (void)0)

#define COPPICE_DETAIL_KEYFRAME(name, ...)              \
  __extension__({                                       \
    COPPICE_DETAIL_DECLARE_KEYFRAME(name);              \
    if (__VA_ARGS__) coppice_keyframe_reached("" name); \
  })

/* An ELF note lets a binary list the key-frames that never ran. A static variable would not do: a constexpr
 * function can have none, and GCC ignores or rejects its section in templates and inline functions. */
#define COPPICE_DETAIL_DECLARE_KEYFRAME(name)                \
  __asm__(                                                   \
      ".pushsection .note.coppice,\"a\",%note\n"             \
      ".balign 4\n.long 8, 2f - 1f, 1\n.asciz \"Coppice\"\n" \
      "1: .ascii " #name "\n.byte 0\n2: .balign 4\n.popsection")

#endif
