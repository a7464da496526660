// Runs single inputs for the supervisor: to replay, to describe, or to try a shrinker's candidate.
// What it learns is sent at once, so a crash loses none of it.
#pragma once

#include <set>

#include "protocol/channel.hpp"
#include "value/arguments.hpp"
#include "worker/subject.hpp"

namespace coppice::detail {

class Probe final : BuildWitness {
 public:
  Probe(Subject& subject, Channel& channel) : subject_(subject), channel_(channel) {}

  void run(const Json& request);
  void sample(const Json& request);

 private:
  const char* run_stored(const Json& request);
  const char* run_tree(const Node& tree, UserCode user_code, bool needs_body);
  const char* execute(const Node& tree);
  void finish(const char* verdict);
  void notice(std::string_view text);

  void used_shape(std::uint64_t key) override;
  bool wants_values() const override { return describes_; }
  void drew(std::size_t source, std::string_view label, Json value) override;
  void stepped(std::size_t source) override;
  void diverged(std::string_view why) override;
  void lost_tree() override;

  Subject& subject_;
  Channel& channel_;
  bool describes_ = false;
  std::set<std::uint64_t> sent_shapes_;
};

}  // namespace coppice::detail
