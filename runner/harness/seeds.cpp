#include "runner/harness/seeds.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "harness/raw_input.hpp"

namespace coppice::detail {
namespace {

using FolderIds = std::set<std::pair<dev_t, ino_t>>;  // Links may lead in a circle.

void collect_seeds(const std::string& path, FolderIds& visited, SeedCorpus& corpus) {
  try {
    struct stat file {};
    if (stat(path.c_str(), &file) != 0) throw Error(concat("cannot read ", path, ": ", std::strerror(errno)));
    if (S_ISREG(file.st_mode)) return corpus.seeds.push_back({path, read_raw_input(path)});
    if (!S_ISDIR(file.st_mode)) throw Error(concat(path, " is not a regular file"));
    if (!visited.emplace(file.st_dev, file.st_ino).second) return;
    for (const std::string& name : names_in_folder(path))
      collect_seeds(concat(path, '/', name), visited, corpus);
  } catch (const Error& error) {
    corpus.problems.push_back(printable(concat("left out of the SEED_CORPUS: ", error.what())));
  }
}

}  // namespace

SeedCorpus read_seeds(const std::string& folder) {
  SeedCorpus corpus;
  FolderIds visited;
  collect_seeds(folder, visited, corpus);
  std::stable_sort(corpus.seeds.begin(), corpus.seeds.end(),
                   [](const Seed& a, const Seed& b) { return a.bytes.size() < b.bytes.size(); });
  return corpus;
}

}  // namespace coppice::detail
