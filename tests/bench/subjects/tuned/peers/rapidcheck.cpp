// RapidCheck harnesses; choose one with -DSUBJECT_<name>.
#include "rc_support.hpp"

using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

#if defined(SUBJECT_bit_filter)
#include "../bit_filter.hpp"
using namespace subjects::bit_filter;
Gen<Input> inputs() { return make<Input>(any<std::vector<uint64_t>>()); }

#elif defined(SUBJECT_inline_list)
#include "../inline_list.hpp"
using namespace subjects::inline_list;
Gen<Input> inputs() {
  return make<Input>(
      list(32, gen::oneOf(make<Push, Op>(any<uint64_t>()), make<Pop, Op>(),
                          make<Set, Op>(any<uint8_t>(), any<uint64_t>()), make<Compact, Op>())));
}

#elif defined(SUBJECT_heartbeat)
#include "../heartbeat.hpp"
using namespace subjects::heartbeat;
Gen<Input> inputs() {
  const auto byte = any<uint8_t>();
  const auto padding = gen::mapcat(range(16, 32), [=](uint8_t n) { return gen::container<Bytes>(n, byte); });
  const auto edit =
      gen::oneOf(make<Replace, Edit>(byte, byte), make<Strip, Edit>(byte), make<Append, Edit>(byte));
  return make<Input>(range<Version>(0, 2), list(64, byte), padding, list(8, edit));
}

#elif defined(SUBJECT_expr_simplify)
#include "../expr_simplify.hpp"
using namespace subjects::expr_simplify;
Gen<Input> inputs() {
  const auto word = any<uint32_t>();
  const auto leaf = gen::oneOf(gen::map(word, constant), gen::map(range(0, 3), [](uint8_t n) {
                                 return Expr{Kind::Var, n, {}};
                               }));
  std::vector<Gen<Expr>> by_depth{leaf};
  while (by_depth.size() < 8) {
    const Gen<Expr> child = by_depth.back();
    const auto negated = gen::map(child, [](Expr e) { return Expr{Kind::Not, 0, {std::move(e)}}; });
    const auto pair =
        make<Expr>(range<Kind>(3, 8), gen::just(0u), gen::container<std::vector<Expr>>(2, child));
    by_depth.push_back(gen::weightedOneOf<Expr>({{3, leaf}, {1, negated}, {6, pair}}));
  }
  return make<Input>(gen::withSize([=](int size) { return by_depth[1 + size * 7 / 101]; }),
                     make<Variables>(word, word, word, word));
}

#elif defined(SUBJECT_avl_map)
#include "../avl_map.hpp"
using namespace subjects::avl_map;
Gen<Input> inputs() {
  const auto byte = any<uint8_t>();
  return make<Input>(
      list(128, gen::weightedOneOf<Op>({{2, make<Insert, Op>(byte, byte)}, {1, make<Erase, Op>(byte)}})));
}

#elif defined(SUBJECT_ttl_cache)
#include "../ttl_cache.hpp"
using namespace subjects::ttl_cache;
Gen<Input> inputs() {
  const auto key = range(0, 15);
  return make<Input>(
      list(64, gen::oneOf(make<Put, Op>(key, any<uint8_t>(), any<uint8_t>()), make<Get, Op>(key),
                          make<Remove, Op>(key), make<Advance, Op>(range(0, 15)))));
}

#elif defined(SUBJECT_stack_vm)
#include "../stack_vm.hpp"
using namespace subjects::stack_vm;
// Extra weight on Push keeps the stack from running dry.
Gen<Input> inputs() {
  const auto word = any<uint32_t>();
  const auto push = make<Instruction>(gen::just(Opcode::Push), word);
  const auto other = make<Instruction>(range<Opcode>(1, 13), gen::just(0u));
  return make<Input>(list(48, gen::weightedOneOf<Instruction>({{1, push}, {2, other}})), word, word);
}

#elif defined(SUBJECT_admin_message)
#include "../admin_message.hpp"
using namespace subjects::admin_message;
Gen<Input> inputs() {
  const auto option = gen::oneOf(make<Option>(text(16), any<uint64_t>()), make<Option>(text(16), text(16)));
  return make<Input>(any<uint64_t>(), any<uint8_t>(), range<Role>(0, 1), text(16),
                     list(4, make<Command>(text(16), list(4, option))));
}

#elif defined(SUBJECT_lz_codec)
#include "../lz_codec.hpp"
using namespace subjects::lz_codec;
Gen<Input> inputs() { return make<Input>(list(1024, any<uint8_t>())); }

#elif defined(SUBJECT_rope)
#include "../rope.hpp"
using namespace subjects::rope;
Gen<Input> inputs() {
  const auto number = any<uint16_t>();
  return make<Input>(list(32, gen::oneOf(make<Insert, Op>(number, text(16)), make<Erase, Op>(number, number),
                                         make<Rotate, Op>(number))));
}

#elif defined(SUBJECT_half_float)
#include "../half_float.hpp"
using namespace subjects::half_float;
// The stock generator alone does not reach every bit pattern.
Gen<Input> inputs() {
  const auto bits = gen::resize(rc::kNominalSize, any<uint64_t>());
  const auto raw = gen::map(bits, [](uint64_t pattern) { return std::bit_cast<double>(pattern); });
  return make<Input>(list(16, gen::oneOf(any<double>(), raw)));
}

#elif defined(SUBJECT_hybrid_sort)
#include "../hybrid_sort.hpp"
using namespace subjects::hybrid_sort;
Gen<Input> inputs() { return make<Input>(list(1000, any<uint16_t>())); }
#endif

int main() { return run_rapidcheck(inputs()); }
