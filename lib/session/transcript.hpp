// What a worker told of one execution as it went: its draws, notes and key-frames.
#pragma once

#include <string>
#include <vector>

#include "protocol/messages.hpp"

namespace coppice::detail {

class Transcript {
 public:
  void add(const message::Drew& draw);
  void add(const message::Stepped& step);
  void add(const message::Noted& note);
  void add(const message::ReachedKeyframe& keyframe);

  std::vector<std::string> story() const { return story_; }
  const std::vector<std::string>& events() const { return events_; }

  // The stored form of a source: a list of draws for each label.
  Json draws_of(std::size_t source) const;

 private:
  struct SourceRecord {
    std::vector<std::pair<std::string, std::vector<Json>>> draws;
    std::size_t steps = 0;
    bool step_has_draw = true;
    bool has_empty_step = false;
  };

  SourceRecord& source(std::size_t index);
  void add_line(const std::string& text);

  std::vector<SourceRecord> sources_;
  std::vector<std::string> story_;
  std::vector<std::string> events_;
  std::string step_label_;  // For the first line of a step.
  std::size_t steps_ = 0;
  std::size_t notes_ = 0;
};

}  // namespace coppice::detail
