#include "replica.hpp"

#include <algorithm>
#include <coppice/keyframe.hpp>
#include <utility>

namespace replicated_log {
namespace {

using Kind = Message::Kind;

constexpr int heartbeat_ticks = 4;

// No two are equal, so split votes do not repeat.
int election_ticks(int id) { return ELECTION_TICKS + 3 * id; }

}  // namespace

void Replica::tick() {
  if (++idle_ticks_ < (leads() ? heartbeat_ticks : election_ticks(id_))) return;
  idle_ticks_ = 0;
  if (!leads()) return stand_for_election();
  for (int other = 0; other < replica_count; ++other) send_append(other);
}

void Replica::receive(const Message& message) {
  if (message.term > term_) {
    COPPICE_KEYFRAME("leader deposed", leads());
    term_ = message.term;
    role_ = Role::follower;
    voted_for_.reset();
  }
  if (message.term < term_) {
    // The reply's term tells a deposed leader the news.
    if (message.kind == Kind::append) send(Kind::reject, message.from, log_.size());
    return;
  }
  switch (message.kind) {
    case Kind::ask_vote: return consider_candidate(message);
    case Kind::vote: return count_vote();
    case Kind::append: return append(message);
    case Kind::accept: return advance(message.from, message.length);
    case Kind::reject: return back_up(message.from, message.length);
  }
}

void Replica::propose(int command) {
  if (!leads()) return;
  log_.push_back({term_, command});
  matched_[id_] = log_.size();
}

void Replica::stand_for_election() {
  role_ = Role::candidate;
  ++term_;
  voted_for_ = id_;
  votes_ = 1;
  for (int other = 0; other < replica_count; ++other) {
    if (other != id_) send(Kind::ask_vote, other, log_.size());
  }
}

void Replica::consider_candidate(const Message& request) {
  const bool is_behind =
      std::pair(request.last_term, request.length) < std::pair(term_at(log_.size()), log_.size());
  COPPICE_KEYFRAME("stale candidate refused", is_behind);
  // Only a vote may put off our own candidacy, or one that cannot win keeps all others from standing.
  if (BUG_ENDLESS_ELECTION) idle_ticks_ = 0;
  if (voted_for_ || is_behind) return;
  voted_for_ = request.from;
  idle_ticks_ = 0;
  send(Kind::vote, request.from, 0);
}

void Replica::count_vote() {
  if (role_ != Role::candidate || ++votes_ < majority) return;
  role_ = Role::leader;
  COPPICE_KEYFRAME("leader elected", true);
  guessed_.fill(log_.size());
  matched_.fill(0);
  propose(0);
  idle_ticks_ = 0;
  for (int other = 0; other < replica_count; ++other) send_append(other);
}

// One entry at a time. With none to send, it is a heartbeat.
void Replica::send_append(int follower) {
  if (follower == id_) return;
  const std::size_t length = guessed_[follower];
  send(Kind::append, follower, length);
  if (length < log_.size()) outbox_.back().entry = log_[length];
}

void Replica::append(const Message& request) {
  role_ = Role::follower;
  idle_ticks_ = 0;
  std::size_t length = request.length;
  if (length > log_.size() || term_at(length) != request.last_term)
    return send(Kind::reject, request.from, log_.size());
  if (request.entry) {
    if (length < log_.size() && log_[length].term != request.entry->term) log_.resize(length);
    if (length == log_.size()) log_.push_back(*request.entry);
    ++length;
  }
  committed_ = std::max(committed_, std::min(request.committed, length));
  send(Kind::accept, request.from, length);
}

void Replica::advance(int follower, std::size_t length) {
  if (!leads() || length <= matched_[follower]) return;
  guessed_[follower] = matched_[follower] = length;
  const auto copies = std::ranges::count_if(matched_, [&](std::size_t held) { return held >= length; });
  // An earlier term's entry can be overwritten even when a majority has it. It becomes final only along
  // with an entry of this term.
  const bool may_commit = BUG_EARLY_COMMIT || term_at(length) == term_;
  if (copies >= majority && may_commit) committed_ = std::max(committed_, length);
  if (length < log_.size()) send_append(follower);
}

void Replica::back_up(int follower, std::size_t follower_length) {
  if (!leads() || guessed_[follower] == matched_[follower]) return;
  guessed_[follower] = std::max(matched_[follower], std::min(guessed_[follower] - 1, follower_length));
}

void Replica::send(Kind kind, int to, std::size_t length) {
  outbox_.push_back({kind, id_, to, term_, length, term_at(length), std::nullopt, committed_});
}

}  // namespace replicated_log
