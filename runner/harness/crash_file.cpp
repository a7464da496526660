#include "runner/harness/crash_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "harness/raw_input.hpp"
#include "runner/binary/symbols.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/archive.hpp"
#include "runner/project/builds.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

class HarnessSession {
 public:
  HarnessSession(const TestBinary& binary, const Arguments& arguments)
      : session_(binary, binary.property(harness_property), read_limits(arguments, binary), silent_,
                 symbols_) {}

  Session* operator->() { return &session_; }

 private:
  Observer silent_;
  DebugSymbols symbols_;
  Session session_;
};

TestBinary harness_for(const std::string& path, const Json& input, const Arguments& arguments) {
  if (const auto named = arguments.get("--binary")) {
    TestBinary binary = TestBinary::load(*named);
    if (has_harness(binary)) return binary;
    throw Error(printable(concat(path, " is raw bytes, and ", *named,
                                 " has no LLVMFuzzerTestOneInput to take them; name another binary")));
  }
  const std::string root = Workspace(arguments).builds_root();
  std::vector<TestBinary> harnesses = load_test_binaries(root).binaries;
  std::erase_if(harnesses, [](const TestBinary& binary) { return !has_harness(binary); });
  if (harnesses.empty()) {
    throw Error(printable(concat(path, " is raw bytes, and no libFuzzer harness is built under ", root,
                                 "; build it, or name it with --binary PATH")));
  }
  if (harnesses.size() == 1) return harnesses.front();

  std::vector<std::string> paths;
  for (const TestBinary& binary : harnesses) paths.push_back(binary.path);
  std::erase_if(harnesses, [&](const TestBinary& binary) {
    return !HarnessSession(binary, arguments)->replay(input, Excluded::run).failure;
  });
  if (harnesses.size() == 1) return harnesses.front();
  throw Error(printable(concat(path, " fails in ", harnesses.size(), " of ", paths.size(),
                               " harnesses, so name its own with --binary:\n  ", join(paths, "\n  "))));
}

// Saved before it is shrunk, like any failure.
Failure shrink_and_save(const std::string& path, const Failure& found, HarnessSession& session,
                        const TestBinary& binary, const Arguments& arguments) {
  Archive archive(choose_database(arguments), binary);
  archive.write([&](Store& store) { store.failures().save(found, archive.revision(), archive.build()); });
  Failure shrunk = session->shrink(found);
  const bool saved = archive.write([&](Store& store) {
    store.failures().save_shrunk(found.hash, shrunk, archive.revision(), archive.build());
  });
  for (const std::string& problem : archive.take_problems()) print_warning(problem);
  print_line(printable(concat(path, " fails in ", binary.target(), ". It was shrunk in ",
                              plural(shrunk.shrink_executions, "execution"),
                              saved ? ", and saved as " + short_id(shrunk.hash) : "", '.')));
  for (const std::string& notice : shrunk.notices) print_line(indent(printable(notice), "  "));
  return shrunk;
}

}  // namespace

bool has_harness(const TestBinary& binary) {
  return std::ranges::any_of(binary.properties,
                             [](const PropertyInfo& property) { return property.name == harness_property; });
}

bool is_named_like_crash(const std::string& path) {
  const std::string name = name_of(path);  // -artifact_prefix may put anything in front.
  for (const char* mark :
       {"crash-", "leak-", "timeout-", "oom-", "slow-unit-", "minimized-from-", "testcase-"}) {
    if (name.find(mark) != std::string::npos) return !name.ends_with(".log") && !name.ends_with(".txt");
  }
  return false;
}

Example import_crash_file(const std::string& path, const Arguments& arguments) {
  Example example;
  example.input = harness_value(read_raw_input(path));
  const TestBinary binary = harness_for(path, *example.input, arguments);
  example.target = binary.target();
  example.property = harness_property;
  example.note = "From " + excerpt(name_of(path), 200);
  if (arguments.has("--bisect") || arguments.has("--debug")) return example;
  HarnessSession session(binary, arguments);
  if (const std::optional<Failure> found = session->replay(*example.input, Excluded::run).failure)
    example.input = shrink_and_save(path, *found, session, binary, arguments).input;
  return example;
}

}  // namespace coppice::detail
