// Messages between two of Coppice's processes, over a socket. Each follows a marker, so whatever else the
// code under test writes there is passed over.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "base/wire.hpp"

namespace coppice::detail {

std::array<int, 2> connected_sockets();  // Throws Error.

class ByteChannel {
 public:
  explicit ByteChannel(int socket) : socket_(socket) {}
  ByteChannel(const ByteChannel&) = delete;
  ~ByteChannel();

  int socket() const { return socket_; }
  bool closed() const { return closed_; }

  // What a socket that does not block will not take now, flush sends later.
  void flush();
  bool has_unsent() const { return sent_ < outgoing_.size(); }

 protected:
  void send_bytes(std::string_view bytes);
  std::optional<std::string_view> receive_bytes(bool may_wait);  // They last until the next call.
  [[noreturn]] static void refuse(const Error& error);

 private:
  bool read_more(bool may_wait);

  int socket_;
  bool closed_ = false;
  std::string outgoing_;
  std::size_t sent_ = 0;
  std::string incoming_;
  std::size_t consumed_ = 0;
};

template <class Incoming, class Outgoing>
class Channel : public ByteChannel {
 public:
  using ByteChannel::ByteChannel;

  void send(const Outgoing& message) { send_bytes(to_wire(message)); }

  // Nothing if the channel has closed, or if try_receive would have to wait.
  std::optional<Incoming> receive() { return decoded(receive_bytes(true)); }
  std::optional<Incoming> try_receive() { return decoded(receive_bytes(false)); }

 private:
  static std::optional<Incoming> decoded(std::optional<std::string_view> bytes) {
    if (!bytes) return std::nullopt;
    try {
      return from_wire<Incoming>(*bytes);
    } catch (const Error& error) {
      refuse(error);
    }
  }
};

}  // namespace coppice::detail
