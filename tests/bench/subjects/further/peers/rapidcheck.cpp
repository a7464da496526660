// RapidCheck harnesses; choose one with -DSUBJECT_<name>.
#include "rc_support.hpp"

#if defined(SUBJECT_order_book)
#include "../order_book.hpp"
using namespace subjects::order_book;
Gen<Input> inputs() {
  const auto place = make<Place, Op>(any<bool>(), range(1, 100), range<std::uint16_t>(1, 10000));
  return make<Input>(list(48, gen::oneOf(place, make<Cancel, Op>(range(0, 47)))));
}

#elif defined(SUBJECT_stream_search)
#include "../stream_search.hpp"
using namespace subjects::stream_search;
Gen<Input> inputs() {
  const auto needle = gen::mapcat(
      range(1, 16), [](std::uint8_t n) { return gen::container<std::string>(n, gen::character<char>()); });
  return make<Input>(needle, list(8, text(32)));
}

#elif defined(SUBJECT_pawn_moves)
#include "../pawn_moves.hpp"
using namespace subjects::pawn_moves;
Gen<Input> inputs() {
  const auto square = range(0, 63);
  return make<Input>(square, square, range(0, 7),
                     list(16, make<Piece>(range<Kind>(0, 4), any<bool>(), square)));
}

#elif defined(SUBJECT_paxos)
#include "../paxos.hpp"
using namespace subjects::paxos;
Gen<Input> inputs() {
  const auto proposer = range(0, 2);
  return make<Input>(
      list(96, gen::oneOf(make<Timeout, Event>(proposer), make<Call, Event>(proposer, range(0, 4)))));
}

#elif defined(SUBJECT_route_summary)
#include "../route_summary.hpp"
using namespace subjects::route_summary;
Gen<Input> inputs() {
  return make<Input>(list(24, make<Route>(any<std::uint32_t>(), range(8, 32), range(0, 7))));
}

#elif defined(SUBJECT_terminal)
#include "../terminal.hpp"
using namespace subjects::terminal;
Gen<Input> inputs() { return make<Input>(text(256)); }
#endif

int main() { return run_rapidcheck(inputs()); }
