// Learns the selection by having the same `ctest` list it, under the same filters.
#include "runner/budget/ctest_run.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "runner/project/system.hpp"
#include "runner/run/options.hpp"

namespace coppice::detail {
namespace {

constexpr const char* started_variable = "COPPICE_CTEST_STARTED";  // CoppiceDiscover.cmake sets it.
constexpr std::string_view temporary_folder = "/Testing/Temporary/";
constexpr std::size_t max_listing_bytes = std::size_t{256} << 20;

constexpr std::string_view selecting_switches[] = {"-U", "--union", "--rerun-failed"};
constexpr std::string_view selecting_options[] = {"-R",
                                                  "--tests-regex",
                                                  "-E",
                                                  "--exclude-regex",
                                                  "-L",
                                                  "--label-regex",
                                                  "-LE",
                                                  "--label-exclude",
                                                  "-I",
                                                  "--tests-information",
                                                  "-C",
                                                  "--build-config",
                                                  "--preset",
                                                  "--tests-from-file",
                                                  "--exclude-from-file"};

std::string link_target(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::read_symlink(path, unreadable);
}

std::string program_of(const std::string& process) { return link_target(concat("/proc/", process, "/exe")); }

// It holds its log open. Its working directory would mislead, since it changes that to start each test.
std::string build_dir_of(pid_t ctest) {
  const std::string folder = concat("/proc/", ctest, "/fd/");
  std::vector<std::string> files = names_in_folder(folder);
  // The highest first: a `ctest` that another one started has inherited that one's log.
  std::sort(files.begin(), files.end(),
            [](const auto& a, const auto& b) { return std::stoi(a) > std::stoi(b); });
  for (const std::string& file : files) {
    const std::string path = link_target(folder + file);
    const std::size_t end = path.rfind(concat(temporary_folder, "LastTest"));
    if (end != std::string::npos) return path.substr(0, end);
  }
  return {};
}

std::vector<std::string> command_of(pid_t process) {
  std::vector<std::string> words{""};
  for (const char letter : read_file(concat("/proc/", process, "/cmdline"), max_listing_bytes)) {
    if (letter == '\0') {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  words.pop_back();
  return words;
}

bool is_child_of(pid_t parent, const std::string& process) {
  try {
    return read_file(concat("/proc/", process, "/status"), max_listing_bytes)
               .find(concat("\nPPid:\t", parent, '\n')) != std::string::npos;
  } catch (const Error&) {
    return false;  // It has just ended.
  }
}

std::string cmake_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text)
    quoted += concat(letter == '"' || letter == '\\' || letter == '$' ? "\\" : "", letter);
  return quoted + '"';
}

// Presets are sought in the folder where `ctest` was typed, which it has left since.
std::string presets_folder(const std::string& source_dir) {
  const std::string typed_in = environment_variable("PWD").value_or(source_dir);
  return path_exists(typed_in + "/CMakePresets.json") || path_exists(typed_in + "/CMakeUserPresets.json")
             ? typed_in
             : source_dir;
}

bool is_disabled(const Json& test) {
  const Json* properties = test.find("properties");
  return properties != nullptr &&
         std::any_of(properties->items().begin(), properties->items().end(), [](const Json& property) {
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

struct ScratchFolder {
  explicit ScratchFolder(std::string where) : path(std::move(where)) {}
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path;
};

}  // namespace

std::vector<std::string> selecting_words(const std::vector<std::string>& command) {
  const auto among = [](const auto& names, std::string_view word) {
    return std::find(std::begin(names), std::end(names), word) != std::end(names);
  };
  std::vector<std::string> words;
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (among(selecting_options, word) && i + 1 < command.size()) {
      words.insert(words.end(), {word, command[++i]});
    } else if (among(selecting_switches, word) || among(selecting_options, word.substr(0, word.find('=')))) {
      words.push_back(word);
    }
  }
  return words;
}

std::optional<CtestRun> CtestRun::find() {
  CtestRun run;
  run.process_ = getppid();
  const std::optional<std::string> started = environment_variable(started_variable);
  if (!started || !name_of(program_of(concat(run.process_))).starts_with("ctest")) return std::nullopt;
  run.started_ = concat(parse_count(*started, started_variable));
  run.build_dir_ = build_dir_of(run.process_);
  return run.build_dir_.empty() ? std::nullopt : std::optional(run);
}

Seconds CtestRun::age() const {
  return std::chrono::system_clock::now().time_since_epoch() - Seconds(std::stod(started_) / 1e6);
}

std::string CtestRun::private_path(const std::string& ending) const {
  return concat(build_dir_, temporary_folder, "coppice-", process_, '-', started_, ending);
}

std::size_t CtestRun::runners() const {
  const std::string runner = program_of("self");
  std::size_t count = 0;
  for (const std::string& process : names_in_folder("/proc")) {
    const bool is_process = process.find_first_not_of("0123456789") == std::string::npos;
    if (is_process && program_of(process) == runner && is_child_of(process_, process)) ++count;
  }
  return count;
}

std::vector<SelectedTest> CtestRun::selection(const std::string& source_dir) const {
  // Listing in the build tree itself would destroy the log of the run that is under way.
  const ScratchFolder scratch(private_path(".listing"));
  write_plain_file(scratch.path + "/CTestTestfile.cmake",
                   concat("subdirs(", cmake_quoted(build_dir_), ")\n"));
  for (const std::string& name : names_in_folder(concat(build_dir_, temporary_folder))) {
    if (!name.starts_with("LastTestsFailed")) continue;
    write_plain_file(concat(scratch.path, temporary_folder, name),
                     read_file(concat(build_dir_, temporary_folder, name), max_listing_bytes));
  }

  const std::string output = scratch.path + "/tests.json";
  const std::vector<std::string> selecting = selecting_words(command_of(process_));
  const bool has_preset = std::any_of(selecting.begin(), selecting.end(),
                                      [](const auto& word) { return word.starts_with("--preset"); });
  std::vector<std::string> words{"/bin/sh",
                                 "-c",
                                 R"(cd "$1" && exec >"$2" 2>/dev/null && shift 2 && exec "$@")",
                                 "sh",
                                 has_preset ? presets_folder(source_dir) : scratch.path,
                                 output,
                                 program_of(concat(process_))};
  words.insert(words.end(), selecting.begin(), selecting.end());
  words.insert(words.end(), {"--show-only=json-v1", "--test-dir", scratch.path, "--overwrite",
                             "BuildDirectory=" + scratch.path});
  if (!program_succeeds(words)) throw Error("ctest could not list the tests that it selected");

  // A verbose preset prints lines around it.
  const std::string text = '\n' + read_file(output, max_listing_bytes);
  const std::size_t start = std::min(text.find("\n{"), text.size());
  return property_tests_in(Json::parse(text.substr(start, text.rfind("\n}") + 2 - start)));
}

}  // namespace coppice::detail
