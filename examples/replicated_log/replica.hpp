// One replica of a log, after Raft. It has no clock and no socket: its owner calls tick() and receive(),
// and carries away what it puts in the outbox.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace replicated_log {

constexpr int replica_count = 3;
constexpr int majority = replica_count / 2 + 1;

struct Entry {
  int term = 0;
  int command = 0;  // 0 in the entry with which a leader opens its term.

  bool operator==(const Entry&) const = default;
};

struct Message {
  enum class Kind { ask_vote, vote, append, accept, reject };

  Kind kind;
  int from;
  int to;
  int term;
  std::size_t length = 0;  // Of the part of the sender's log that the message is about.
  int last_term = 0;       // Of the entry that ends that part.
  std::optional<Entry> entry{};
  std::size_t committed = 0;
};

class Replica {
 public:
  Replica(int id, std::vector<Message>& outbox) : id_(id), outbox_(outbox) {}

  void tick();
  void receive(const Message& message);
  void propose(int command);  // Only a leader takes it.

  bool leads() const { return role_ == Role::leader; }
  int term() const { return term_; }
  const std::vector<Entry>& log() const { return log_; }
  std::size_t committed() const { return committed_; }  // So many entries are final.

 private:
  enum class Role { follower, candidate, leader };

  void stand_for_election();
  void consider_candidate(const Message& request);
  void count_vote();
  void send_append(int follower);
  void append(const Message& request);
  void advance(int follower, std::size_t length);
  void back_up(int follower, std::size_t follower_length);
  void send(Message::Kind kind, int to, std::size_t length);
  int term_at(std::size_t length) const { return length == 0 ? 0 : log_[length - 1].term; }

  int id_;
  std::vector<Message>& outbox_;
  Role role_ = Role::follower;
  int term_ = 0;
  std::optional<int> voted_for_;
  int votes_ = 0;
  int idle_ticks_ = 0;
  std::vector<Entry> log_;
  std::size_t committed_ = 0;

  // How much of a leader's log each replica is thought to share, and is known to.
  std::array<std::size_t, replica_count> guessed_{};
  std::array<std::size_t, replica_count> matched_{};
};

}  // namespace replicated_log
