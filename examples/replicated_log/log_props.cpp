// The log's two promises, tested on a network that delays, drops and partitions.
#include <coppice/coppice.hpp>

#include "cluster.hpp"

namespace gen = coppice::gen;
using replicated_log::Cluster;

enum class Event { wait, isolate, heal, propose, drop, delay };
COPPICE_DERIVE_ENUM(Event, wait, isolate, heal, propose, drop, delay)

namespace {

constexpr int max_events = 40;
constexpr int ticks_to_converge = 400;

// Each step of the source is one event. Which message it may hit depends on the state of the network.
void misbehave(Cluster& cluster, coppice::Source source) {
  static const auto events = gen::any<Event>();
  static const auto replicas = gen::integer(0, replicated_log::replica_count - 1);
  static const auto ticks = gen::integer(1, 30);
  const auto any_message = [&] {
    return source.draw("message", gen::integer(0, cluster.messages_in_flight() - 1));
  };

  for (int i = 0; i < max_events && source.more(); ++i) {
    switch (source.draw("event", events)) {
      case Event::wait:
        for (int left = source.draw("ticks", ticks); left > 0; --left) cluster.tick();
        break;
      case Event::isolate: cluster.isolate(source.draw("replica", replicas)); break;
      case Event::heal: cluster.heal(); break;
      case Event::propose: cluster.propose(); break;
      case Event::drop:
        if (cluster.messages_in_flight() > 0) cluster.drop(any_message());
        break;
      case Event::delay:
        if (cluster.messages_in_flight() > 0) {
          const int message = any_message();
          cluster.delay(message, source.draw("delay", ticks));
        }
        break;
    }
  }
}

// From here on the network is perfect.
void recover(Cluster& cluster) {
  cluster.heal();
  for (int i = 0; i < ticks_to_converge && !cluster.has_converged(); ++i) cluster.tick();
}

}  // namespace

COPPICE_PROPERTY(keeps_committed_entries, (network, gen::source())) {
  Cluster cluster;
  misbehave(cluster, network);
  COPPICE_NOTE(cluster.describe());
  COPPICE_CHECK(!cluster.lost_a_committed_entry());
}

COPPICE_PROPERTY(converges, (network, gen::source())) {
  Cluster cluster;
  misbehave(cluster, network);
  recover(cluster);
  COPPICE_NOTE(cluster.describe());
  COPPICE_CHECK(cluster.has_converged());
}
