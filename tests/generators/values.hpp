// Types, and ways into the engine, that the suite's files share.
#pragma once

#include <coppice/coppice.hpp>
#include <string>
#include <vector>

#include "value/building.hpp"
#include "value/inversion.hpp"
#include "value/reading.hpp"
#include "value/writing.hpp"

namespace gen = coppice::gen;
using coppice::Gen;

enum class Kind : std::uint8_t { ping = 1, data = 7 };
COPPICE_DERIVE_ENUM(Kind, ping, data)

struct Packet {
  Kind kind;
  std::string body;
  std::vector<Packet> parts;
};
COPPICE_DERIVE(Packet, kind, body, parts)

namespace store {
struct Put {
  std::uint8_t key = 9;
};
COPPICE_DERIVE(Put, key)
struct Clear {};
COPPICE_DERIVE(Clear)
}  // namespace store

class Secret {
 public:
  explicit Secret(int number) : number_(number) {}
  int number() const { return number_; }
  auto operator<=>(const Secret&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Secret& secret) {
    return out << "Secret " << secret.number_;
  }

 private:
  int number_;
};

template <class T>
struct Loaded {
  T value;
  coppice::detail::Fit fit;
  std::vector<std::string> notices;
};

// What a property with this generator receives from a stored value.
template <class T>
Loaded<T> load(const Gen<T>& generator, std::string_view text) {
  using namespace coppice::detail;
  const ScratchScope scratch;
  building.start(Filling::stored);
  Reading reading;
  const Node stored = read_value_json(Access::spec(generator), Json::parse(text), "x", reading);
  return {Access::build(generator, stored), invert(Access::spec(generator), stored).fit, reading.notices};
}

template <class T>
std::string stored_form(const T& value) {
  using namespace coppice::detail;
  const ScratchScope scratch;
  return write_value_json(type_spec<T>(), write_value(value)).compact();
}
