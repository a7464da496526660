// One property over all the formats, so that any one change is a small part of what it reaches.
#include <coppice/coppice.hpp>

#include "documents.hpp"

namespace gen = coppice::gen;

COPPICE_PROPERTY(reads, (format, gen::integer(0, format_count - 1)), (document, gen::bytes(0, 64))) {
  COPPICE_CHECK(unclosed_containers(format, document) >= 0);
}
