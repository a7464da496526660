// The supervisor's copy of the corpus. Any worker can take it up without running it, so each stored input
// runs once however many workers there are, and however many die.
#pragma once

#include <deque>
#include <unordered_set>

#include "session/search_plan.hpp"

namespace coppice::detail {

class SearchPool {
 public:
  void add_examples(const std::vector<std::string>& trees);
  void add_stored(const SearchPlan& plan);
  bool has_unrun() const { return !unrun_.empty(); }
  bool has_examples() const { return !examples_.empty(); }

  // From here on, new workers get only what is found from here on; or everything again.
  void set_fresh(bool is_fresh);

  void start_again();  // Before anything has been searched for: the stored trees are to run once more.

  message::Adopt entries() const;

  // What a worker is to run before it searches. A new one needs the examples, and what is kept for a goal.
  message::Search trees_for(bool is_new_worker, bool takes_unrun) const;
  void mark_run(const message::Search& request, std::size_t count);
  void mark_failed(const std::string& tree);

  void add(message::UsedShape shape) { unshared_.shapes.push_back(shapes_.emplace_back(std::move(shape))); }
  void add(CorpusEntry entry);
  message::Adopt take_unshared() { return std::exchange(unshared_, {}); }

  // `kept` is what some workers ended a round with. If they are all its workers, the rest is superseded.
  void settle(std::vector<CorpusEntry> kept, bool is_complete);

  void describe(SearchResult& result) const;

 private:
  std::unordered_set<std::string> stored_;
  std::deque<std::string> unrun_;
  std::vector<std::string> run_;
  std::unordered_set<std::string> example_set_;
  std::vector<std::string> examples_;
  std::unordered_set<std::string> failed_;
  std::vector<CorpusEntry> entries_;
  std::vector<message::UsedShape> shapes_;
  message::Adopt unshared_;
  std::size_t first_visible_ = 0;
  bool is_fresh_ = false;
  std::size_t found_bytes_ = 0;
};

}  // namespace coppice::detail
