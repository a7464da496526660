// What the macros of <coppice/property.hpp> tell the engine before main().
#pragma once

#include <cstddef>

#include "coppice/detail/spec.hpp"

namespace coppice::detail {

// It registers itself when constructed, and must have static storage.
struct Property {
  using Generators = const void*;

  Property(const char* name, Site site, Generators (*make_generators)(Spec& arguments),
           void (*execute)(Generators, const Node* arguments));

  const char* name;
  Site site;
  Generators (*make_generators)(Spec& arguments);
  void (*execute)(Generators, const Node* arguments);
  const Property* next;
};

// "sorts.long" for "sorts", "(int, long)" and 1. The text lasts as long as the program.
const char* typed_property_name(const char* name, const char* types, std::size_t index);

// What COPPICE_SETTINGS may set. Each means what the option of add_property_test means.
struct SettingValues {
  const char* budget = nullptr;
  const char* min_budget = nullptr;
  const char* max_budget = nullptr;
  const char* input_timeout = nullptr;
  const char* memory_limit = nullptr;
  unsigned jobs = 0;
};

// It registers itself when constructed, and must have static storage.
struct OwnSettings {
  OwnSettings(const char* property, Site site, void (*assign)(SettingValues&));

  const char* property;
  Site site;
  void (*assign)(SettingValues&);
  const OwnSettings* next;
};

}  // namespace coppice::detail
