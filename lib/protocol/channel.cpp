#include "protocol/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view message_marker = "\x1e\x01\x1e\x02\x1e\x03\x1e\x04";
constexpr std::size_t header_bytes = message_marker.size() + sizeof(std::size_t);

}  // namespace

std::array<int, 2> connected_sockets() {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
    throw Error(concat("cannot make a socket: ", std::strerror(errno), "; lower --jobs"));
  return sockets;
}

ByteChannel::~ByteChannel() { close(socket_); }

void ByteChannel::refuse(const Error& error) {
  throw Error(concat("a value is too large to pass between Coppice's processes (", error.what(),
                     "); give its generators a maximum length"));
}

void ByteChannel::send_bytes(std::string_view bytes) {
  outgoing_.append(message_marker).append(to_wire(bytes.size())).append(bytes);
  flush();
}

void ByteChannel::flush() {
  while (has_unsent()) {
    const ssize_t count = ::send(socket_, outgoing_.data() + sent_, outgoing_.size() - sent_, MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) return;
    if (count < 0 && errno != EINTR) break;  // The other end is gone, as reading will show.
    if (count > 0) sent_ += static_cast<std::size_t>(count);
  }
  outgoing_.clear();
  sent_ = 0;
}

std::optional<std::string_view> ByteChannel::receive_bytes(bool may_wait) {
  do {
    const std::size_t start = incoming_.find(message_marker, consumed_);
    if (start == std::string::npos) {
      consumed_ = std::max(consumed_, incoming_.size() - std::min(incoming_.size(), message_marker.size()));
      continue;
    }
    const std::string_view rest = std::string_view(incoming_).substr(consumed_ = start);
    if (rest.size() < header_bytes) continue;
    const auto size = from_wire<std::size_t>(rest.substr(message_marker.size()));
    if (rest.size() - header_bytes < size) continue;
    consumed_ += header_bytes + size;
    return rest.substr(header_bytes, size);
  } while (read_more(may_wait));
  return std::nullopt;
}

bool ByteChannel::read_more(bool may_wait) {
  incoming_.erase(0, std::exchange(consumed_, 0));
  if (closed_) return false;
  std::array<char, 65536> buffer;
  const ssize_t count = recv(socket_, buffer.data(), buffer.size(), may_wait ? 0 : MSG_DONTWAIT);
  if (count < 0 && errno == EAGAIN) return false;
  if (count > 0) incoming_.append(buffer.data(), static_cast<std::size_t>(count));
  closed_ = count == 0 || (count < 0 && errno != EINTR);
  return true;
}

}  // namespace coppice::detail
