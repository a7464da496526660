#include "search/search.hpp"

#include "coverage/hits.hpp"
#include "harness/custom_mutation.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"
#include "tree/shape_table.hpp"
#include "value/building.hpp"

namespace coppice::detail {
namespace {

// Stacked mutations of an entry this deep still stay within every limit on depth.
constexpr std::size_t max_entry_depth = 200;
constexpr std::uint32_t max_entry_weight = 1 << 20;
constexpr std::uint32_t max_fresh_size = 8192;
constexpr std::uint32_t max_grown_size = 2 * max_fresh_size;
constexpr std::uint32_t part_size = 12;  // Of what a mutation makes afresh.
constexpr std::uint64_t nodes_to_an_edit = 8;
constexpr std::uint64_t max_edits = 33;
constexpr std::uint64_t weight_to_crop = 100;  // At which a quarter of the mutants are crops.
constexpr int max_repairs = 3;
constexpr std::size_t max_guards = 128;
constexpr std::size_t max_donors = 16;
constexpr std::size_t max_repeated_entries = 64;

constexpr std::uint32_t aim_of_a_guard = 128;  // A point this near a target may be followed by its condition.
constexpr std::uint64_t mutants_before_operands = 32;  // A guess.

constexpr std::uint64_t executions_without_repeats = 8192;
constexpr std::uint32_t heaviest_repeat = 32;
constexpr int max_tries_for_untried = 8;

// So that any input that is not discarded takes a feature from one that is.
constexpr std::uint32_t discard_penalty = 1U << 30;

// In units of one coverage callback. Rough measurements.
constexpr std::uint64_t work_of_an_execution = 60;
constexpr std::uint64_t work_of_a_node = 3;

bool is_shallow(const Node& node, std::size_t depth_left) {
  return node.weight <= depth_left ||
         (depth_left > 0 && std::ranges::all_of(children(node), [&](const Node& child) {
            return is_shallow(child, depth_left - 1);
          }));
}

bool is_find(const Trial& trial) {
  return trial.novelty == Novelty::reached || trial.verdict == Verdict::failed;
}

}  // namespace

bool fits_corpus(const Node& input) {
  return input.weight <= max_entry_weight && is_shallow(input, max_entry_depth);
}

Search::Search(const Shape& shape, Executor& executor, const SearchOptions& options)
    : shape_(shape),
      executor_(executor),
      techniques_(options.without),
      habits_{std::ranges::find(options.without, boundary_technique) == options.without.end(),
              uses(Technique::swarm), uses(Technique::repeats)},
      guided_(options.guided),
      aimed_(options.aimed && uses(Technique::aim)),
      random_(options.seed),
      dictionary_(options.dictionary),
      mutator_(options.without, uses(Technique::adaptation)),
      observation_({options.compiler_coverage, options.guided && uses(Technique::equality)}),
      corpus_({.prefers_small = uses(Technique::small_first)}),
      goals_(uses(Technique::targets)) {
  building.random = Random(random_.next());
  if (uses(Technique::letters)) habits_.letters = &dictionary_.letters;
  building.habits = habits_;
  comparisons.ignores_numbers = !options.compiler_coverage;
}

void Search::load(const std::string& encoded, bool is_example) {
  const ScratchScope scratch;
  Node input = decode_tree(encoded, shape_);
  // A held part is no value of the generators, and counts only while its example stands.
  if (!is_example) input = without_held(input, shape_);
  const Trial trial = run(input, false);
  if (trial.entry != nullptr) trial.entry->stored_bytes = encoded;
  if (is_example && trial.verdict == Verdict::passed) goals_.add_example(make_entry(input));
  if (trial.entry != nullptr && trial.novelty < Novelty::counted) finds_.push_back(trial.entry);
}

void Search::adopt(const CorpusEntry& found) {
  const ScratchScope scratch;
  std::vector<std::uint32_t> features;
  for (const std::uint32_t feature : found.features) {
    if (tier_of(feature) != Tier::close) features.push_back(points_.local(feature));
  }
  for (const auto [feature, count] : found.records) {
    std::uint32_t& record = points_.record(points_.local(feature) / levels);
    if (count > std::exchange(record, std::max(record, count))) features.push_back(points_.local(feature));
  }
  last_work_ = found.work;
  Novelty novelty{};
  if (const EntryPointer entry = offer(decode_tree(found.tree, shape_), found.passed, features, novelty)) {
    entry->aim = std::max(entry->aim, aimed_ ? found.aim : 0);
    entry->stored_bytes = found.tree;
    entry->is_told = true;
  }
  involved_ = 0;
}

CorpusEntry Search::describe(const Entry& entry) const {
  CorpusEntry described{
      .tree = entry.stored_bytes.empty() ? encode_tree(*entry.tree, shape_) : entry.stored_bytes,
      .work = entry.work,
      .aim = entry.aim,
      .passed = entry.passed};
  for (const std::uint32_t feature : entry.features) {
    if (!corpus_.owns(entry, feature)) continue;
    described.features.push_back(points_.portable(feature));
    if (tier_of(feature) == Tier::close)
      described.records.push_back({points_.portable(feature), points_.record(feature / levels)});
  }
  return described;
}

std::vector<EntryPointer> Search::worth_keeping() const {
  std::vector<EntryPointer> entries = corpus_.best_entries();
  for (const Goals::TraceState& trace : goals_.traces()) {
    if (trace.furthest > 0) entries.push_back(trace.footholds[trace.furthest][0].entry);
  }
  for (const Goals::Summit& summit : goals_.summits()) {
    if (summit.entry != nullptr) entries.push_back(summit.entry);
  }
  return entries;
}

// A slow property runs few inputs, and two in three of a small value's would be repeats. Later on, or in a
// larger input, a repeat costs less than looking for it.
bool Search::watches_repeats(const Node& input) const {
  return executions_ < executions_without_repeats && input.weight <= heaviest_repeat && !shape_.dynamic;
}

template <class Make>
Node Search::untried(const Make& make) {
  Node input = make();
  for (int tries = 1;
       tries < max_tries_for_untried && watches_repeats(input) && tried_[hash_tree(input) % tried_.size()];
       ++tries)
    input = make();
  return input;
}

Node Search::fresh_input() {
  if (custom_mutation.mutate != nullptr) return mutant_of(*shape_.simplest);
  return untried([&] { return any_fresh_input(); });
}

Node Search::mutant_of(const Node& parent, std::optional<StreamPosition> after) {
  return untried([&] { return any_mutant_of(parent, after); });
}

// Sizes start small and are soon spread over every scale.
Node Search::any_fresh_input() {
  const std::uint64_t limit = uses(Technique::small_first)
                                  ? std::min<std::uint64_t>(4 + 4 * executions_, max_fresh_size)
                                  : max_fresh_size;
  const auto size = static_cast<std::uint32_t>(
      4 + random_.skewed(random_.one_in(2) ? limit : std::min<std::uint64_t>(limit, 256)));
  building.size = size;
  TreeMaker maker(random_, habits_);
  involve(Technique::fresh, uses(Technique::fresh));
  involve(Technique::swarm, maker.swarms());
  involve(Technique::repeats, maker.repeats());
  involve(Technique::letters, habits_.has_letters());
  return maker.make(shape_, size);
}

MutationContext Search::context_for(const Node& parent) {
  const std::vector<EntryPointer>& entries = corpus_.entries();
  const Node& donor = !donors_.empty() && !random_.one_in(4) ? *random_.pick(donors_)
                      : entries.empty()                      ? parent
                                                             : *random_.pick(entries)->tree;
  building.size = 16;
  return {random_, habits_, dictionary_, shape_, parent, donor, part_size};
}

// Most entries own only counts. The few that reach something are the better donors.
void Search::add_donor(const Entry& parent) {
  if (parent.owned[static_cast<std::size_t>(Tier::reached)] == 0) return;
  if (donors_.size() < max_donors) {
    donors_.push_back(parent.tree);
  } else {
    donors_[random_.below(max_donors)] = parent.tree;
  }
}

Node Search::any_mutant_of(const Node& parent, std::optional<StreamPosition> after) {
  MutationContext context = context_for(parent);
  if (custom_mutation.exists()) {
    if (const std::optional<Node> custom = custom_mutant(context, mutator_)) return *custom;
  }
  // Code is often first reached by a large input, and every mutant pays for that until a small one owns it.
  if (!after && uses(Technique::small_first) &&
      random_.below(2 * (parent.weight + weight_to_crop)) < parent.weight) {
    if (const std::optional<Node> smaller = mutator_.crop(context)) return *smaller;
  }
  const std::uint64_t most_edits = std::min<std::uint64_t>(5 + parent.weight / nodes_to_an_edit, max_edits);
  std::uint64_t edits =
      uses(Technique::stacking) && random_.one_in(2) ? 2 + random_.skewed(most_edits - 2) : 1;
  // In an input that cannot grow, more edits than leaves only overwrite each other.
  if (!shape_.elastic && edits >= parent.weight) edits = std::max<std::uint64_t>(1, parent.weight - 1);
  involve(Technique::stacking, edits > 1);
  // Copies of copies would soon make an input of millions of nodes.
  const std::uint32_t heaviest =
      std::max<std::uint32_t>(parent.weight + part_size, shape_.simplest->weight + max_grown_size);
  for (; edits > 0; --edits) {
    const Node edited = after ? mutator_.mutate_after(context, *after) : mutator_.mutate(context);
    if (edited.weight <= heaviest) context.root = edited;
  }
  return context.root;
}

Node Search::variant_of(Entry& entry, const Node& descendant) {
  const std::optional<Node> input = substituted(entry, descendant, 8);
  return input ? *input : mutant_of(descendant);
}

Trial Search::run(Node& input, bool is_new) {
  if (watches_repeats(input)) tried_[hash_tree(input) % tried_.size()] = true;
  comparisons.start(watching_);
  Trial trial;
  trial.verdict = executor_.execute(input, is_new);
  observation_.read(points_, uses(Technique::counts) && (observes_counts_ || tries_new_pair_));
  executions_ += is_new ? 1 : 0;
  if (shape_.dynamic) input.weight = reweighed(input, shape_);
  last_work_ = work_of_an_execution + work_of_a_node * input.weight + observation_.total_hits();
  work_ += trial.work = last_work_;
  if (trial.verdict == Verdict::failed) failure_ = Tree(input);

  if (trial.verdict != Verdict::discarded && goals_.listens()) {
    const bool further = goals_.observe(
        input.weight, [&] { return make_entry(input); }, random_);
    breakthroughs_ += further ? 1 : 0;
  }
  if (trial.verdict != Verdict::failed) {
    const bool passed = trial.verdict == Verdict::passed;
    trial.entry = offer(input, passed, observation_.features(), trial.novelty);
    if (trial.novelty >= Novelty::counted && trial.entry != nullptr) finds_.push_back(trial.entry);
    breakthroughs_ += trial.novelty == Novelty::reached ? 1 : 0;
  }
  settle(is_find(trial));
  if (trial.novelty == Novelty::smaller) ++payoff(Technique::small_first).uses;
  if (shape_.dynamic) sweep_shapes();
  return trial;
}

EntryPointer Search::offer(const Node& input, bool passed, std::span<const std::uint32_t> features,
                           Novelty& novelty) {
  const std::uint32_t size = input.weight + (passed ? 0 : discard_penalty);
  novelty = corpus_.judge(features, size, points_.slots().size());
  if (novelty == Novelty::none || !fits_corpus(input)) return nullptr;
  const EntryPointer entry = corpus_.add(make_entry(input), features, size);
  entry->passed = passed;
  if (aimed_) entry->aim = aim_of(features);
  for (const std::uint32_t feature : entry->features) {
    const std::uint32_t slot = points_.slots()[feature / levels];
    if (tier_of(feature) != Tier::reached) continue;
    if (comparison_slots.holds(slot)) comparisons.stop_measuring(slot);
    involve(Technique::equality, comparison_slots.holds(slot));
    involve(Technique::keyframes, signal_slots.holds(slot));
  }
  // One more letter of a signature shows only as a count, and leads on as surely as a new branch.
  if (on_entry) on_entry(entry, tries_new_pair_ ? Novelty::reached : novelty);
  return entry;
}

EntryPointer Search::make_entry(const Node& input) const {
  auto entry = std::make_shared<Entry>();
  entry->tree = Tree(input);
  entry->work = last_work_;
  pin_shapes(input, shape_);
  return entry;
}

std::uint32_t Search::aim_of(std::span<const std::uint32_t> features) {
  for (const std::uint32_t slot : points_.slots().subspan(aims_.size())) {
    if (aims_.emplace_back(executor_.aim_of(slot)) < aim_of_a_guard) continue;
    if (const std::optional<std::uint32_t> first = comparison_slot_at(slot)) tries_.aim_from(*first);
  }
  std::uint32_t aim = 0;
  for (const std::uint32_t feature : features) {
    if (tier_of(feature) == Tier::reached) aim += aims_[feature / levels];
  }
  return aim;
}

bool Search::repeats_itself() {
  std::vector<EntryPointer> entries = corpus_.entries();
  entries.resize(std::min(entries.size(), max_repeated_entries));
  return !comparisons.ignores_numbers && !entries.empty() &&
         std::ranges::all_of(entries, [&](const EntryPointer& entry) {
           const std::set<std::uint64_t> first = behaviour_of(*entry);
           return !failure_ && behaviour_of(*entry) == first && !failure_;
         });
}

// A set, since the log of operands may hold a pair twice.
std::set<std::uint64_t> Search::behaviour_of(const Entry& entry) {
  const ScratchScope scratch;
  Node input = *entry.tree;
  const Override<std::uint8_t> logging(watching_, Comparisons::operands);
  const auto verdict = static_cast<std::uint64_t>(run(input, false).verdict);
  std::set<std::uint64_t> facts{mix(verdict, observation_.total_hits())};
  for (const std::uint32_t feature : observation_.features()) {
    if (tier_of(feature) == Tier::reached) facts.insert(feature);
  }
  for (const NumberPair& pair : comparisons.numbers())
    facts.insert(mix(mix(pair.slot, pair.left), pair.right));
  for (const BytePair& pair : comparisons.byte_strings())
    facts.insert(mix(hash_text(pair.left.text()), hash_text(pair.right.text())));
  return facts;
}

void Search::try_fresh(int count) {
  for (; count > 0 && !paused(); --count) {
    const ScratchScope scratch;
    Node input = fresh_input();
    run(input);
  }
}

void Search::prepare_parent(Entry& entry) {
  if (!entry.substitutions && guided_ && uses(Technique::operands) && !paused()) log_operands(entry);
}

std::optional<Node> Search::substituted(Entry& entry, const Node& parent, std::uint64_t chances) {
  if (!entry.substitutions || !random_.one_in(chances)) return std::nullopt;
  const MutationContext context = context_for(parent);
  Substitutions& substitutions = *entry.substitutions;
  const bool stacks = uses(Technique::stacking) && !substitutions.has_untried() && random_.one_in(8);
  const std::optional<Node> input = custom_mutation.mutate != nullptr
                                        ? custom_mutant(context, mutator_, &substitutions)
                                    : stacks ? substitutions.several(context)
                                             : substitutions.next(context);
  involve(Technique::operands, input.has_value());
  tries_new_pair_ = input && !stacks && substitutions.was_new();
  return input;
}

void Search::try_mutants(const Foothold& parent, int count) {
  Entry& entry = *parent.entry;
  add_donor(entry);
  // A goal's input is soon replaced, and a substitution ignores its position. So it gets those late and
  // seldom.
  if (!parent.is_for_goal || entry.mutants >= mutants_before_operands) prepare_parent(entry);
  for (; count > 0 && !paused(); --count, ++entry.mutants) {
    const ScratchScope scratch;
    const bool eager = !parent.is_for_goal && entry.substitutions && entry.substitutions->has_untried();
    std::optional<Node> input = substituted(entry, *entry.tree, eager ? 2 : 16);
    if (!input) input = mutant_of(*entry.tree, parent.position);
    count += tries_new_pair_ ? 2 : 0;  // There are few such, and the entry may never be chosen again.
    run(*input);
  }
}

int Search::try_mended_mutants(Entry& parent, int count) {
  if (custom_mutation.mutate != nullptr) return 0;  // Every input must be of its making.
  prepare_parent(parent);
  const Override<std::uint8_t> guarding(watching_, Comparisons::guards);
  comparisons.mark_guards(parent.guards, true);
  int mended = 0;
  for (; count > 0 && !paused(); --count, ++parent.mutants) {
    const ScratchScope scratch;
    std::optional<Node> input = substituted(parent, *parent.tree, 3);
    if (!input) input = mutant_of(*parent.tree);
    run(*input);
    for (int repairs = 0; repairs < max_repairs && comparisons.broken_guard() != nullptr && !paused();
         ++repairs) {
      input = equalise(*comparisons.broken_guard(), context_for(*input));
      if (!input) break;
      const std::size_t features_before = observation_.features().size();
      run(*input);
      // A guard that is one by chance blocks nothing.
      const bool got_further = observation_.features().size() * 8 > features_before * 9;
      mended += comparisons.broken_guard() == nullptr && got_further ? 1 : 0;
    }
  }
  comparisons.mark_guards(parent.guards, false);
  return mended;
}

void Search::try_operands_of(const Node& input, int count) {
  if (!guided_ || !uses(Technique::operands) || custom_mutation.mutate != nullptr || paused()) return;
  Substitutions substitutions = logged(input);
  for (; count > 0 && substitutions.has_untried() && !paused(); --count) {
    const ScratchScope scratch;
    std::optional<Node> edited = substitutions.next(context_for(input));
    involve(Technique::operands, edited.has_value());
    tries_new_pair_ = edited && substitutions.was_new();
    if (edited) run(*edited);
  }
}

// One extra execution, so that no other has to log.
Substitutions Search::logged(const Node& tree) {
  const ScratchScope scratch;
  Node input = tree;
  const Override<std::uint8_t> logging(watching_, Comparisons::operands);
  run(input, false);
  const std::size_t first_unread = std::exchange(points_read_, points_.slots().size());
  for (const std::string_view literal : literals_.after(points_.slots().subspan(first_unread)))
    dictionary_.learn_literal(literal, random_);
  const auto was_equal = [&](std::uint32_t slot) {
    const std::optional<std::uint32_t> point = points_.find(slot);
    return point && corpus_.times_hit(*point * levels) > 0;
  };
  return {was_equal, tries_, dictionary_, random_};
}

void Search::log_operands(Entry& entry) {
  entry.substitutions = logged(*entry.tree);

  std::vector<std::uint32_t> failed;
  for (const NumberPair& pair : comparisons.numbers()) failed.push_back(pair.slot);
  std::ranges::sort(failed);
  for (const std::uint32_t feature : observation_.features()) {
    const std::uint32_t slot = points_.slots()[feature / levels];
    if (tier_of(feature) != Tier::reached || !comparison_slots.holds(slot) ||
        entry.guards.size() == max_guards)
      continue;
    if (!std::ranges::binary_search(failed, slot)) entry.guards.push_back(slot);
  }
}

void Search::settle(bool found) {
  mutator_.settle(found);
  tries_new_pair_ = false;
  for (; involved_ != 0; involved_ &= involved_ - 1) {
    Payoff& payoff = payoffs_[static_cast<std::size_t>(std::countr_zero(involved_))];
    ++payoff.uses;
    payoff.finds += found ? 1 : 0;
  }
}

}  // namespace coppice::detail
