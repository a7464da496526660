// What a change does to the code, leaving aside comments, layout and definitions that have only moved.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "corpus/repository.hpp"

namespace coppice::detail {

// Of something that has no code of its own, such as a macro, a table, or a file that is included within one.
struct ChangedName {
  std::string name;
  std::string file;  // Where it is defined. Empty if it has been deleted.
  bool is_private;   // No other file can use it.
};

struct Edits {
  ChangedLines lines;        // Those of files that are no sources are as git gave them.
  ChangedLines functions;    // The whole of each that has a changed line.
  ChangedLines conditional;  // Those under a changed #if.
  std::vector<ChangedName> names;
  std::map<std::string, std::set<std::string>> new_outcomes;  // The names of those that the base lacks.
};

struct Definition;

bool is_private_to_file(const Definition& definition, const std::string& path);

// Those that are defined under an #if.
std::vector<ChangedName> names_under(const Definition& condition, const std::vector<Definition>& definitions,
                                     const std::string& path);

// `differing` is what git says, and `base_sources` the texts that the changed and deleted sources had.
Edits find_edits(const ChangedLines& differing, const std::vector<std::string>& base_sources);

}  // namespace coppice::detail
