#include "session/known_bugs.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "search/observation.hpp"
#include "session/triage.hpp"
#include "session/user_frames.hpp"
#include "shrink/order.hpp"
#include "tree/encoding.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_sightings_run = 64;

// With fewer, ordinary code that no input has yet passed through would look like the bug's own.
constexpr std::uint64_t least_passes = 100;

bool holds(const std::set<std::uint32_t>& slots, const Hit& hit) {
  const auto found = slots.lower_bound(hit.first_slot);
  return found != slots.end() && *found < hit.end_slot;
}

class Challenge {
 public:
  Challenge(SessionContext& context, Prober& prober, AcceptedBug& accepted, const SearchResult& search,
            bool runs_changed_code)
      : context_(context),
        prober_(prober),
        triage_(context, prober),
        accepted_(accepted),
        search_(search),
        runs_changed_code_(runs_changed_code),
        passes_(search.executions - std::min(search.executions, search.discarded + search.known_hits)) {
    for (const CorpusEntry& entry : search.corpus) {
      if (!entry.passed) continue;
      for (const std::uint32_t feature : entry.features) passed_slots_.insert(feature / levels);
    }
  }

  std::optional<Failure> hidden_bug() {
    if (std::optional<Failure> failure = one_that_passed_before()) return failure;
    if (std::ranges::any_of(accepted_.examples, [](const Failure& example) { return example.tree.empty(); }))
      return std::nullopt;
    const bool nearly_all_fail = search_.known_hits > 0 && passes_ * 100 <= search_.known_hits;
    const Failure& simplest = *std::ranges::min_element(
        accepted_.examples, [&](const Failure& a, const Failure& b) { return is_simpler(a.tree, b.tree); });
    if (accepted_.is_flaky) return nearly_all_fail ? simpler_one(simplest.tree, true) : std::nullopt;
    if (std::optional<Failure> failure =
            simpler_one(simplest.tree, accepted_.is_minimal || runs_changed_code_ || nearly_all_fail))
      return failure;
    return one_among_sightings();
  }

 private:
  const Failure& model() const { return accepted_.examples.front(); }

  bool is_alike(const ProbeResult& result) const {
    return result.replay.failure && result.replay.failure->identity == model().identity;
  }

  bool is_simpler(const std::string& a, const std::string& b) const {
    const ScratchScope scratch;
    const Shape& shape = *context_.shape;
    return shrinking::is_simpler(decode_tree(a, shape), decode_tree(b, shape), shape);
  }

  ProbeResult run(const std::string& tree, Detail detail) {
    prober_.seek(model().identity);
    return prober_.run_tree(tree, detail, context_.options.input_timeout);
  }

  // It counts only if it fails every time: a bug that comes and goes proves nothing by any one input.
  std::optional<Failure> confirmed(const std::string& tree, std::string evidence) {
    prober_.retire();
    const ProbeResult result = run(tree, Detail::everything);
    if (!is_alike(result) || !result.input) return std::nullopt;
    Failure failure = *result.replay.failure;
    failure.tree = tree;
    triage_.set_input(failure, *result.input);
    if (std::ranges::count(accepted_.examples, failure.hash, &Failure::hash) > 0) return std::nullopt;
    failure = triage_.judge_by_reruns(std::move(failure));
    if (failure.is_flaky() || interrupted()) return std::nullopt;
    failure.unlike_known = std::move(evidence);
    return failure;
  }

  // It is not shrunk, which could lead to an input of the accepted bug.
  std::optional<Failure> one_that_passed_before() {
    std::vector<std::string> trees = search_.failed_stored;
    std::erase_if(
        trees, [&](const std::string& tree) { return !accepted_.passed_before.contains(pass_mark(tree)); });
    std::ranges::sort(trees, [&](const std::string& a, const std::string& b) { return is_simpler(a, b); });
    trees.resize(std::min(trees.size(), max_sightings_run));
    for (const std::string& tree : trees) {
      if (std::optional<Failure> failure = confirmed(tree, passed_before_evidence)) return failure;
    }
    return std::nullopt;
  }

  std::optional<Failure> shrunk(const std::string& tree, const Triage::Filter& allows) {
    Failure start;
    static_cast<Symptoms&>(start) = model();
    start.tree = tree;
    return triage_.try_shrinking(start, [&](const ProbeResult& result) {
      if (result.replay.verdict != Verdict::passed) return allows(result);
      for (const Hit& hit : result.ran) passed_slots_.insert(hit.first_slot);
      return true;
    });
  }

  // A shrinker can stop short of the simplest input, so this is not always evidence.
  std::optional<Failure> simpler_one(
      const std::string& tree, bool is_evidence,
      const Triage::Filter& allows = [](const ProbeResult&) { return true; }) {
    const std::optional<Failure> smaller = shrunk(tree, allows);
    if (!smaller || !std::ranges::all_of(accepted_.examples, [&](const Failure& example) {
          return is_simpler(smaller->tree, example.tree);
        }))
      return std::nullopt;
    if (is_evidence && !accepted_.failed_before.contains(smaller->hash))
      return confirmed(smaller->tree, "this input is simpler than the accepted one");
    accepted_.tolerated.push_back(smaller->hash);
    return std::nullopt;
  }

  // What no passing input runs, up to the line that fails: from there on, every sighting runs the same.
  std::vector<Hit> before_failing_line(const std::vector<Hit>& ran) {
    const std::string file_name = model().file.substr(model().file.rfind('/') + 1);
    std::vector<Hit> own;
    for (const Hit& hit : ran) {
      if (holds(passed_slots_, hit)) continue;
      const std::vector<Frame> frames = user_frames(context_, {&hit.point, 1});
      if (!frames.empty() && frames[0].line == model().line && frames[0].file.ends_with(file_name)) break;
      own.push_back(hit);
    }
    return own;
  }

  // The search keeps an input that ends in a known bug if it runs something that no passing one does.
  std::vector<std::string> sightings() const {
    std::vector<std::string> trees = search_.failed_stored;
    for (const CorpusEntry& entry : search_.corpus) {
      if (!entry.passed) trees.push_back(entry.tree);
    }
    std::ranges::sort(trees, [&](const std::string& a, const std::string& b) { return is_simpler(a, b); });
    trees.resize(std::min(trees.size(), max_sightings_run));
    return trees;
  }

  std::optional<Failure> one_among_sightings() {
    // A death leaves no coverage to compare, and its identity is already the very place of the bug.
    if (model().kind != "check" && model().kind != "exception") return std::nullopt;
    std::vector<Hit> own_code;
    bool has_own_code = passes_ >= least_passes;
    for (const Failure& example : accepted_.examples) {
      const std::vector<Hit> ran = run(example.tree, Detail::coverage).ran;
      for (const Hit& hit : ran) accepted_slots_.insert(hit.first_slot);
      const std::vector<Hit> own = before_failing_line(ran);
      has_own_code = has_own_code && !own.empty();
      own_code.insert(own_code.end(), own.begin(), own.end());
    }
    const auto avoids_it = [&](const ProbeResult& result) {
      std::set<std::uint32_t> slots;
      for (const Hit& hit : result.ran) slots.insert(hit.first_slot);
      return !slots.empty() &&
             std::ranges::none_of(own_code, [&](const Hit& hit) { return holds(slots, hit); });
    };
    for (const std::string& tree : sightings()) {
      const ProbeResult result = run(tree, Detail::coverage);
      if (!is_alike(result)) continue;
      std::optional<Failure> failure;
      if (has_own_code && avoids_it(result)) {
        const std::optional<Failure> smaller = shrunk(tree, avoids_it);
        failure = confirmed(smaller ? smaller->tree : tree,
                            "this input avoids the code that the accepted one needs");
      } else {
        // One bug can have several minima, but then they run the same code.
        const auto is_its_own = [&](const Hit& hit) { return !holds(accepted_slots_, hit); };
        const auto has_code_of_its_own = [&](const ProbeResult& other) {
          return std::ranges::any_of(before_failing_line(other.ran), is_its_own);
        };
        if (runs_changed_code_ && passes_ >= least_passes && has_code_of_its_own(result))
          failure = simpler_one(tree, true, has_code_of_its_own);
      }
      if (failure) return failure;
    }
    return std::nullopt;
  }

  SessionContext& context_;
  Prober& prober_;
  Triage triage_;
  AcceptedBug& accepted_;
  const SearchResult& search_;
  bool runs_changed_code_;
  std::uint64_t passes_;
  std::set<std::uint32_t> passed_slots_;
  std::set<std::uint32_t> accepted_slots_;
};

}  // namespace

std::string pass_mark(const std::string& tree) { return short_id(content_hash(tree)); }

std::optional<Failure> find_hidden_bug(SessionContext& context, Prober& prober, AcceptedBug& accepted,
                                       const SearchResult& search, bool runs_changed_code) {
  return Challenge(context, prober, accepted, search, runs_changed_code).hidden_bug();
}

}  // namespace coppice::detail
