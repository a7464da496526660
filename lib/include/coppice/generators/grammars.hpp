// Generators of text in a language. A value is a derivation tree to the search, and plain text in storage.
#pragma once

#include <string>
#include <string_view>

#include "coppice/gen.hpp"

namespace coppice::detail {

// Each throws Error, with the position of the mistake.
void define_pattern(Spec& spec, std::string_view pattern, Site site);
void define_abnf(Spec& spec, std::string_view grammar, std::string_view rule, Site site);

Node sentence_text(const Spec& spec, const Node& tree);  // As bytes.

template <class T>
Gen<T> sentences(const SpecHandle& spec) {
  static_assert(
      std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>,
      "Coppice: this generator makes a std::string or a std::string_view. Use gen::map for another type");
  return Access::make<T>(
      spec, [self = &*spec](const Node& tree) { return Type<T>::read(sentence_text(*self, tree)); });
}

}  // namespace coppice::detail

namespace coppice::gen {

// Text that the whole regular expression matches.
template <class T = std::string>
Gen<T> matching(std::string_view pattern, detail::Site site = detail::Site::here()) {
  const detail::SpecHandle spec;
  define_pattern(*spec, pattern, site);
  return detail::sentences<T>(spec);
}

// Text that `rule` derives in a grammar of RFC 5234.
template <class T = std::string>
Gen<T> abnf(std::string_view grammar, std::string_view rule, detail::Site site = detail::Site::here()) {
  const detail::SpecHandle spec;
  define_abnf(*spec, grammar, rule, site);
  return detail::sentences<T>(spec);
}

}  // namespace coppice::gen
