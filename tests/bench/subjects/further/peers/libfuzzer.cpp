// libFuzzer harnesses; choose one with -DSUBJECT_<name>.
#include "fuzz_support.hpp"

#if defined(SUBJECT_order_book)
#include "../order_book.hpp"
using namespace subjects::order_book;
Op op(Source& s) {
  if (s.ConsumeBool()) return Cancel{upto(s, 47)};
  return Place{s.ConsumeBool(), s.ConsumeIntegralInRange<std::uint8_t>(1, 100),
               s.ConsumeIntegralInRange<std::uint16_t>(1, 10000)};
}
Input decode(Source& s) { return {rest(s, 48, op)}; }

#elif defined(SUBJECT_stream_search)
#include "../stream_search.hpp"
using namespace subjects::stream_search;
std::string chunk(Source& s) { return s.ConsumeRandomLengthString(32); }
Input decode(Source& s) { return {s.ConsumeBytesAsString(1 + upto(s, 15)), rest(s, 8, chunk)}; }

#elif defined(SUBJECT_pawn_moves)
#include "../pawn_moves.hpp"
using namespace subjects::pawn_moves;
Piece piece(Source& s) { return {Kind(upto(s, 4)), s.ConsumeBool(), upto(s, 63)}; }
Input decode(Source& s) { return {upto(s, 63), upto(s, 63), upto(s, 7), rest(s, 16, piece)}; }

#elif defined(SUBJECT_paxos)
#include "../paxos.hpp"
using namespace subjects::paxos;
Event event(Source& s) {
  return s.ConsumeBool() ? Event{Call{upto(s, 2), upto(s, 4)}} : Event{Timeout{upto(s, 2)}};
}
Input decode(Source& s) { return {rest(s, 96, event)}; }

#elif defined(SUBJECT_route_summary)
#include "../route_summary.hpp"
using namespace subjects::route_summary;
Route route(Source& s) { return {u32(s), s.ConsumeIntegralInRange<std::uint8_t>(8, 32), upto(s, 7)}; }
Input decode(Source& s) { return {rest(s, 24, route)}; }

#elif defined(SUBJECT_terminal)
#include "../terminal.hpp"
using namespace subjects::terminal;
Input decode(Source& s) { return {s.ConsumeBytesAsString(256)}; }
#endif

FUZZ_MAIN(decode)
