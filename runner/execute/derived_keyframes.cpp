#include "runner/execute/derived_keyframes.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/aim/covered_modules.hpp"
#include "runner/binary/module_cache.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_starting_witnesses = 16;  // More would each get too little of the search.
constexpr std::size_t max_logged_keyframes = 5;

std::string logged_keyframes(const char* heading, const std::set<NamedKeyframe>& keyframes) {
  std::string text;
  std::size_t count = 0;
  for (const NamedKeyframe& keyframe : keyframes) {
    if (count++ == max_logged_keyframes)
      return concat(text, "\n  ", heading, ": ", grouped(keyframes.size() - max_logged_keyframes), " more");
    text += concat("\n  ", heading, ": ", keyframe.place(), ", ", keyframe.name);
  }
  return text;
}

// Empty when there is no news.
std::string describe_keyframes(const KeyframeReach& reach, bool lists_missed) {
  const std::size_t new_count = reach.new_taken.size() + reach.new_missed.size();
  if (new_count == 0 && reach.regained == 0 && reach.lost.empty()) return {};
  std::vector<std::string> counts;
  if (!reach.since.empty()) {
    counts.push_back(concat(grouped(reach.held), " held, ", grouped(reach.regained), " regained and ",
                            grouped(reach.lost.size()), " lost since ", short_id(reach.since)));
  }
  if (new_count > 0)
    counts.push_back(concat(grouped(reach.new_taken.size()), " of ", grouped(new_count), " new taken"));
  return concat("Derived key-frames: ", join(counts, "; "), '.', logged_keyframes("Lost", reach.lost),
                lists_missed ? logged_keyframes("Not taken", reach.new_missed) : "",
                logged_keyframes("Taken", reach.new_taken));
}

}  // namespace

DerivedKeyframes::DerivedKeyframes(RunContext& context) : context_(context) {
  if (context.archive.is_switched_off()) return;
  if (context.archive.repository().work_dir().empty()) {
    blindness_ = "there is no git repository";
    return;
  }
  read_modules();
  if (!keyframes_.modules().empty()) base_ = find_base_keyframes(context);
}

void DerivedKeyframes::read_modules() {
  const std::vector<OpenedLibrary>& opened = context_.session.reach().opened_libraries();
  const std::string& work_dir = context_.archive.repository().work_dir();
  if (work_dir.empty() || !context_.options.session.compiler_coverage ||
      std::exchange(opened_count_, opened.size()) == opened.size())
    return;
  try {
    for (const CoveredModule& covered : covered_modules(context_.binary, context_.options.session, opened)) {
      if (covered.kind != PointKind::compiler) continue;
      const ModuleKeyframes& module =
          keyframes_of_module(absolute_path(covered.path), work_dir, cache_folder_of(context_.binary.path));
      keyframes_.add(module);
      if (!module.has_debug_information)
        blindness_ = printable(name_of(module.module)) + " has no debug information";
      const auto newer = std::ranges::find(module.files, true, &ModuleKeyframes::File::is_newer);
      if (newer == module.files.end() || std::exchange(is_out_of_date_, true)) continue;
      context_.recorder.note(printable(concat(path_within(newer->path, work_dir), " is newer than ",
                                              name_of(module.module), ", so its key-frames are left out.")));
    }
  } catch (const Error& error) {
    context_.recorder.note(printable(concat("Key-frames could not be derived: ", error.what())));
    is_out_of_date_ = true;
  }
}

// A witness is mostly among the best of the corpus, but need not be.
void DerivedKeyframes::add_witnesses(SearchPlan& plan) {
  if (!base_) return;
  std::set<std::string> wanted;
  for (const auto& [id, keyframe] : base_->keyframes) wanted.insert(keyframe.witness);
  for (const std::string& tree : plan.corpus) {
    if (const std::string hash = content_hash(tree); wanted.erase(hash) > 0) witnesses_[hash] = tree;
  }
  context_.archive.read([&](Store& store) {
    for (const std::string& hash : wanted) {
      if (const std::optional<std::string> tree = store.entries().tree_of(context_.run.key(), hash))
        plan.corpus.push_back(witnesses_[hash] = *tree);
    }
  });
}

KeyframeIds DerivedKeyframes::new_ids() const {
  KeyframeIds ids;
  if (keyframes_.by_id().empty()) return ids;
  const auto& new_outcomes = changed_code(context_).edits.new_outcomes;
  for (const auto& [id, copies] : keyframes_.by_id()) {
    const auto names = new_outcomes.find(copies.front().file());
    if (names != new_outcomes.end() && names->second.contains(copies.front().keyframe->name)) ids.insert(id);
  }
  return ids;
}

// A changed condition makes new key-frames of arms whose lines have not changed.
void DerivedKeyframes::aim_at_new(SearchPlan& plan) {
  plan.notes_first_hits = plan.notes_first_hits || !keyframes_.modules().empty();
  std::map<std::pair<std::string, std::uint64_t>, std::uint8_t> distances;
  for (const std::uint64_t id : new_ids()) {
    for (const auto& [module, keyframe] : keyframes_.by_id().at(id)) {
      const bool has_own = keyframe->own_end > keyframe->first_point;
      for (std::size_t index = keyframe->first_point; index < keyframe->end; ++index) {
        std::uint8_t& distance =
            distances.try_emplace({module->module, module->points[index]}, AimPoint::far).first->second;
        if (index < keyframe->own_end || !has_own) distance = 0;
      }
    }
  }
  for (const auto& [point, distance] : distances) plan.aim.push_back({{point.first, point.second}, distance});
}

void DerivedKeyframes::find_lost() {
  read_modules();
  if (!base_) return;
  const ReachedCode marks = context_.session.reach().marks();
  KeyframeIds unseen;
  for (const auto& [id, keyframe] : base_->keyframes) {
    if (keyframes_.by_id().contains(id) && witnesses_.contains(keyframe.witness) &&
        !keyframes_.was_taken(id, marks))
      unseen.insert(id);
  }
  lost_ = keyframes_.surely_not_taken(std::move(unseen), marks);
}

bool DerivedKeyframes::has_lost_by_change() const {
  if (lost_.empty()) return false;
  const Edits& edits = changed_code(context_).edits;
  return base_->is_of_ancestor || !edits.lines.empty() || !edits.names.empty();
}

bool DerivedKeyframes::aim_at_lost(SearchPlan& plan) const {
  if (lost_.empty()) return false;
  for (const ModuleKeyframes* module : keyframes_.modules())
    add_aim(plan.aim, module->module, keyframes_.map_code(*module, lost_));
  std::set<std::string> starts;
  for (const std::uint64_t id : lost_) {
    if (starts.size() < max_starting_witnesses) starts.insert(base_->keyframes.at(id).witness);
  }
  for (const std::string& hash : starts) plan.examples.push_back(witnesses_.at(hash));
  return plan.aims_anew = true;
}

KeyframeIds DerivedKeyframes::still_lost() const {
  if (lost_.empty()) return {};
  const ReachedCode marks = context_.session.reach().marks();
  KeyframeIds ids = lost_;
  std::erase_if(ids, [&](std::uint64_t id) { return keyframes_.was_taken(id, marks); });
  return ids;
}

NamedKeyframe DerivedKeyframes::named(std::uint64_t id) const {
  const BinaryKeyframes::Copy& copy = keyframes_.by_id().at(id).front();
  return {path_within(copy.file(), context_.archive.repository().work_dir()), copy.keyframe->line,
          copy.keyframe->name};
}

// Making sure reads the machine code, so it is done only when there is news.
const KeyframeIds& DerivedKeyframes::missed_new(const ReachedCode& marks) {
  KeyframeIds unseen = new_ids();
  std::erase_if(unseen, [&](std::uint64_t id) { return keyframes_.was_taken(id, marks); });
  if (unseen != std::exchange(unseen_new_, unseen)) missed_new_ = keyframes_.surely_not_taken(unseen, marks);
  return missed_new_;
}

void DerivedKeyframes::add_new_to(Exposure& exposure, const PointCounts& counts) {
  const KeyframeIds& missed = missed_new(context_.session.reach().marks());
  for (const std::uint64_t id : new_ids()) {
    const std::vector<BinaryKeyframes::Copy>& copies = keyframes_.by_id().at(id);
    std::uint64_t inputs = 0;
    for (const BinaryKeyframes::Copy& copy : copies)
      inputs += counts.inputs_at(copy.module->module, copy.points());
    const std::string place = "the new branch at " + named(id).place();
    exposure.add(inputs, place);
    if (missed.contains(id) && exposure.missed.empty() &&
        has_entered(changed_code(context_), counts, copies.front().file(), copies.front().keyframe->line))
      exposure.missed = place;
  }
}

KeyframeReach DerivedKeyframes::reach() {
  const ReachedCode marks = context_.session.reach().marks();
  KeyframeReach reach;
  if (base_) {
    reach.since = base_->record.revision.commit;
    for (const auto& [id, keyframe] : base_->keyframes) {
      if (keyframes_.by_id().contains(id) && keyframes_.was_taken(id, marks))
        ++(lost_.contains(id) ? reach.regained : reach.held);
    }
  }
  for (const std::uint64_t id : still_lost()) reach.lost.insert(named(id));
  for (const std::uint64_t id : new_ids()) {
    if (keyframes_.was_taken(id, marks)) reach.new_taken.insert(named(id));
  }
  unseen_new_.clear();  // More code may have run since.
  missed_new_.clear();
  for (const std::uint64_t id : missed_new(marks)) reach.new_missed.insert(named(id));
  return reach;
}

StoredKeyframes DerivedKeyframes::witnessed() const {
  const PointCounts counts(context_);
  std::map<const CorpusEntry*, std::string> hashes;
  StoredKeyframes stored;
  for (const auto& [id, copies] : keyframes_.by_id()) {
    const CorpusEntry* witness = nullptr;
    std::uint64_t cost = UINT32_MAX;
    for (const BinaryKeyframes::Copy& copy : copies) {
      for (const std::uint64_t point : copy.points()) {
        const PointCounts::Reached* reached = counts.reached(copy.module->module, point);
        if (reached == nullptr || reached->witness == nullptr) continue;
        cost = std::min(cost, reached->executions);
        if (witness == nullptr || reached->witness->tree.size() < witness->tree.size())
          witness = reached->witness;
      }
    }
    if (witness == nullptr) continue;
    const auto [hash, is_new] = hashes.try_emplace(witness);
    if (is_new) hash->second = content_hash(witness->tree);
    stored[id] = {hash->second, static_cast<std::uint32_t>(cost)};
  }
  return stored;
}

// What an input took only through the state that others had left would seem lost in each later run. So the
// witnesses of what this search reached first run again, in a new worker.
void DerivedKeyframes::drop_unrepeatable(StoredKeyframes& stored) {
  std::set<std::string> unproven;
  for (const auto& [id, keyframe] : stored) {
    if (keyframe.cost > 0) unproven.insert(keyframe.witness);
  }
  if (unproven.empty()) return;
  context_.session.reach().take_marks();
  for (const CorpusEntry& entry : context_.run.search.corpus) {
    if (unproven.contains(content_hash(entry.tree)) && !interrupted()) context_.session.run_tree(entry.tree);
  }
  const ReachedCode marks = context_.session.reach().marks();
  std::erase_if(stored, [&](const auto& keyframe) {
    return keyframe.second.cost > 0 && !keyframes_.was_taken(keyframe.first, marks);
  });
}

void DerivedKeyframes::conclude() {
  read_modules();
  const auto has_debug_information = [](const ModuleKeyframes* module) {
    return module->has_debug_information;
  };
  if (std::ranges::none_of(keyframes_.modules(), has_debug_information)) return;
  PropertyRun& run = context_.run;
  const bool is_whole = run.failures.empty() && !interrupted() && !context_.session.skip_reason();
  const KeyframeReach now = reach();
  run.derived_keyframes = now.to_json();
  const bool lists_missed = is_whole && !now.new_missed.empty() && runs_changed_code(context_);
  if (const std::string text = describe_keyframes(now, lists_missed); !text.empty())
    context_.recorder.note(printable(text));

  const bool has_revision = !run.revision.commit.empty() && run.revision.changes != "unknown";
  if (!is_whole || !has_revision || is_out_of_date_ || run.search.executions == 0) return;
  StoredKeyframes stored = witnessed();
  drop_unrepeatable(stored);
  if (!stored.empty() && !interrupted()) store_keyframes(context_, std::move(stored), base_);
}

}  // namespace coppice::detail
