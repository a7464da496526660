#include <cassert>
#include <coppice/check.hpp>
#include <coppice/property.hpp>

#include "table.hpp"

COPPICE_PROPERTY(grows) {
  Table table;
  table.add();
  COPPICE_CHECK(table.size == 1);
}

COPPICE_PROPERTY(asserts) { assert(Table().size == 1); }
