// The legality of White's pawn moves in chess, decided without playing them where that is safe.
//
// Domain: the squares of the two kings, 0..16 other pieces, and the file (0..7) on which Black has just
// pushed a pawn two squares. Squares are 0..63, from a1 along the ranks. A piece is left out if its square
// is taken or on that pawn's path, or if it is a pawn on an end rank. Anything else holds vacuously, as
// does a position in which White was in check before the push.
// Property: a single step or a capture is called legal exactly if playing it leaves the king safe.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

namespace subjects::pawn_moves {

enum class Kind : std::uint8_t { Pawn, Knight, Bishop, Rook, Queen };
struct Piece {
  Kind kind;
  bool white;
  std::uint8_t square;
};
struct Input {
  std::uint8_t white_king, black_king, pushed_file;
  std::vector<Piece> pieces;
};

using Board = std::array<char, 64>;  // White in capitals, and 0 for an empty square.

inline bool is_black(char piece) { return piece >= 'a'; }

inline bool attacked(const Board& board, int square) {
  const auto at = [&](int x, int y) { return x < 0 || x > 7 || y < 0 || y > 7 ? '#' : board[y * 8 + x]; };
  const int x = square % 8, y = square / 8;
  for (int dx = -2; dx <= 2; ++dx) {
    for (int dy = -2; dy <= 2; ++dy) {
      if (std::abs(dx * dy) == 2 && at(x + dx, y + dy) == 'n') return true;
      if (std::abs(dx) == 2 || std::abs(dy) == 2 || (dx == 0 && dy == 0)) continue;
      int steps = 1;
      while (at(x + dx * steps, y + dy * steps) == 0) ++steps;
      const char piece = at(x + dx * steps, y + dy * steps);
      if (piece == 'q' || piece == (dx != 0 && dy != 0 ? 'b' : 'r')) return true;
      if (steps == 1 && (piece == 'k' || (piece == 'p' && dx != 0 && dy == 1))) return true;
    }
  }
  return false;
}

inline bool is_en_passant(const Board& board, int from, int to) { return to != from + 8 && board[to] == 0; }

inline bool safe_when_played(Board board, int king, int from, int to) {
  if (is_en_passant(board, from, to)) board[to - 8] = 0;
  board[to] = std::exchange(board[from], 0);
  return !attacked(board, king);
}

inline bool legal(const Board& board, int king, int from, int to, bool planted) {
  Board lifted = board;
  lifted[from] = 0;
  const bool free_to_move = !attacked(lifted, king);
  if (free_to_move && (planted || !is_en_passant(board, from, to))) return true;
  return safe_when_played(board, king, from, to);
}

inline bool holds(const Input& input, bool planted = true) {
  const int king = input.white_king, passed = 40 + input.pushed_file;
  if (king > 63 || input.black_king > 63 || input.pushed_file > 7 || input.pieces.size() > 16) return true;
  Board board{};
  const auto put = [&](int square, char piece) {
    const bool vacant = board[square] == 0 && square != passed && square != passed - 8;
    if (vacant) board[square] = piece;
    return vacant;
  };
  if (!put(passed + 8, 'p') || !put(king, 'K') || !put(input.black_king, 'k')) return true;
  for (const Piece& piece : input.pieces) {
    if (piece.square > 63 || piece.kind > Kind::Queen) return true;
    if (piece.kind == Kind::Pawn && (piece.square < 8 || piece.square > 55)) continue;
    put(piece.square, (piece.white ? "PNBRQ" : "pnbrq")[static_cast<int>(piece.kind)]);
  }
  if (attacked(board, king)) return true;
  std::swap(board[passed + 8], board[passed - 8]);

  for (int from = 8; from < 56; ++from) {
    if (board[from] != 'P') continue;
    for (int to = from + 7; to <= from + 9; ++to) {
      if (to / 8 != from / 8 + 1) continue;
      const bool possible = to == from + 8 ? board[to] == 0 : is_black(board[to]) || to == passed;
      if (possible && legal(board, king, from, to, planted) != safe_when_played(board, king, from, to))
        return false;
    }
  }
  return true;
}

}  // namespace subjects::pawn_moves
