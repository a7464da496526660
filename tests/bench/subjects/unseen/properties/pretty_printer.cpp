#include "../pretty_printer.hpp"

#include "property_support.hpp"

using namespace subjects::pretty_printer;

COPPICE_DERIVE_ENUM(Kind, Text, Line, Comma, Nest, Group, Concat)
COPPICE_DERIVE(Doc, kind, size, children)
COPPICE_DERIVE(Input, doc)

// Depth is left to Coppice: a tree of more than 8 levels holds vacuously.
static coppice::Gen<Input> inputs() {
  const auto doc = gen::recursive<Doc>([](coppice::Gen<Doc> self) {
    const auto node = [&](coppice::Gen<Kind> kind, std::size_t children) {
      return gen::record<Doc>(gen::field(&Doc::kind, kind), gen::field(&Doc::size, gen::integer(0, 15)),
                              gen::field(&Doc::children, gen::vector(self, children, children)));
    };
    return gen::one_of<Doc>(node(gen::element_of({Kind::Text, Kind::Line, Kind::Comma}), 0),
                            node(gen::element_of({Kind::Nest, Kind::Group}), 1),
                            node(gen::just(Kind::Concat), 2));
  });
  return gen::record<Input>(gen::field(&Input::doc, doc));
}

COPPICE_PROPERTY(pretty_printer, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
