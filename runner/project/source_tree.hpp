// Reads a project's folders and CMake files, without running CMake.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

constexpr std::size_t max_source_file_bytes = std::size_t{64} << 20;
constexpr int source_tree_depth = 16;

bool is_build_tree(const std::string& folder);

// Adds `top` and the folders under it, without hidden ones, links and the insides of build trees.
void collect_folders(const std::string& top, int depth, std::vector<std::string>& folders);

// Without comments and quotes. Each parenthesis is a word.
std::vector<std::string> cmake_words(std::string_view text);

}  // namespace coppice::detail
