// From a language's terms to the specs of its derivations (see tree/sentence.hpp).
#pragma once

#include <deque>

#include "grammar/syntax.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

// The first is the sentence. Throws SyntaxMistake if it has no text, or none of a size that can be used.
std::deque<Spec> compile(const Syntax& syntax);

}  // namespace coppice::detail
