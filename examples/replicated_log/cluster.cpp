#include "cluster.hpp"

#include <algorithm>
#include <coppice/keyframe.hpp>

namespace replicated_log {
namespace {

int last_term(const Replica& replica) { return replica.log().empty() ? 0 : replica.log().back().term; }

bool holds_last_entry_of(const Replica& holder, const Replica& other) {
  const std::size_t length = other.log().size();
  return length == 0 || (holder.log().size() >= length && holder.log()[length - 1] == other.log().back());
}

}  // namespace

Cluster::Cluster() {
  replicas_.reserve(replica_count);
  for (int id = 0; id < replica_count; ++id) replicas_.emplace_back(id, outbox_);
}

void Cluster::tick() {
  ++now_;
  for (const Packet& packet : in_flight_) {
    if (packet.due == now_) deliver(packet.message);
  }
  std::erase_if(in_flight_, [&](const Packet& packet) { return packet.due == now_; });
  for (Replica& replica : replicas_) replica.tick();
  for (const Message& message : outbox_) in_flight_.push_back({message, now_ + 1});
  outbox_.clear();
}

void Cluster::propose() {
  ++commands_;
  for (Replica& replica : replicas_) replica.propose(commands_);
}

void Cluster::isolate(int replica) {
  isolated_ = replica;
  const Replica& cut_off = replicas_[replica];
  if (!cut_off.leads() || copies_of_last_entry(cut_off) > 1) return;
  COPPICE_KEYFRAME("leader cut off with an unshared entry", true);
  COPPICE_KEYFRAME("second leader cut off with a rival entry", rival_of(cut_off) != nullptr);
  COPPICE_KEYFRAME(
      "third leader cut off over an unsafe entry",
      std::ranges::any_of(replicas_, [&](const Replica& other) { return ends_unsafely(other); }));
}

void Cluster::deliver(const Message& message) {
  if (isolated_ == message.from || isolated_ == message.to) return;
  Replica& receiver = replicas_[message.to];
  const bool was_unsafe = message.entry && ends_unsafely(receiver);
  const std::size_t old_length = receiver.log().size();
  const int old_term = last_term(receiver);
  receiver.receive(message);
  COPPICE_KEYFRAME("unsafe entry reaches a majority",
                   message.entry && !was_unsafe && ends_unsafely(receiver));
  COPPICE_KEYFRAME("unsafe entry overwritten",
                   was_unsafe && last_term(receiver) != old_term && receiver.log().size() <= old_length);
  audit(receiver);
}

// Once anyone has committed an entry, nobody may commit another in its place.
void Cluster::audit(const Replica& replica) {
  if (replica.committed() == 0) return;
  const std::size_t length = std::min(replica.committed(), replica.log().size());
  while (committed_.size() < length) committed_.push_back(replica.log()[committed_.size()]);
  // Logs that agree on an entry agree on all before it.
  if (length < replica.committed() || replica.log()[length - 1] != committed_[length - 1])
    lost_a_committed_entry_ = true;
}

int Cluster::copies_of_last_entry(const Replica& replica) const {
  return static_cast<int>(std::ranges::count_if(
      replicas_, [&](const Replica& other) { return holds_last_entry_of(other, replica); }));
}

const Replica* Cluster::rival_of(const Replica& replica) const {
  for (const Replica& other : replicas_) {
    if (!holds_last_entry_of(other, replica) && !holds_last_entry_of(replica, other)) return &other;
  }
  return nullptr;
}

// A majority holds the replica's last entry, and yet a rival with a later term could win and overwrite it.
bool Cluster::ends_unsafely(const Replica& replica) const {
  const Replica* rival = rival_of(replica);
  return rival != nullptr && last_term(*rival) > last_term(replica) &&
         copies_of_last_entry(replica) >= majority;
}

bool Cluster::has_converged() const {
  return std::ranges::all_of(replicas_, [&](const Replica& replica) {
    return replica.committed() > 0 && replica.committed() == replica.log().size() &&
           replica.log() == replicas_[0].log();
  });
}

std::string Cluster::describe() const {
  std::string text;
  for (const Replica& replica : replicas_) {
    text += text.empty() ? "[" : " [";
    for (const Entry& entry : replica.log()) text += std::to_string(entry.term) + ' ';
    text += "| " + std::to_string(replica.committed()) + (replica.leads() ? " leads]" : "]");
  }
  return text;
}

}  // namespace replicated_log
