#include "protocol/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view message_marker = "\x1e\x01\x1e\x02";  // JSON escapes these.

Json parse_message(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Error& error) {
    throw Error(concat("a value is too large to pass between Coppice's processes (", error.what(),
                       "); give its generators a maximum length"));
  }
}

}  // namespace

Json message(const char* type, std::vector<Json::Member> members) {
  return std::move(Json::object(std::move(members)).set("type", type));
}

Json pack(std::string_view bytes) { return to_hex(bytes); }
std::string unpack(const Json& json) { return from_hex(json.text()).value_or(""); }

Json pack_all(const std::vector<std::string>& all) {
  Json json = Json::array();
  for (const std::string& bytes : all) json.push(pack(bytes));
  return json;
}

std::vector<std::string> unpack_all(const Json& json) {
  std::vector<std::string> all;
  for (const Json& item : json.items()) all.push_back(unpack(item));
  return all;
}

Channel::~Channel() { close(socket_); }

void Channel::send(const Json& json, std::span<const std::string> attachments) {
  unsent_.append(message_marker).append(json.compact()).append("\n");
  for (const std::string& bytes : attachments) unsent_ += bytes;
  flush();
}

void Channel::flush() {
  std::size_t sent = 0;
  while (sent < unsent_.size()) {
    const ssize_t count = ::send(socket_, unsent_.data() + sent, unsent_.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) break;
    if (count < 0 && errno != EINTR) sent = unsent_.size();  // The other end is gone, as reading will show.
    if (count > 0) sent += static_cast<std::size_t>(count);
  }
  unsent_.erase(0, sent);
}

std::optional<Json> Channel::receive() { return receive_with(0); }
std::optional<Json> Channel::try_receive() { return receive_with(MSG_DONTWAIT); }

std::optional<Json> Channel::receive_with(int flags) {
  while (true) {
    if (const std::size_t end = received_.find('\n', scanned_); end != std::string::npos) {
      const std::string_view line = std::string_view(received_).substr(consumed_, end - consumed_);
      consumed_ = scanned_ = end + 1;
      const std::size_t start = line.find(message_marker);
      if (start == std::string_view::npos) continue;
      return parse_message(line.substr(start + message_marker.size()));
    }
    scanned_ = received_.size();
    if (!read_more(flags)) return std::nullopt;
  }
}

std::string Channel::receive_attachment(std::size_t size) {
  while (received_.size() - consumed_ < size && read_more(0)) continue;
  std::string bytes = received_.substr(consumed_, size);
  scanned_ = consumed_ += bytes.size();
  return bytes;
}

bool Channel::read_more(int flags) {
  received_.erase(0, consumed_);
  scanned_ -= std::exchange(consumed_, 0);
  if (closed_) return false;
  std::array<char, 65536> buffer;
  const ssize_t count = recv(socket_, buffer.data(), buffer.size(), flags);
  if (count < 0 && errno == EAGAIN) return false;
  if (count > 0) received_.append(buffer.data(), static_cast<std::size_t>(count));
  closed_ = count == 0 || (count < 0 && errno != EINTR);
  return true;
}

}  // namespace coppice::detail
