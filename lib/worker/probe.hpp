// Runs single inputs for the supervisor: to replay, to describe, or to try a shrinker's candidate.
// What it learns is sent at once, so a crash loses none of it.
#pragma once

#include <set>

#include "protocol/messages.hpp"
#include "value/arguments.hpp"
#include "worker/subject.hpp"

namespace coppice::detail {

class Probe final : BuildWitness {
 public:
  Probe(Subject& subject, ToSupervisor& channel) : subject_(subject), channel_(channel) {}

  void serve(const message::RunTree& request);
  void serve(const message::RunValue& request);
  void serve(const message::Sample& request);

 private:
  void answer(Detail detail, Filling filling, const std::function<Verdict()>& run);
  Verdict run_stored(const Json& input, const message::RunValue& request);
  Verdict run_tree(const Node& tree, UserCode user_code, bool needs_body);
  Verdict execute(const Node& tree);

  void used_shape(std::uint64_t key) override;
  bool wants_values() const override { return describes_; }
  void drew(std::size_t source, std::string_view label, const Json& value) override;
  void stepped(std::size_t source) override;
  void diverged(const Divergence& divergence) override;
  void lost_tree() override;

  Subject& subject_;
  ToSupervisor& channel_;
  bool describes_ = false;
  std::set<std::uint64_t> sent_shapes_;
};

}  // namespace coppice::detail
