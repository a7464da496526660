#include <coppice/coppice.hpp>

#include "minify.hpp"

namespace gen = coppice::gen;

// JSON, with numbers that every reader can hold.
constexpr const char* grammar = R"abnf(
  document = gap item gap
  item     = %s"null" / %s"true" / %s"false" / number / text / list / table
  list     = "[" gap [item gap *("," gap item gap)] "]"
  table    = "{" gap [entry *("," gap entry)] "}"
  entry    = text gap ":" gap item gap
  number   = ["-"] ("0" / %x31-39 *24DIGIT) ["." 1*24DIGIT] ["e" ["+" / "-"] 1*2DIGIT]
  text     = DQUOTE *(plain / "\" escape) DQUOTE
  plain    = %x20-21 / %x23-5B / %x5D-10FFFF
  escape   = DQUOTE / "\" / "/" / %s"b" / %s"f" / %s"n" / %s"r" / %s"t" / %s"u" 4HEXDIG
  gap      = *(WSP / CR / LF)
)abnf";

COPPICE_PROPERTY(reads_what_it_writes, (json, gen::abnf(grammar, "document"))) {
  const std::optional<std::string> minified = minify(json);
  if (!minified) {
    COPPICE_CHECK(json.find("\\u") != std::string::npos);  // Only half of a surrogate pair is an excuse.
  } else {
    COPPICE_CHECK(minify(*minified).has_value());
  }
}
