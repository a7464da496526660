// Demangles with the C++ runtime, then cuts the qualified name out of the signature.
#include "base/function_name.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

namespace coppice::detail {
namespace {

// The length of the operator's name at `position`, or zero. Its brackets and spaces are not structure.
std::size_t operator_name_length(std::string_view signature, std::size_t position) {
  constexpr std::string_view keyword = "operator";
  if (position > 0 && signature[position - 1] != ':' && signature[position - 1] != ' ') return 0;
  const std::string_view rest = signature.substr(position);
  if (!rest.starts_with(keyword) || rest.size() == keyword.size()) return 0;
  if (rest.starts_with("operator()")) return keyword.size() + 2;
  const auto next = static_cast<unsigned char>(rest[keyword.size()]);
  if (std::isalnum(next) != 0 || next == '_') return 0;
  if (next == ' ') return std::min(rest.find('('), rest.size());  // `new`, `delete` and conversions.
  const std::size_t end = std::min(rest.find_first_not_of("<>=!+-*/%&|^~[],", keyword.size()), rest.size());
  return end + (rest.substr(end).starts_with(" <") ? 1 : 0);
}

std::string name_in_signature(std::string_view signature) {
  std::string name;
  int depth = 0;
  bool in_parameters = false;  // Or in the qualifiers after them. A local entity's name goes on at `::`.
  for (std::size_t position = 0; position < signature.size();) {
    const std::size_t length = std::max<std::size_t>(1, operator_name_length(signature, position));
    const std::string_view rest = signature.substr(position);
    const char letter = rest.front();
    if (depth == 0 && letter == '(' && !rest.starts_with("(anonymous")) in_parameters = true;
    if (depth == 0 && letter == ':') in_parameters = false;
    if (letter == '(' || letter == '<' || letter == '{') ++depth;
    if (letter == ')' || letter == '>' || letter == '}') --depth;
    if (!in_parameters) name += rest.substr(0, length);
    if (!in_parameters && depth == 0 && letter == ' ') name.clear();  // That was the return type.
    position += length;
  }
  return name.empty() ? std::string(signature) : name;
}

}  // namespace

std::string_view outermost_name(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {};
  std::string_view rest = symbol.substr(2);
  if (rest.starts_with("Th") || rest.starts_with("Tv"))
    rest.remove_prefix(std::min(rest.find('N'), rest.size()));
  rest.remove_prefix(std::min(rest.find_first_not_of("ZNLrVKRO"), rest.size()));
  if (rest.starts_with('S') || rest.starts_with("9__gnu_cxx")) return "std";
  std::size_t length = 0;
  const char* name = std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr;
  return rest.substr(static_cast<std::size_t>(name - rest.data()), length);
}

std::string function_name(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find_first_of(".@", 1)));
  if (!name.starts_with("_Z")) return name;
  char* signature = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr);
  if (signature == nullptr) return name;
  name = name_in_signature(signature);
  std::free(signature);

  for (std::size_t tag = name.find("[abi:"); tag != std::string::npos; tag = name.find("[abi:", tag)) {
    name.erase(tag, name.find(']', tag) - tag + 1);
  }
  return name;
}

}  // namespace coppice::detail
