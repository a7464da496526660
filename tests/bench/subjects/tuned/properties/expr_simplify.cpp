#include "../expr_simplify.hpp"

#include "property_support.hpp"

using namespace subjects::expr_simplify;

COPPICE_DERIVE_ENUM(Kind, Const, Var, Not, Add, Sub, Mul, And, Or, Xor)
COPPICE_DERIVE(Expr, kind, value, children)
COPPICE_DERIVE(Variables, a, b, c, d)
COPPICE_DERIVE(Input, expr, variables)

// Depth is left to Coppice: a tree of more than 8 levels holds vacuously.
static coppice::Gen<Input> inputs() {
  const auto expr = gen::recursive<Expr>([](coppice::Gen<Expr> self) {
    const auto node = [&](coppice::Gen<Kind> kind, std::size_t children) {
      return gen::record<Expr>(gen::field(&Expr::kind, kind),
                               gen::field(&Expr::children, gen::vector(self, children, children)));
    };
    return gen::one_of<Expr>(
        node(gen::element_of({Kind::Const, Kind::Var}), 0), node(gen::just(Kind::Not), 1),
        node(gen::element_of({Kind::Add, Kind::Sub, Kind::Mul, Kind::And, Kind::Or, Kind::Xor}), 2));
  });
  return gen::record<Input>(gen::field(&Input::expr, expr));
}

COPPICE_PROPERTY(expr_simplify, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
