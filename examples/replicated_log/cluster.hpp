// Replicas on a simulated network. Left alone, the network delivers each message at the next tick.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replica.hpp"

namespace replicated_log {

class Cluster {
 public:
  Cluster();
  Cluster(const Cluster&) = delete;

  void tick();
  void propose();  // A new command, to every replica that thinks it leads.

  void isolate(int replica);  // Ends any other partition.
  void heal() { isolated_.reset(); }

  int messages_in_flight() const { return static_cast<int>(in_flight_.size()); }
  void drop(int message) { in_flight_.erase(in_flight_.begin() + message); }
  void delay(int message, int ticks) { in_flight_[message].due += ticks; }

  bool lost_a_committed_entry() const { return lost_a_committed_entry_; }
  bool has_converged() const;  // All hold the same log, and all of it is committed.
  std::string describe() const;

 private:
  struct Packet {
    Message message;
    int due;
  };

  void deliver(const Message& message);
  void audit(const Replica& replica);
  int copies_of_last_entry(const Replica& replica) const;
  const Replica* rival_of(const Replica& replica) const;
  bool ends_unsafely(const Replica& replica) const;

  std::vector<Replica> replicas_;
  std::vector<Message> outbox_;
  std::vector<Packet> in_flight_;
  std::optional<int> isolated_;
  int now_ = 0;
  int commands_ = 0;
  std::vector<Entry> committed_;  // By anyone, ever.
  bool lost_a_committed_entry_ = false;
};

}  // namespace replicated_log
