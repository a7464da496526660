#include "tree/scalars.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

double lowest_float(const Domain& shape) { return std::bit_cast<double>(shape.low); }
double highest_float(const Domain& shape) { return std::bit_cast<double>(shape.high); }

std::uint64_t nearest_integer(const Domain& shape, std::uint64_t bits) {
  if (in_range(shape, bits)) return bits;
  const bool below = shape.is_signed ? static_cast<std::int64_t>(bits) < static_cast<std::int64_t>(shape.low)
                                     : bits < shape.low;
  return below ? shape.low : shape.high;
}

// The simplest integer.
std::uint64_t origin_of(const Domain& shape) {
  return shape.style == Style::code_unit ? 'a' : nearest_integer(shape, 0);
}

std::string bytes_starting_with(std::string order) {
  for (int byte = 0; byte < 256; ++byte) {
    if (order.find(static_cast<char>(byte)) == std::string::npos) order += static_cast<char>(byte);
  }
  return order;
}

const std::string& text_order() {
  static const std::string order = bytes_starting_with(
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~");
  return order;
}

}  // namespace

double float_value(const Domain& shape, std::uint64_t bits) {
  return shape.width == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
}

std::uint64_t float_bits(const Domain& shape, double value) {
  return shape.width == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<std::uint64_t>(value);
}

bool admits_scalar(const Domain& shape, std::uint64_t bits) {
  if (shape.kind != Kind::floating) {
    return shape.values.empty() ? in_range(shape, bits)
                                : std::ranges::find(shape.values, bits) != shape.values.end();
  }
  if (shape.width == 32 && bits >> 32 != 0) return false;
  if (shape.is_signed) return true;
  const double value = float_value(shape, bits);
  // A range that starts at +0.0 promises no minus sign.
  return value >= lowest_float(shape) && value <= highest_float(shape) &&
         (!std::signbit(value) || std::signbit(lowest_float(shape)));
}

std::uint64_t nearest_scalar(const Domain& shape, std::uint64_t bits) {
  if (admits_scalar(shape, bits)) return bits;
  // It may have been stored where its type has the other sign.
  if (is_letter(shape)) return extend(bits, shape.width, shape.is_signed);
  if (shape.kind == Kind::integer) return nearest_integer(shape, bits);
  if (shape.kind == Kind::enumeration) return shape.values.empty() ? shape.high : shape.values[0];
  if (shape.is_signed) return static_cast<std::uint32_t>(bits);
  return float_bits(
      shape, float_value(shape, bits) > highest_float(shape) ? highest_float(shape) : lowest_float(shape));
}

std::uint64_t simplest_scalar(const Domain& shape) {
  if (shape.kind != Kind::floating) return shape.values.empty() ? origin_of(shape) : shape.values[0];
  if (admits_scalar(shape, 0)) return 0;
  const double nearest = lowest_float(shape) > 0 ? lowest_float(shape) : highest_float(shape);
  const std::uint64_t whole = float_bits(shape, nearest > 0 ? std::ceil(nearest) : std::floor(nearest));
  return admits_scalar(shape, whole) ? whole : float_bits(shape, nearest);
}

std::uint64_t last_rank(const Domain& shape) {
  return shape.values.empty() ? span_of(shape) : shape.values.size() - 1;
}

// Ranks alternate between the two sides of the simplest value until the shorter side runs out.
std::uint64_t rank_of(const Domain& shape, std::uint64_t bits) {
  if (!shape.values.empty()) {
    return static_cast<std::uint64_t>(std::ranges::find(shape.values, bits) - shape.values.begin());
  }
  const std::uint64_t origin = origin_of(shape);
  const std::uint64_t paired = std::min(shape.high - origin, origin - shape.low);
  const bool above = bits - origin <= shape.high - origin;
  const std::uint64_t distance = above ? bits - origin : origin - bits;
  if (distance > paired) return distance + paired;
  return distance == 0 ? 0 : 2 * distance - (above ? 1 : 0);
}

std::uint64_t scalar_at_rank(const Domain& shape, std::uint64_t rank) {
  if (!shape.values.empty()) return shape.values[rank];
  const std::uint64_t origin = origin_of(shape);
  const std::uint64_t paired = std::min(shape.high - origin, origin - shape.low);
  if (rank <= 2 * paired) return rank % 2 == 1 ? origin + rank / 2 + 1 : origin - rank / 2;
  return shape.high - origin > paired ? origin + (rank - paired) : origin - (rank - paired);
}

std::string_view byte_order(const Domain& shape) {
  static const std::string numeric = bytes_starting_with("");
  if (!shape.alphabet.empty()) return shape.alphabet;
  return shape.style == Style::plain ? numeric : text_order();
}

std::string_view ascii_alphabet() { return std::string_view(text_order()).substr(0, 128); }

void repair_bytes(const Domain& shape, std::span<std::uint8_t> bytes) {
  if (!shape.alphabet.empty()) {
    for (std::uint8_t& byte : bytes) {
      if (shape.alphabet.find(static_cast<char>(byte)) != std::string::npos) continue;
      byte = static_cast<std::uint8_t>(shape.alphabet[byte % shape.alphabet.size()]);
    }
  } else if (shape.style == Style::utf8) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (std::size_t at = 0; at < bytes.size();) {
      const std::size_t length = utf8_sequence_length(text.substr(at));
      if (length == 0) bytes[at] &= 0x7f;
      at += std::max<std::size_t>(length, 1);
    }
  }
}

}  // namespace coppice::detail
