// A keep-alive handler fed a well-formed record that was then damaged in transit.
//
// Domain: `version` is one of the three enumerators; `payload` is 0..64 bytes;
// `padding` is 16..32 bytes; 0..8 edits. Replace takes any 8-bit position
// (modulo the record length) and any byte; Strip drops 0..255 trailing bytes;
// Append adds any one byte. Inputs outside these sizes hold vacuously.
// Property: the handler never asks its reader for bytes that are not there.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace subjects::heartbeat {

using Bytes = std::vector<std::uint8_t>;

enum class Version : std::uint8_t { V1_0, V1_1, V1_2 };
struct Replace {
  std::uint8_t position;
  std::uint8_t byte;
};
struct Strip {
  std::uint8_t count;
};
struct Append {
  std::uint8_t byte;
};
using Edit = std::variant<Replace, Strip, Append>;

struct Input {
  Version version;
  Bytes payload;
  Bytes padding;
  std::vector<Edit> edits;
};

inline constexpr std::uint8_t kHeartbeatRecord = 24;
inline constexpr std::uint8_t kRequest = 1;
inline constexpr std::size_t kMinPadding = 16;

class Reader {
 public:
  explicit Reader(const Bytes& bytes) : bytes_(bytes) {}
  std::size_t remaining() const { return bytes_.size() - position_; }
  bool overran() const { return overran_; }
  std::uint8_t u8() {
    if (remaining() > 0) return bytes_[position_++];
    overran_ = true;
    return 0;
  }
  std::size_t u16() {
    const std::size_t high = u8();
    return high << 8 | u8();
  }

 private:
  const Bytes& bytes_;
  std::size_t position_ = 0;
  bool overran_ = false;
};

inline Bytes encode(const Input& input) {
  const auto byte = [](std::size_t value) { return static_cast<std::uint8_t>(value); };
  const std::size_t inner = input.payload.size();
  const std::size_t outer = 3 + inner + input.padding.size();
  Bytes record{kHeartbeatRecord, 3,           byte(1 + static_cast<std::size_t>(input.version)),
               byte(outer >> 8), byte(outer), kRequest,
               byte(inner >> 8), byte(inner)};
  for (std::uint8_t value : input.payload) record.push_back(value);
  for (std::uint8_t value : input.padding) record.push_back(value);
  return record;
}

// Returns the bytes to echo, or nothing when the record is discarded.
inline std::optional<Bytes> handle(Reader& reader, bool planted) {
  if (reader.remaining() < 8 + kMinPadding) return std::nullopt;
  if (reader.u8() != kHeartbeatRecord) return std::nullopt;
  const std::size_t version = reader.u16();
  if (version < 0x0301 || version > 0x0303) return std::nullopt;
  const std::size_t outer = reader.u16();
  if (outer != reader.remaining()) return std::nullopt;
  if (reader.u8() != kRequest) return std::nullopt;
  const std::size_t inner = reader.u16();
  if (!planted && inner + kMinPadding > reader.remaining()) return std::nullopt;
  Bytes echo;
  while (echo.size() < inner && !reader.overran()) echo.push_back(reader.u8());
  return echo;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.payload.size() > 64 || input.edits.size() > 8) return true;
  if (input.padding.size() < kMinPadding || input.padding.size() > 32) return true;
  Bytes record = encode(input);
  for (const Edit& edit : input.edits) {
    if (const auto* replace = std::get_if<Replace>(&edit)) {
      if (!record.empty()) record[replace->position % record.size()] = replace->byte;
    } else if (const auto* strip = std::get_if<Strip>(&edit)) {
      record.resize(record.size() - std::min<std::size_t>(strip->count, record.size()));
    } else if (const auto* append = std::get_if<Append>(&edit)) {
      record.push_back(append->byte);
    }
  }
  Reader reader(record);
  handle(reader, planted);
  return !reader.overran();
}

}  // namespace subjects::heartbeat
