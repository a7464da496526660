// An algebraic simplifier for wrapping 32-bit integer expressions.
//
// Domain: a tree at most 8 levels deep. Const and Var have no children, Not has
// one, every other kind has two. `value` is any 32-bit value: the constant for
// Const, the variable number (modulo 4) for Var, ignored otherwise. The four
// variables are any 32-bit values. Other trees hold vacuously.
// Property: simplifying does not change the value of the expression.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace subjects::expr_simplify {

enum class Kind : std::uint8_t { Const, Var, Not, Add, Sub, Mul, And, Or, Xor };

struct Expr {
  Kind kind;
  std::uint32_t value;
  std::vector<Expr> children;
};
struct Variables {
  std::uint32_t a, b, c, d;
};

struct Input {
  Expr expr;
  Variables variables;
};

inline std::size_t arity(Kind kind) { return kind <= Kind::Var ? 0 : kind == Kind::Not ? 1 : 2; }

inline bool well_formed(const Expr& e, int levels) {
  if (levels == 0 || e.kind > Kind::Xor || e.children.size() != arity(e.kind)) return false;
  for (const Expr& child : e.children)
    if (!well_formed(child, levels - 1)) return false;
  return true;
}

inline std::uint32_t evaluate(const Expr& e, const Variables& v) {
  if (e.kind == Kind::Const) return e.value;
  if (e.kind == Kind::Var) {
    const std::uint32_t values[] = {v.a, v.b, v.c, v.d};
    return values[e.value % 4];
  }
  const std::uint32_t left = evaluate(e.children[0], v);
  if (e.kind == Kind::Not) return ~left;
  const std::uint32_t right = evaluate(e.children[1], v);
  switch (e.kind) {
    case Kind::Add: return left + right;
    case Kind::Sub: return left - right;
    case Kind::Mul: return left * right;
    case Kind::And: return left & right;
    case Kind::Or: return left | right;
    default: return left ^ right;
  }
}

inline bool same(const Expr& x, const Expr& y) {
  if (x.kind != y.kind) return false;
  if (x.kind == Kind::Const) return x.value == y.value;
  if (x.kind == Kind::Var) return x.value % 4 == y.value % 4;
  for (std::size_t i = 0; i < x.children.size(); ++i)
    if (!same(x.children[i], y.children[i])) return false;
  return true;
}

inline Expr constant(std::uint32_t value) { return {Kind::Const, value, {}}; }
inline Expr binary(Kind kind, const Expr& x, const Expr& y) { return {kind, 0, {x, y}}; }

inline Expr simplify(const Expr& source, bool planted) {
  if (source.children.empty()) return source;
  Expr e{source.kind, 0, {}};
  bool all_constant = true;
  for (const Expr& child : source.children) {
    e.children.push_back(simplify(child, planted));
    all_constant = all_constant && e.children.back().kind == Kind::Const;
  }
  if (all_constant) return constant(evaluate(e, {}));
  Expr& left = e.children[0];
  if (e.kind == Kind::Not) return left.kind == Kind::Not ? std::move(left.children[0]) : std::move(e);
  Expr& right = e.children[1];

  if (right.kind == Kind::Const && right.value == 0)
    return e.kind == Kind::Mul || e.kind == Kind::And ? constant(0) : std::move(left);
  if (same(left, right)) {
    if (e.kind == Kind::Sub || e.kind == Kind::Xor) return constant(0);
    if (e.kind == Kind::And || e.kind == Kind::Or) return std::move(left);
  }
  if ((e.kind == Kind::Add || e.kind == Kind::Sub) && left.kind == Kind::Mul && right.kind == Kind::Mul &&
      same(left.children[0], right.children[0]))
    return binary(Kind::Mul, left.children[0], binary(e.kind, left.children[1], right.children[1]));
  if (e.kind == Kind::Or && left.kind == Kind::And && right.kind == Kind::And &&
      right.children[1].kind == Kind::Not) {
    const Expr& mask = left.children[1];
    if (arity(mask.kind) == 2 && same(mask, right.children[1].children[0])) {
      const Expr& chosen = left.children[0];
      const Expr& other = right.children[0];
      return binary(Kind::Xor, planted ? chosen : other,
                    binary(Kind::And, binary(Kind::Xor, chosen, other), mask));
    }
  }
  return e;
}

inline bool holds(const Input& input, bool planted = true) {
  if (!well_formed(input.expr, 8)) return true;
  return evaluate(simplify(input.expr, planted), input.variables) == evaluate(input.expr, input.variables);
}

}  // namespace subjects::expr_simplify
