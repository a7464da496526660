// A server that echoes heartbeats once a handshake is complete, and believes the length that each one claims.
// The property checks nothing itself: AddressSanitizer sees the over-read.
#include <coppice/coppice.hpp>
#include <cstdint>
#include <cstring>
#include <vector>

namespace gen = coppice::gen;
using Bytes = std::vector<std::uint8_t>;

enum class Content : std::uint8_t { change_cipher, alert, handshake, data, heartbeat };
COPPICE_DERIVE_ENUM(Content, change_cipher, alert, handshake, data, heartbeat)

struct Record {
  Content content;
  Bytes body;
};
COPPICE_DERIVE(Record, content, body)

namespace {

// It ignores what it does not expect. A body starts with the type of its message.
class Server {
 public:
  void receive(const Record& record) {
    const Bytes& body = record.body;
    if (body.empty()) return;
    switch (state_) {
      case State::fresh:
        if (record.content == Content::handshake && body[0] == hello) enter(State::greeted);
        break;
      case State::greeted:
        if (record.content == Content::handshake && body[0] == key_exchange) enter(State::keyed);
        break;
      case State::keyed:
        if (record.content == Content::change_cipher) enter(State::open);
        break;
      case State::open:
        if (record.content == Content::heartbeat && body[0] == request && body.size() >= 2) echo(body);
        break;
    }
  }

 private:
  enum class State : std::uint8_t { fresh, greeted, keyed, open };
  static constexpr std::uint8_t hello = 1;
  static constexpr std::uint8_t key_exchange = 16;
  static constexpr std::uint8_t request = 1;

  void enter(State state) {
    state_ = state;
    sent_.push_back(static_cast<std::uint8_t>(state));
  }

  void echo(const Bytes& body) {
    sent_.resize(std::size_t{body[1]} + 1);
    std::memcpy(sent_.data(), body.data() + 2, body[1]);
  }

  State state_ = State::fresh;
  Bytes sent_;
};

}  // namespace

COPPICE_PROPERTY(server_stays_in_bounds,
                 (records,
                  gen::vector(gen::record<Record>(gen::field(&Record::body, gen::bytes(0, 16))), 0, 24))) {
  Server server;
  for (const Record& record : records) server.receive(record);
}
