#include <coppice/coppice.hpp>

namespace gen = coppice::gen;

int gate(int code);

COPPICE_PROPERTY(low, (code, gen::integer(0, 10)), (markup, gen::boolean())) { gate(code); }  // <script>
COPPICE_PROPERTY(high, (code, gen::integer(0, 99))) { gate(code); }
