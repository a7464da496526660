// Every module that has held code in this process. One that is closed and opened again keeps its entry.
//
// Coverage callbacks come here, from any thread and from signal handlers. So nothing here allocates, and
// nothing uses a std:: template, whose instance the linker may take from the instrumented code.
#pragma once

#include <cstdint>

#include "coverage/modules.hpp"

namespace coppice::detail {

constexpr std::uint32_t max_code_modules = 1024;
constexpr std::size_t max_module_path = 4096;

struct CodeModule {
  AddressRange code;  // At run time. Its end is zero while it is not loaded.
  std::uint64_t code_size;
  std::uint64_t load_bias;
  bool is_linked;              // It was there from the start, as against opened with dlopen.
  std::uint64_t name_hash;     // Of the name that the dynamic linker knows it by.
  char path[max_module_path];  // Absolute, with symbolic links resolved.
  bool is_system;              // A library under /lib or /usr/lib.

  bool is_loaded() const { return code.end != 0; }
};

// Modules are numbered in the order in which they were first loaded, so the executable is 0.
std::uint32_t code_module_count();
const CodeModule& code_module(std::uint32_t number);

// The number of the loaded module that holds this run-time address, or max_code_modules.
std::uint32_t code_module_holding(std::uint64_t address);

// Catches up with the dynamic linker. If anything was loaded or closed, calls `changed` under its lock.
void refresh_code_modules(void (*changed)());

// Rises whenever that finds a change, even if it was only that a library was closed and opened again.
std::uint64_t loader_changes();

// For paths. The library's functions would be observed, or checked by a sanitizer.
std::uint64_t hash_of_path(const char* path);
bool is_same_path(const volatile char* left, const volatile char* right);
void copy_path(volatile char* to, const volatile char* from);

}  // namespace coppice::detail
