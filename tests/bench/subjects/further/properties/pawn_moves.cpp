#include "../pawn_moves.hpp"

#include "property_support.hpp"

using namespace subjects::pawn_moves;

COPPICE_DERIVE_ENUM(Kind, Pawn, Knight, Bishop, Rook, Queen)
COPPICE_DERIVE(Piece, kind, white, square)
COPPICE_DERIVE(Input, white_king, black_king, pushed_file, pieces)

static coppice::Gen<Input> inputs() {
  const auto square = gen::integer(0, 63);
  const auto piece = gen::record<Piece>(gen::field(&Piece::square, square));
  return gen::record<Input>(gen::field(&Input::white_king, square), gen::field(&Input::black_king, square),
                            gen::field(&Input::pushed_file, gen::integer(0, 7)),
                            gen::field(&Input::pieces, gen::vector(piece, 0, 16)));
}

COPPICE_PROPERTY(pawn_moves, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
