#include <coppice/coppice.hpp>

#include "html.hpp"

namespace gen = coppice::gen;

COPPICE_PROPERTY(roundtrip, (text, gen::string())) {
  COPPICE_KEYFRAME("text looks like markup", html::unescape(text) != text);
  COPPICE_CHECK(html::unescape(html::escape(text)) == text);
}
