// The thirteen problems of The Shrinking Challenge (github.com/jlink/shrinking-challenge), with both domains
// of bound5. Every property is false; challenge.json holds the simplest counterexample of each.
#include <algorithm>
#include <coppice/coppice.hpp>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <set>
#include <utility>
#include <vector>

namespace gen = coppice::gen;
using coppice::Gen;

namespace {

Gen<std::vector<int>> integers() { return gen::vector(gen::any<int>()); }
Gen<int> positive() { return gen::integer(1, std::numeric_limits<int>::max()); }

using Shorts = std::vector<std::int16_t>;

std::int16_t wrapping_sum(const Shorts& values) {
  std::int16_t sum = 0;
  for (const std::int16_t value : values) sum = static_cast<std::int16_t>(sum + value);
  return sum;
}

Gen<std::vector<Shorts>> five_bounded_lists(std::size_t longest) {
  const auto is_bounded = [](const Shorts& list) { return wrapping_sum(list) < 256; };
  return gen::vector(gen::filter(gen::vector(gen::any<std::int16_t>(), 0, longest), is_bounded), 5, 5);
}

std::int16_t wrapping_total(const std::vector<Shorts>& lists) {
  Shorts sums;
  for (const Shorts& list : lists) sums.push_back(wrapping_sum(list));
  return wrapping_sum(sums);
}

enum class Operator { literal, add, divide };
COPPICE_DERIVE_ENUM(Operator, literal, add, divide)

struct Expression {
  Operator op = Operator::literal;
  int value = 0;
  std::vector<Expression> operands;
};
COPPICE_DERIVE(Expression, op, value, operands)

Gen<Expression> expressions() {
  return gen::recursive<Expression>([](const Gen<Expression>& self) {
    const auto binary = [&](Operator op) {
      return gen::map(gen::tuple(self, self), [op](Expression left, Expression right) {
        return Expression{op, 0, {std::move(left), std::move(right)}};
      });
    };
    const auto literal = gen::map(gen::any<int>(), [](int value) {
      return Expression{Operator::literal, value, {}};
    });
    return gen::one_of(literal, binary(Operator::add), binary(Operator::divide));
  });
}

bool divides_by_literal_zero(const Expression& expression) {
  if (expression.op == Operator::divide) {
    const Expression& divisor = expression.operands[1];
    if (divisor.op == Operator::literal && divisor.value == 0) return true;
  }
  return std::ranges::any_of(expression.operands, divides_by_literal_zero);
}

std::int64_t evaluate(const Expression& expression) {
  if (expression.op == Operator::literal) return expression.value;
  const std::int64_t left = evaluate(expression.operands[0]);
  const std::int64_t right = evaluate(expression.operands[1]);
  if (expression.op == Operator::add) return left + right;
  COPPICE_CHECK(right != 0);
  return left / right;
}

struct HeapNode;
using Heap = std::shared_ptr<HeapNode>;
struct HeapNode {
  int key = 0;
  Heap left;
  Heap right;
};
COPPICE_DERIVE(HeapNode, key, left, right)

Heap make_heap(int key, Heap left, Heap right) {
  return std::make_shared<HeapNode>(HeapNode{key, std::move(left), std::move(right)});
}

Gen<Heap> heaps(int least_key) {
  const auto with_key = [](int key) -> Gen<Heap> {
    const Gen<Heap> child = heaps(key);
    return gen::map(gen::tuple(child, child), [key](Heap left, Heap right) {
      return make_heap(key, std::move(left), std::move(right));
    });
  };
  return gen::one_of(gen::weighted(3, gen::just(Heap())),
                     gen::bind(gen::integer(least_key, std::numeric_limits<int>::max()), with_key));
}

Heap merged(const Heap& a, const Heap& b) {
  if (!a || !b) return a ? a : b;
  return a->key <= b->key ? make_heap(a->key, merged(a->right, b), a->left) : merged(b, a);
}

void append_keys(const Heap& heap, std::vector<int>& keys) {
  if (!heap) return;
  keys.push_back(heap->key);
  append_keys(heap->right, keys);
  append_keys(heap->left, keys);
}

}  // namespace

COPPICE_PROPERTY(reverse, (list, integers())) {
  COPPICE_CHECK(list == std::vector<int>(list.rbegin(), list.rend()));
}

COPPICE_PROPERTY(bound5_one, (lists, five_bounded_lists(1))) { COPPICE_CHECK(wrapping_total(lists) < 1280); }

COPPICE_PROPERTY(bound5_ten, (lists, five_bounded_lists(10))) { COPPICE_CHECK(wrapping_total(lists) < 1280); }

COPPICE_PROPERTY(large_union_list, (lists, gen::vector(integers()))) {
  std::set<int> all;
  for (const auto& list : lists) all.insert(list.begin(), list.end());
  COPPICE_CHECK(all.size() <= 4U);
}

COPPICE_PROPERTY(calculator, (expression, expressions())) {
  COPPICE_ASSUME(!divides_by_literal_zero(expression));
  evaluate(expression);
}

COPPICE_PROPERTY(length_list, (list, gen::bind(gen::integer<std::size_t>(1, 100), [](std::size_t length) {
                                 return gen::vector(gen::integer(0, 1000), length, length);
                               }))) {
  COPPICE_CHECK(std::ranges::max(list) < 900);
}

COPPICE_PROPERTY(difference_zero, (a, positive()), (b, positive())) { COPPICE_CHECK(a < 10 || a != b); }

COPPICE_PROPERTY(difference_small, (a, positive()), (b, positive())) {
  COPPICE_CHECK(a < 10 || std::abs(a - b) < 1 || std::abs(a - b) > 4);
}

COPPICE_PROPERTY(difference_one, (a, positive()), (b, positive())) {
  COPPICE_CHECK(a < 10 || std::abs(a - b) != 1);
}

COPPICE_PROPERTY(coupling, (list, gen::vector(gen::integer<std::size_t>(0, 10)))) {
  for (const std::size_t index : list) COPPICE_ASSUME(index < list.size());
  for (std::size_t i = 0; i < list.size(); ++i) COPPICE_CHECK(list[i] == i || list[list[i]] != i);
}

COPPICE_PROPERTY(deletion, (list, integers()), (index, gen::integer<std::size_t>(0, 10))) {
  COPPICE_ASSUME(index < list.size());
  const int value = list[index];
  list.erase(std::ranges::find(list, value));
  COPPICE_CHECK(std::ranges::count(list, value) == 0);
}

COPPICE_PROPERTY(distinct, (list, integers())) {
  COPPICE_CHECK(std::set<int>(list.begin(), list.end()).size() < 3U);
}

COPPICE_PROPERTY(nested_lists, (lists, gen::vector(gen::vector(gen::just(0))))) {
  std::size_t total = 0;
  for (const auto& list : lists) total += list.size();
  COPPICE_CHECK(total <= 10U);
}

COPPICE_PROPERTY(binheap, (heap, heaps(0))) {
  if (!heap) return;
  std::vector<int> keys{heap->key};
  append_keys(merged(heap->left, heap->right), keys);
  COPPICE_CHECK(std::ranges::is_sorted(keys));
}
