// What the tests of machine code share.
#pragma once

#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "built_files.hpp"
#include "coverage/hits.hpp"
#include "coverage/source.hpp"
#include "fixtures/subject.hpp"
#include "runner/binary/blocks.hpp"
#include "support/support.hpp"

using namespace coppice::detail;
using namespace coppice::test;

using SlotCounts = std::map<std::uint32_t, int>;

inline std::string fixture_path(const std::string& name) {
  return source_dir() + "/tests/binary/fixtures/" + name;
}

inline std::vector<std::string> installed_compilers() {
  std::vector<std::string> compilers;
  for (const std::string compiler : {"g++", "clang++"}) {
    if (run({"sh", "-c", "command -v " + compiler}).status == 0) {
      compilers.push_back(compiler);
    } else {
      BOOST_TEST_WARN(false, compiler << " is not installed, so its cases are skipped");
    }
  }
  BOOST_TEST_REQUIRE(!compilers.empty());
  return compilers;
}

// The number of the line that ends in the comment `// <mark>`.
inline int marked_line(const std::string& path, const std::string& mark) {
  const std::string text = read_file(path);
  const std::size_t position = text.find("// <" + mark + ">");
  BOOST_TEST_REQUIRE(position != std::string::npos);
  return 1 + static_cast<int>(std::count(text.begin(), text.begin() + static_cast<long>(position), '\n'));
}

inline const std::vector<WatchedModule>& watched_subject() {
  static const std::vector<WatchedModule> modules{find_blocks(subject_path)};
  return modules;
}

inline std::string loaded_path(const std::string& part) {
  for (const LoadedModule& module : loaded_modules()) {
    if (contains(module.path, part)) return module.path;
  }
  throw Error(part + " is not loaded");
}

template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

template <class Body>
SlotCounts observe(CoverageSource& source, Body body) {
  hits.clear();
  source.begin();
  body();
  source.end();
  SlotCounts counts;
  for (const std::uint32_t slot : hits.touched()) counts[slot] = hits.count(slot);
  return counts;
}

// The plainest guided search: change one value of an input that hit a new slot.
inline bool opens_lock(CoverageSource& source, int depth, int executions) {
  std::set<std::uint32_t> seen;
  std::vector<std::vector<std::uint8_t>> corpus{std::vector<std::uint8_t>(7)};
  std::uint64_t random = 1;
  for (int execution = 0; execution < executions; ++execution) {
    random = random * 6364136223846793005 + 1442695040888963407;
    std::vector<std::uint8_t> input = corpus[(random >> 20) % corpus.size()];
    input[(random >> 32) % static_cast<unsigned>(depth)] = static_cast<std::uint8_t>(random >> 59);
    const std::uint8_t* values = input.data();
    int reached = 0;
    for (const auto& [slot, count] : observe(source, [&] { reached = subject_lock(values); })) {
      if (seen.insert(slot).second && corpus.back() != input) corpus.push_back(input);
    }
    if (reached >= depth) return true;
  }
  return false;
}
