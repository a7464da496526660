// One hand-built failing input per subject. Exits 0 when each fails with its bug
// planted and passes without it. These give the triggers away: never use them
// as seeds or to shape a generator.
#include "order_book.hpp"
#include "pawn_moves.hpp"
#include "paxos.hpp"
#include "route_summary.hpp"
#include "stream_search.hpp"
#include "terminal.hpp"
#include "witness_support.hpp"

namespace subjects {

namespace order_book {
// A buyer takes exactly the slice on show, so that the iceberg looks filled.
Input witness() { return {{Place{false, 50, 2000}, Place{true, 50, 200}, Cancel{0}}}; }
}  // namespace order_book

namespace pawn_moves {
// Taking en passant clears both pawns from between the king on a5 and the rook on h5.
Input witness() { return {32, 7, 2, {{Kind::Pawn, true, 33}, {Kind::Rook, false, 39}}}; }
}  // namespace pawn_moves

namespace paxos {
// The last proposer hears of the chosen value, and then of an older vote.
Input witness() {
  Input input;
  const auto calls = [&](std::uint8_t proposer, std::vector<std::uint8_t> acceptors) {
    for (std::uint8_t acceptor : acceptors) input.events.push_back(Call{proposer, acceptor});
  };
  calls(0, {0, 1, 2, 0});
  calls(1, {2, 3, 4, 2, 3, 4});
  calls(2, {2, 1, 0, 0, 1, 2});
  return input;
}
}  // namespace paxos

namespace route_summary {
// Two halves hide a route to the whole that has another hop.
Input witness() { return {{{0x0a000000, 8, 1}, {0x0a000000, 9, 2}, {0x0a800000, 9, 2}}}; }
}  // namespace route_summary

namespace stream_search {
// The needle's last byte has to fall back twice.
Input witness() { return {"aaab", {"aaabaab"}}; }
}  // namespace stream_search

namespace terminal {
// The cursor is restored to a row above the top margin.
Input witness() { return {"\033[?6h\033[2r\0338"}; }
}  // namespace terminal

}  // namespace subjects

WITNESS_MAIN(WITNESS(order_book), WITNESS(pawn_moves), WITNESS(paxos), WITNESS(route_summary),
             WITNESS(stream_search), WITNESS(terminal))
