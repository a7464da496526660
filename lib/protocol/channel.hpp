// Messages between a supervisor and a worker: JSON objects, one to a line, each with a "type".
// Each follows a marker, so whatever else the code under test writes to the socket is passed over.
// Raw attachments follow a search message, which gives their sizes: a corpus is slow to pack and parse.
//
// To the worker                        From the worker
//   start   property, limits, coverage   modules; and after set-up, ready with the shape
//   run     a tree or a stored input     shape, input, step, draw, note, keyframe and notice, then done
//   sample  a seed                       the same
//   search  a SearchPlan                 report, now and then; failed; a last report; and finished
//   resume  after failed
//   share   other workers' finds
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace coppice::detail {

Json message(const char* type, std::vector<Json::Member> members = {});

// Any bytes as JSON and back.
Json pack(std::string_view bytes);
std::string unpack(const Json& json);
Json pack_all(const std::vector<std::string>& all);
std::vector<std::string> unpack_all(const Json& json);

class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  ~Channel();

  int socket() const { return socket_; }
  bool closed() const { return closed_; }

  // What a socket that does not block will not take now, flush sends later.
  void send(const Json& json, std::span<const std::string> attachments = {});
  void flush();
  bool has_unsent() const { return !unsent_.empty(); }

  std::optional<Json> receive();  // Nothing if the channel closed, or if it would have to wait and may not.
  std::optional<Json> try_receive();
  std::string receive_attachment(
      std::size_t size);  // On a socket that blocks. Shorter if the channel closed.

 private:
  std::optional<Json> receive_with(int flags);
  bool read_more(int flags);  // False if the channel closed, or if it would have to wait and may not.

  int socket_;
  bool closed_ = false;
  std::string unsent_;
  std::string received_;
  std::size_t consumed_ = 0;
  std::size_t scanned_ = 0;
};

}  // namespace coppice::detail
