// Reads a seed corpus: every file in a folder and in the folders under it.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

struct Seed {
  std::string path;
  std::string bytes;
};

struct SeedCorpus {
  std::vector<Seed> seeds;            // Smallest first.
  std::vector<std::string> problems;  // Printable. Each names a file or a folder that was left out.
};

SeedCorpus read_seeds(const std::string& folder);

}  // namespace coppice::detail
