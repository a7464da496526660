// libFuzzer's interface. Only test binaries link this file.
#include "main/harness.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coppice/generators/values.hpp"
#include "coppice/property.hpp"
#include "coverage/comparisons.hpp"
#include "harness/custom_mutation.hpp"
#include "harness/raw_input.hpp"
#include "worker/hooks.hpp"
#include "worker/incident.hpp"
#include "worker/registry.hpp"
#include "worker/subject.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] int LLVMFuzzerTestOneInput(const std::uint8_t*, std::size_t);
[[gnu::weak]] int LLVMFuzzerInitialize(int*, char***);
[[gnu::weak]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t*, std::size_t, std::size_t, unsigned);
[[gnu::weak]] std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t*, std::size_t, const std::uint8_t*,
                                                    std::size_t, std::uint8_t*, std::size_t, unsigned);

[[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size) {
  return coppice::detail::mutate_for_harness(data, size, max_size);
}

[[gnu::weak]] extern const char* const coppice_settings[];
void __sanitizer_cov_trace_pc();  // NOLINT(bugprone-reserved-identifier)
}
// NOLINTEND(readability-identifier-naming)

namespace coppice::detail {
namespace {

constexpr Site harness_site{"LLVMFuzzerTestOneInput", 0};

int main_argc = 0;
char** main_argv = nullptr;

void initialise_harness() {
  const UserScope scope;
  if (LLVMFuzzerInitialize != nullptr) LLVMFuzzerInitialize(&main_argc, &main_argv);
}

// A block of exactly the input's size, so that ASan sees a read past its end.
std::unique_ptr<std::uint8_t[]> exact_copy(std::string_view bytes) {
  std::unique_ptr<std::uint8_t[]> copy(new std::uint8_t[bytes.size()]);
  if (!bytes.empty()) std::memcpy(copy.get(), bytes.data(), bytes.size());
  return copy;
}

// The supervisor then times the mutator like an execution, and reads its stack if it dies.
void enter_mutator(const Node& parent) {
  status->input = parent;
  status->incident.kind.store(Incident::Kind::none, std::memory_order_relaxed);
  advance(status->runs);
  status->phase.store(Phase::building, std::memory_order_release);
}

void leave_mutator() { status->phase.store(Phase::idle, std::memory_order_relaxed); }

Property::Generators prepare_harness(Spec& arguments) {
  initialise_harness();
  custom_mutation = {LLVMFuzzerCustomMutator, LLVMFuzzerCustomCrossOver, enter_mutator, leave_mutator};
  static const auto* const data = new Gen(gen::bytes());
  add_argument(arguments, harness_argument, Access::spec(*data));
  return data;
}

// With no coverage it cannot enter the corpus. Only a search counts it as discarded: the usual fix for a bad
// input is to reject it, and its example must then pass.
void reject_input() {
  forget_body_coverage();
  comparisons.start(Comparisons::nothing_more);
  if (status->executions.load(std::memory_order_relaxed) > 0)
    record_incident(Incident::Kind::discarded, "a return of -1", harness_site);
}

// Stacks are cut at a function of this name.
void coppice_execute(Property::Generators, const Node* arguments) {
  const std::string_view bytes =
      bytes_of(arguments[0].form == Form::literal ? *arguments->items : *arguments);
  const auto copy = exact_copy(bytes);
  enter_body();
  const int verdict = LLVMFuzzerTestOneInput(copy.get(), bytes.size());
  leave_body();
  if (verdict == -1) reject_input();
}

// GCC's coverage is noticed when instrumented code first runs. Registering a property does that before
// main(), but a harness may run nothing until its first input.
void announce_coverage() {
  for (const char* const* entry = coppice_settings; entry != nullptr && *entry != nullptr; entry += 2) {
    const std::string_view value = entry[1];
    if (std::string_view(entry[0]) == "coverage" && (value == "auto" || value == "pc-guard"))
      __sanitizer_cov_trace_pc();
  }
}

std::vector<std::string> raw_files_among(const std::vector<std::string>& arguments) {
  if (std::ranges::none_of(arguments, [](const std::string& word) { return word.starts_with('-'); }))
    return arguments;
  const std::vector<std::string> flags(arguments.begin(), arguments.end() - 1);
  const bool replays = flags == std::vector<std::string>{"--replay"} ||
                       flags == std::vector<std::string>{"--property", harness_property, "--replay"};
  if (!replays || arguments.back().ends_with(".json")) return {};
  return {arguments.back()};
}

}  // namespace

void adopt_harness(int argc, char** argv) {
  if (LLVMFuzzerTestOneInput == nullptr) return;
  announce_coverage();
  main_argc = argc;
  main_argv = argv;
  static const Property harness(harness_property, harness_site, prepare_harness, coppice_execute);
}

std::optional<int> run_harness_on_files(const std::vector<std::string>& arguments) {
  if (LLVMFuzzerTestOneInput == nullptr) return std::nullopt;
  const std::vector<std::string> paths = raw_files_among(arguments);
  if (paths.empty()) return std::nullopt;
  std::vector<std::string> inputs;
  try {
    for (const std::string& path : paths) inputs.push_back(read_raw_input(path));
  } catch (const Error& error) {
    std::fprintf(stderr, "error: %s\n", printable(error.what()).c_str());
    return 2;
  }
  run_setups();
  initialise_harness();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    std::fprintf(stderr, "Running %s\n", printable(paths[i]).c_str());
    LLVMFuzzerTestOneInput(exact_copy(inputs[i]).get(), inputs[i].size());
  }
  std::printf("%s passed on %s\n", harness_property, plural(paths.size(), "file").c_str());
  return 0;
}

}  // namespace coppice::detail
