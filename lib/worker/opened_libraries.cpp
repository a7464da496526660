// A library may be opened, used and closed within one execution, so the moment to plant is when a symbol is
// looked up. dlopen itself cannot be wrapped, because it searches the run path of its caller.
#include "worker/opened_libraries.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <bitset>

#include "base/error.hpp"
#include "base/wire.hpp"
#include "coppice/detail/scopes.hpp"
#include "coverage/breakpoints.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/imports.hpp"
#include "coverage/reach_table.hpp"
#include "tree/random.hpp"
#include "worker/coverage_sources.hpp"
#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

// Until a library has been opened, the dynamic linker is asked only once in this many executions.
constexpr std::uint64_t executions_between_looks = 256;

// A test that builds a new library for each input would spend its time waiting for blocks.
constexpr std::size_t max_asked_libraries = 256;

void* look_up_symbol(void* handle, const char* name);
void* (*real_dlsym)(void*, const char*) = nullptr;

std::uint64_t stamp_of_library(const char* path) {
  struct stat file {};
  stat(path, &file);
  return mix(mix(file.st_ino, static_cast<std::uint64_t>(file.st_mtim.tv_sec)),
             static_cast<std::uint64_t>(file.st_mtim.tv_nsec));
}

// The wait is not the input's time.
void ask_for_blocks(ReachTable::Module& entry) {
  entry.advance_to(ReachTable::Stage::asked);
  const Phase phase = status->phase.exchange(Phase::idle);
  while (entry.current_stage() == ReachTable::Stage::asked) usleep(500);
  status->phase = phase;
}

class OpenedLibraries {
 public:
  // `wanted` is a handle that the user's own code has, or null.
  void catch_up(void* wanted = nullptr) {
    if (is_busy_.exchange(true, std::memory_order_acquire)) return;  // Planting looks symbols up too.
    const EngineScope scope;
    if (real_dlsym == nullptr) real_dlsym = reinterpret_cast<decltype(real_dlsym)>(dlsym(RTLD_NEXT, "dlsym"));
    refresh_points();
    const bool is_newly_wanted = wanted != nullptr && want(wanted);
    if (std::exchange(seen_changes_, loader_changes()) != loader_changes() || is_newly_wanted) {
      const std::size_t users_slots = hits.touched().size();
      const std::uint8_t watching = std::exchange(comparisons.watching, Comparisons::nothing_more);
      follow_loader();
      comparisons.watching = watching;
      hits.keep_first(users_slots);
    }
    is_busy_.store(false, std::memory_order_release);
  }

  void start_watching() {
    is_watching_ = shared_reach() != nullptr && shared_reach()->answers_for_blocks;
    seen_changes_ = 0;
    catch_up();
  }

  void begin() {
    if (has_opened_ || executions_++ % executions_between_looks == 0) catch_up();
    is_in_body_ = true;
    for (std::size_t i = 0; i < watched_count_; ++i) watched_[i].breakpoints->begin();
  }

  void end() {
    if (watched_count_ > 0) catch_up();
    is_in_body_ = false;
    for (std::size_t i = 0; i < watched_count_; ++i) watched_[i].breakpoints->end();
  }

 private:
  struct Watched {
    const ReachTable::Module* entry;
    Breakpoints* breakpoints;
  };

  // Of the system's libraries, only these are watched: the rest are the C library's converters, drivers and
  // the like.
  bool want(void* handle) {
    const std::uint64_t load_bias = static_cast<const link_map*>(handle)->l_addr;
    for (std::uint32_t number = 0; number < code_module_count(); ++number) {
      const CodeModule& module = code_module(number);
      if (module.is_loaded() && module.load_bias == load_bias && !module.is_linked && !is_wanted_[number])
        return is_wanted_[number] = true;
    }
    return false;
  }

  void follow_loader() {
    const std::vector<LoadedModule> loaded = loaded_modules();
    for (const Watched& each : std::span(watched_, watched_count_)) {
      const bool is_same_file = stamp_of_library(each.entry->path) == each.entry->file_stamp;
      each.breakpoints->follow_loader(is_same_file ? std::span(loaded) : std::span<const LoadedModule>());
      if (const LoadedModule* library = module_named(loaded, each.entry->path))
        redirect_comparisons(*library);
    }
    const ImportRedirect lookup[] = {{"dlsym", reinterpret_cast<const void*>(look_up_symbol)}};
    for (const LoadedModule& library : loaded) {
      const std::uint32_t number =
          library.code.empty() ? max_code_modules : code_module_holding(library.code[0].begin);
      if (number == max_code_modules) continue;
      const CodeModule& module = code_module(number);
      if (!module.is_linked || !is_redirected_[number]) redirect_imports(library, lookup);
      // libc++ compares strings in its shared library, where the linker has wrapped nothing.
      if (!is_redirected_[number] && library.path.find("/libc++.so") != std::string::npos)
        redirect_comparisons(library);
      is_redirected_[number] = true;
      if (module.is_linked) continue;
      has_opened_ = true;
      if (is_watching_ && !is_asked_[number] && (!module.is_system || is_wanted_[number]))
        watch(number, library);
    }
  }

  void watch(std::uint32_t number, const LoadedModule& library) {
    ReachTable::Module* const entry = shared_reach()->enter(code_module(number));
    if (entry == nullptr || is_asked_.count() == max_asked_libraries) return;
    is_asked_[number] = true;
    set_once(entry->file_stamp, [&] { return stamp_of_library(entry->path); });
    ask_for_blocks(*entry);
    const std::span<const char> answer = shared_reach()->answer_of(*entry);
    if (answer.empty() || stamp_of_library(entry->path) != entry->file_stamp) return;
    try {
      const WatchedModule module[] = {from_wire<WatchedModule>({answer.data(), answer.size()})};
      watched_[watched_count_] = {entry, new Breakpoints(module, entry->first_breakpoint)};
    } catch (const Error&) {
      return entry->advance_to(ReachTable::Stage::refused);
    }
    if (is_in_body_) watched_[watched_count_].breakpoints->begin();
    ++watched_count_;
    redirect_comparisons(library);
  }

  std::atomic<bool> is_busy_ = false;
  bool is_watching_ = false;
  bool is_in_body_ = false;
  bool has_opened_ = false;
  std::uint64_t executions_ = 0;
  std::uint64_t seen_changes_ = 0;
  std::bitset<max_code_modules> is_redirected_;
  std::bitset<max_code_modules> is_wanted_;
  std::bitset<max_code_modules> is_asked_;
  Watched watched_[max_asked_libraries]{};
  std::size_t watched_count_ = 0;
};

constinit OpenedLibraries opened_libraries;

[[gnu::noinline]] void note_lookup(void* handle, std::uint64_t caller) {
  const std::uint32_t number = code_module_holding(caller);
  const bool is_users = number != max_code_modules && !code_module(number).is_system;
  opened_libraries.catch_up(is_users ? handle : nullptr);
}

// It ends in a tail call, since the two special handles are relative to the caller.
void* look_up_symbol(void* handle, const char* name) {
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT)
    note_lookup(handle, reinterpret_cast<std::uint64_t>(__builtin_return_address(0)));
  return real_dlsym(handle, name);
}

}  // namespace

void notice_opened_libraries() { opened_libraries.catch_up(); }
void watch_opened_libraries() { opened_libraries.start_watching(); }
void begin_in_opened_libraries() { opened_libraries.begin(); }
void end_in_opened_libraries() { opened_libraries.end(); }

}  // namespace coppice::detail
