// CTest tells its tests nothing of its filters, so this reads its command line in /proc and has it list the
// same selection. Otherwise time is kept back for tests that never come: with 4 properties of 20 selected, a
// run ended after 1.1 s of a total of 5 s.
#include "runner/plan/ctest_run.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "corpus/shell.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_folder = "/Testing/Temporary/";

// Only these are given to it again, since others would write files or submit to a dashboard.
constexpr std::string_view selecting_switches = " -U --union --rerun-failed ";
constexpr std::string_view selecting_options =
    " -R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -C --build-config --preset "
    "--presets-file ";
constexpr std::string_view file_options = " -I --tests-information --tests-from-file --exclude-from-file ";

bool is_among(std::string_view names, std::string_view word) {
  return names.find(concat(' ', word, ' ')) != std::string_view::npos;
}

bool is_disabled(const Json& test) {
  const Json* properties = test.find("properties");
  return properties != nullptr && std::ranges::any_of(properties->items(), [](const Json& property) {
           return property.at("name").text() == "DISABLED" && property.at("value") == Json(true);
         });
}

std::vector<SelectedTest> property_tests_in(const Json& listing) {
  std::vector<SelectedTest> tests;
  for (const Json& test : listing.at("tests").items()) {
    const Json* command = test.find("command");
    const std::vector<std::string> words = command != nullptr ? command->texts() : std::vector<std::string>();
    if (words.size() < 3 || name_of(words[0]) != "coppice" || words[1] != "run" || is_disabled(test))
      continue;
    const auto flag = std::find(words.begin(), words.end() - 1, "--property");
    tests.push_back({words[2], flag == words.end() - 1 ? "" : *(flag + 1)});
  }
  return tests;
}

}  // namespace

std::optional<CtestRun> CtestRun::find() {
  CtestRun run;
  // CoppiceDiscover.cmake sets it.
  std::istringstream mark(environment_variable("COPPICE_CTEST_RUN").value_or(""));
  if (!(mark >> run.process_ >> run.started_)) return std::nullopt;
  // Its open log shows where it runs. One inherited from another `ctest` comes earlier in the list.
  std::error_code ended;
  for (const fs::directory_entry& file : fs::directory_iterator("/proc/" + run.process_ + "/fd", ended)) {
    const std::string path = fs::read_symlink(file, ended);
    const std::size_t end = path.rfind(concat(temporary_folder, "LastTest"));
    if (end != std::string::npos) run.build_dir_ = path.substr(0, end);
  }
  return run.build_dir_.empty() ? std::nullopt : std::optional(run);
}

Seconds CtestRun::age() const {
  return std::chrono::system_clock::now().time_since_epoch() - Seconds(std::stod(started_) / 1e6);
}

std::string CtestRun::private_path(const std::string& ending) const {
  return concat(build_dir_, temporary_folder, "coppice-", process_, '-', started_, ending);
}

std::vector<std::string> CtestRun::selecting_words() const {
  std::istringstream command(read_file("/proc/" + process_ + "/cmdline", SIZE_MAX));
  std::vector<std::string> words;
  for (std::string word; std::getline(command, word, '\0') && word != "--";) {
    if (is_among(selecting_switches, word)) words.push_back(word);
    const std::size_t equals = word.find('=');
    std::string name = word.substr(0, equals);
    // A dashboard step takes its preset from `-D NAME=value`.
    if (name.ends_with("CTEST_PRESET") || name.ends_with("CTEST_TEST_PRESET")) name = "--preset";
    if (name.ends_with("CTEST_PRESETS_FILE")) name = "--presets-file";
    if (!is_among(selecting_options, name) && !is_among(file_options, name)) continue;
    std::string value = word.substr(equals + 1);
    if (equals == std::string::npos) std::getline(command, value, '\0');
    const fs::path file = fs::path(build_dir_) / value;
    words.insert(words.end(),
                 {name, is_among(file_options, name) && path_exists(file) ? file.string() : value});
  }
  return words;
}

std::vector<SelectedTest> CtestRun::selection(const std::string& source_dir) const {
  // Listing in the build tree itself would destroy the log of the run that is under way.
  const std::string scratch = private_path(".listing");
  write_plain_file(scratch + "/CTestTestfile.cmake", "subdirs(\"$ENV{COPPICE_LISTED}\")\n");
  for (const std::string& name : names_in_folder(concat(build_dir_, temporary_folder))) {
    if (!name.starts_with("LastTestsFailed")) continue;
    write_plain_file(concat(scratch, temporary_folder, name),
                     read_file(concat(build_dir_, temporary_folder, name), SIZE_MAX));
  }

  std::vector<std::string> words = selecting_words();
  // Presets are sought in the folder where `ctest` was typed, which it has left since.
  const std::string typed_in = environment_variable("PWD").value_or(source_dir);
  const bool has_presets = std::ranges::count(words, "--presets-file") > 0 ||
                           path_exists(typed_in + "/CMakePresets.json") ||
                           path_exists(typed_in + "/CMakeUserPresets.json");
  const bool has_preset = std::ranges::count(words, "--preset") > 0;
  words.insert(words.begin(), {absolute_path("/proc/" + process_ + "/exe"), "--show-only=json-v1",
                               "--test-dir", scratch, "--overwrite", "BuildDirectory=" + scratch});
  const ProgramResult listing =
      run_in_shell(concat("export COPPICE_LISTED=", shell_quoted(build_dir_), "; cd ",
                          shell_quoted(!has_preset   ? scratch
                                       : has_presets ? typed_in
                                                     : source_dir),
                          " && ", shell_command(words)));
  std::error_code ignored;
  fs::remove_all(scratch, ignored);
  if (listing.status != 0)
    throw Error("ctest could not list the tests that it selected: " + excerpt(trimmed(listing.errors), 200));

  // A verbose preset prints lines around it.
  const std::string text = '\n' + listing.output;
  const std::size_t start = std::min(text.find("\n{"), text.size());
  return property_tests_in(Json::parse(text.substr(start, text.rfind("\n}") + 2 - start)));
}

}  // namespace coppice::detail
