// What runs at the start and the end of a worker, and how a property steps aside.
#pragma once

#include <string_view>

#include "coppice/detail/macros.hpp"
#include "coppice/detail/spec.hpp"

// COPPICE_SETUP() { ... } runs once in each worker, before any input.
#define COPPICE_SETUP() COPPICE_DETAIL_HOOK(setup, COPPICE_DETAIL_JOIN(coppice_setup_, __COUNTER__))

// COPPICE_TEARDOWN() { ... } runs once in each worker that ends in order, before static destructors.
#define COPPICE_TEARDOWN() COPPICE_DETAIL_HOOK(teardown, COPPICE_DETAIL_JOIN(coppice_teardown_, __COUNTER__))

// In set-up or in a body: the property cannot be tested here, and is reported as skipped.
#define COPPICE_SKIP(reason) ::coppice::detail::skip_property(reason, {__FILE__, __LINE__})

#define COPPICE_DETAIL_HOOK(moment, function)                                 \
  static void function();                                                     \
  static const ::coppice::detail::Hook COPPICE_DETAIL_JOIN(function, _entry){ \
      ::coppice::detail::Hook::Moment::moment, function};                     \
  static void function()

namespace coppice::detail {

// It registers itself when constructed, and must have static storage.
struct Hook {
  enum class Moment : bool { setup, teardown };

  Hook(Moment moment, void (*run)());

  Moment moment;
  void (*run)();
  const Hook* next;
};

void record_skip(std::string_view reason, Site site);                 // For a framework's own skip.
[[noreturn]] void skip_property(std::string_view reason, Site site);  // Also leaves the body.

}  // namespace coppice::detail
