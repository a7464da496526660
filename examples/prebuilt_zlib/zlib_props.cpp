// Two properties of zlib. Both hold.
#include <zlib.h>

#include <coppice/coppice.hpp>
#include <cstdint>
#include <vector>

namespace gen = coppice::gen;
using Bytes = std::vector<std::uint8_t>;

namespace {

struct Inflated {
  bool is_complete;
  Bytes data;
};

// Gives zlib the stream in pieces of this size.
Inflated inflate_in_pieces(Bytes stream, std::size_t piece) {
  Bytes data(4096);
  z_stream state{};
  COPPICE_CHECK(inflateInit2(&state, -MAX_WBITS) == Z_OK);  // Raw deflate, which has no checksum to guess.
  state.next_in = stream.data();
  state.next_out = data.data();
  state.avail_out = static_cast<uInt>(data.size());
  int status = Z_OK;
  while (status == Z_OK) {
    state.avail_in = static_cast<uInt>(std::min(piece, stream.size() - state.total_in));
    status = inflate(&state, Z_NO_FLUSH);
  }
  data.resize(state.total_out);
  inflateEnd(&state);
  return {status == Z_STREAM_END, data};
}

}  // namespace

COPPICE_PROPERTY(roundtrip, (data, gen::bytes()), (level, gen::integer(0, 9))) {
  uLongf packed_size = compressBound(data.size());
  Bytes packed(packed_size);
  COPPICE_CHECK(compress2(packed.data(), &packed_size, data.data(), data.size(), level) == Z_OK);

  uLongf size = data.size() + 1;
  Bytes unpacked(size);
  COPPICE_CHECK(uncompress(unpacked.data(), &size, packed.data(), packed_size) == Z_OK);
  unpacked.resize(size);
  COPPICE_CHECK(unpacked == data);
}

// Most random bytes are rejected at once. Coverage leads the search to those that are not.
COPPICE_PROPERTY(pieces_do_not_matter, (stream, gen::bytes(0, 300)),
                 (piece, gen::integer<std::size_t>(1, 32))) {
  const Inflated whole = inflate_in_pieces(stream, stream.size());
  const Inflated pieced = inflate_in_pieces(stream, piece);
  COPPICE_CHECK(pieced.is_complete == whole.is_complete);
  if (whole.is_complete) COPPICE_CHECK(pieced.data == whole.data);
}
