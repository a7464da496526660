#include "session/search_pool.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace coppice::detail {
namespace {

constexpr std::size_t max_found_bytes = std::size_t{128} << 20;  // In one round.

bool is_for_goal(const CorpusEntry& entry) { return entry.features.empty(); }

}  // namespace

void SearchPool::add_examples(const std::vector<std::string>& trees) {
  for (const std::string& tree : trees) {
    if (example_set_.insert(tree).second) examples_.push_back(tree);
    stored_.insert(tree);
  }
}

void SearchPool::add_stored(const SearchPlan& plan) {
  add_examples(plan.examples);
  for (const std::string& tree : plan.corpus) {
    if (stored_.insert(tree).second) unrun_.push_back(tree);
  }
}

void SearchPool::set_fresh(bool is_fresh) {
  is_fresh_ = is_fresh;
  first_visible_ = is_fresh ? entries_.size() : 0;
}

void SearchPool::start_again() {
  std::erase_if(run_, [&](const std::string& tree) {
    if (!failed_.contains(tree)) unrun_.push_back(tree);
    return !failed_.contains(tree);
  });
  entries_.clear();
}

message::Adopt SearchPool::entries() const {
  message::Adopt all{{}, shapes_};
  for (const CorpusEntry& entry : std::span(entries_).subspan(first_visible_)) {
    if (!is_for_goal(entry)) all.entries.push_back(entry);
  }
  return all;
}

message::Search SearchPool::trees_for(bool is_new_worker, bool takes_unrun) const {
  message::Search request;
  const auto add = [&](const std::string& tree) {
    if (!failed_.contains(tree)) request.stored.push_back(tree);
  };
  if (is_new_worker && !is_fresh_) std::ranges::for_each(examples_, add);
  request.example_count = request.stored.size();
  for (const CorpusEntry& entry : std::span(entries_).subspan(first_visible_)) {
    if (is_new_worker && is_for_goal(entry)) add(entry.tree);
  }
  if (takes_unrun && !is_fresh_) request.stored.insert(request.stored.end(), unrun_.begin(), unrun_.end());
  return request;
}

void SearchPool::mark_run(const message::Search& request, std::size_t count) {
  for (const std::string& tree : std::span(request.stored).first(std::min(count, request.stored.size()))) {
    if (unrun_.empty() || tree != unrun_.front()) continue;
    run_.push_back(std::move(unrun_.front()));
    unrun_.pop_front();
  }
}

void SearchPool::mark_failed(const std::string& tree) { failed_.insert(tree); }

void SearchPool::add(CorpusEntry entry) {
  found_bytes_ += entry.tree.size() + std::span(entry.features).size_bytes();
  if (found_bytes_ < max_found_bytes) entries_.push_back(entry);
  unshared_.entries.push_back(std::move(entry));
}

void SearchPool::settle(std::vector<CorpusEntry> kept, bool is_complete) {
  if (is_complete) entries_.resize(first_visible_);
  std::ranges::move(kept, std::back_inserter(entries_));
  found_bytes_ = 0;
}

void SearchPool::describe(SearchResult& result) const {
  std::map<std::string_view, std::size_t> places;
  for (const CorpusEntry& entry : entries_) {
    const auto [place, is_new] = places.try_emplace(entry.tree, result.corpus.size());
    if (is_new) result.corpus.push_back(entry);
    if (is_new || is_for_goal(entry)) continue;
    // A tree that ran twice may own some features from each time.
    CorpusEntry& known = result.corpus[place->second];
    std::set<std::uint32_t> features(known.features.begin(), known.features.end());
    features.insert(entry.features.begin(), entry.features.end());
    known = entry;
    known.features.assign(features.begin(), features.end());
  }
  result.corpus_run = run_.size();
  for (const std::string& tree : run_) {
    if (!places.contains(tree))
      (failed_.contains(tree) ? result.failed_stored : result.redundant).push_back(tree);
  }
}

}  // namespace coppice::detail
