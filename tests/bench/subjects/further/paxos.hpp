// Single-decree Paxos among three proposers and five acceptors. An event is one call that gets through;
// any other is lost. Each proposer would like its own number to be chosen.
//
// Domain: 0..96 events. `proposer` is 0..2 and `acceptor` 0..4. Anything else holds vacuously.
// Property: no two different values are ever chosen, each by a majority in one ballot.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace subjects::paxos {

struct Timeout {  // The proposer starts a higher ballot.
  std::uint8_t proposer;
};
struct Call {  // The proposer sends the request of its current phase, and hears the answer.
  std::uint8_t proposer, acceptor;
};
using Event = std::variant<Timeout, Call>;
struct Input {
  std::vector<Event> events;
};

inline constexpr int kProposers = 3, kAcceptors = 5;
inline constexpr std::size_t kMajority = kAcceptors / 2 + 1;

struct Vote {
  int ballot = 0;  // 0 before any vote.
  int value = 0;
};

struct Acceptor {
  int promised = 0;
  Vote vote;
};

struct Proposer {
  int id = 0, ballot = 0, highest_seen = 0;
  Vote adopted{};
  std::bitset<kAcceptors> promises{}, votes{};

  void start_ballot() {
    ballot = highest_seen = (highest_seen / kProposers + 1) * kProposers + id;
    adopted = {0, id};
    promises.reset();
    votes.reset();
  }

  void call(Acceptor& acceptor, std::size_t index, bool planted) {
    if (acceptor.promised > ballot) {
      if (acceptor.promised > highest_seen) highest_seen = acceptor.promised;
      return;
    }
    acceptor.promised = ballot;
    if (promises.count() >= kMajority) {
      acceptor.vote = {ballot, adopted.value};
      votes.set(index);
      return;
    }
    promises.set(index);
    if (acceptor.vote.ballot > adopted.ballot) {
      adopted.value = acceptor.vote.value;
      if (!planted) adopted.ballot = acceptor.vote.ballot;
    }
  }
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.events.size() > 96) return true;
  std::array<Acceptor, kAcceptors> acceptors;
  std::array<Proposer, kProposers> proposers{{{0}, {1}, {2}}};
  for (Proposer& proposer : proposers) proposer.start_ballot();
  std::optional<int> chosen;
  for (const Event& event : input.events) {
    const int id = std::visit([](const auto& e) { return e.proposer; }, event);
    if (id >= kProposers) return true;
    Proposer& proposer = proposers[id];
    if (const auto* call = std::get_if<Call>(&event)) {
      if (call->acceptor >= kAcceptors) return true;
      proposer.call(acceptors[call->acceptor], call->acceptor, planted);
    } else {
      proposer.start_ballot();
    }
    if (proposer.votes.count() < kMajority) continue;
    if (chosen && *chosen != proposer.adopted.value) return false;
    chosen = proposer.adopted.value;
  }
  return true;
}

}  // namespace subjects::paxos
