#include "shrink/shrinking.hpp"

#include "shrink/order.hpp"
#include "tree/random.hpp"

namespace coppice::detail::shrinking {

Shrinking::Shrinking(const Tree& failing, const Shape& shape, const Oracle& oracle,
                     const std::function<void(const Node&)>& improved)
    : shape_(shape), oracle_(oracle), improved_(improved), best_(failing) {}

void Shrinking::catch_up() {
  if (!std::exchange(outline_is_old_, false)) return;
  outline_.lay_out(best_, shape_);
  places_by_value_.clear();
}

bool Shrinking::follow(std::size_t at) {
  const Shape* shape = outline_[at].shape;
  catch_up();
  return at < outline_.size() && outline_[at].shape == shape;
}

Outcome Shrinking::attempt(std::vector<Edit> edits) {
  const ScratchScope scratch;
  return accept(outline_.edited(std::move(edits)));
}

Outcome Shrinking::replace(std::size_t at, const Node& node) { return attempt(edits_for(at, node)); }

Verdict Shrinking::probe(std::size_t at, const Node& node) {
  const ScratchScope scratch;
  return run(conform(outline_.edited(edits_for(at, node)), shape_));
}

Outcome Shrinking::accept(const Node& proposed) {
  const Node candidate = conform(proposed, shape_);
  if (!is_simpler(candidate, *best_, shape_)) return Outcome::no_use;
  const std::uint64_t before = improvements_;
  if (run(candidate) == Verdict::discarded) return Outcome::discarded;
  return improvements_ > before ? Outcome::improved : Outcome::no_use;
}

// What was built is judged, and not what was proposed.
Verdict Shrinking::run(const Node& candidate) {
  const std::uint64_t hash = hash_tree(candidate);
  if (const auto known = verdicts_.find(hash); known != verdicts_.end()) return known->second;
  Attempt attempt = oracle_(candidate);
  if (attempt.verdict == Verdict::interrupted) throw Stopped{};
  ++executions_;
  if (attempt.verdict == Verdict::failed && is_simpler(*attempt.built, *best_, shape_)) {
    best_ = std::move(attempt.built);
    outline_is_old_ = true;
    ++improvements_;
    if (improved_) improved_(*best_);
  }
  return verdicts_[hash] = attempt.verdict;
}

std::vector<Edit> Shrinking::edits_for(std::size_t at, const Node& node) {
  if (company_ == Company::alone) return {{at, node}};
  std::vector<Edit> edits;
  for (const std::size_t other : company_of(at)) edits.push_back({other, node});
  return edits;
}

bool Shrinking::leads_company(std::size_t at) {
  if (company_ == Company::alone) return true;
  const std::vector<std::size_t>& company = company_of(at);
  return company.size() > 1 && company.front() == at;
}

const std::vector<std::size_t>& Shrinking::company_of(std::size_t at) {
  const auto identity = [&](const Place& place) {
    return mix(hash_tree(place.node), company_ == Company::twins ? place.shape->key : 0);
  };
  if (!places_by_value_.contains(identity(outline_[at]))) {
    places_by_value_.clear();
    for (std::size_t i = 0; i < outline_.size(); ++i) places_by_value_[identity(outline_[i])].push_back(i);
  }
  return places_by_value_[identity(outline_[at])];
}

void Shrinking::settle(const Shape& shape, std::uint64_t bits) {
  settled_.insert(mix(mix(shape.key, bits), static_cast<std::uint64_t>(company_)));
  last_settled_[shape.key] = bits;
}

bool Shrinking::is_settled(const Shape& shape, std::uint64_t bits) const {
  return settled_.contains(mix(mix(shape.key, bits), static_cast<std::uint64_t>(company_)));
}

std::uint64_t Shrinking::last_settled(const Shape& shape) const {
  const auto found = last_settled_.find(shape.key);
  return found != last_settled_.end() ? found->second : shape.simplest->bits;
}

}  // namespace coppice::detail::shrinking
