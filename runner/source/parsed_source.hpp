#pragma once

#include <memory>
#include <string>

#include "base/error.hpp"
#include "base/files.hpp"
#include "runner/source/definitions.hpp"

namespace coppice::detail {

// A file's text, with the views of it.
struct ParsedSource {
  explicit ParsedSource(std::string content) : text(std::move(content)) {}
  ParsedSource(const ParsedSource&) = delete;

  // Null if it cannot be read.
  static std::unique_ptr<ParsedSource> read(const std::string& path) {
    constexpr std::size_t max_bytes = std::size_t{64} << 20;
    try {
      return std::make_unique<ParsedSource>(read_file(path, max_bytes));
    } catch (const Error&) {
      return nullptr;
    }
  }

  const std::string text;
  const TokenizedSource tokens = tokenize(text);
  const std::vector<Definition> definitions = definitions_of(tokens);
};

}  // namespace coppice::detail
