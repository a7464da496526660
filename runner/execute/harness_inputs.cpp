// The seeds and the dictionary serve every property of the binary.
#include "runner/execute/harness_inputs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "harness/raw_input.hpp"
#include "runner/harness/crash_file.hpp"
#include "runner/harness/dictionary.hpp"
#include "runner/harness/seeds.hpp"
#include "tree/encoding.hpp"
#include "tree/sowing.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_named_problems = 50;

SeedCorpus seeds_of(const RunContext& context) {
  const std::string folder = context.binary.settings.get("seed_corpus");
  return folder.empty() ? SeedCorpus() : read_seeds(folder);
}

bool is_harness(const RunContext& context) {
  return has_harness(context.binary) && context.run.property.name == harness_property;
}

DictionaryFile dictionary_of(const RunContext& context) {
  const std::string path = context.binary.settings.get("dictionary");
  return path.empty() ? DictionaryFile() : read_dictionary(path);
}

void name_problems(Recorder& recorder, const std::vector<std::string>& problems) {
  for (std::size_t i = 0; i < std::min(problems.size(), max_named_problems); ++i) recorder.warn(problems[i]);
  if (problems.size() > max_named_problems)
    recorder.warn(concat("and ", grouped(problems.size() - max_named_problems), " more like these"));
}

bool is_reported(const PropertyRun& run, const Failure& failure) {
  const auto is_same = [&](const Failure& other) { return other.identity == failure.identity; };
  return std::ranges::any_of(run.failures, is_same) || std::ranges::any_of(run.known_failures, is_same);
}

}  // namespace

void replay_seeds(RunContext& context) {
  const SeedCorpus corpus = seeds_of(context);
  name_problems(context.recorder, corpus.problems);
  name_problems(context.recorder, dictionary_of(context).problems);
  if (!is_harness(context)) return;
  for (const Seed& seed : corpus.seeds) {
    if (interrupted() || (context.run.status != RunStatus::passed && !context.options.session.keep_going))
      return;
    std::optional<Failure> failure = context.session.replay(harness_value(seed.bytes), Excluded::run).failure;
    context.recorder.count_replay();
    if (!failure || is_reported(context.run, *failure)) continue;
    failure->notices.push_back(concat("It comes from the seed ", seed.path, '.'));
    context.session.ignore(*failure);
    context.recorder.failure_found(*failure);
    context.recorder.failure_finished(context.session.shrink(*failure));
  }
}

void add_dictionary(RunContext& context, SearchPlan& plan) {
  for (std::string& word : dictionary_of(context).words) plan.dictionary.push_back(std::move(word));
}

void add_seeds(RunContext& context, SearchPlan& plan, bool will_search) {
  if (is_harness(context) && !will_search) return;  // They have been replayed.
  const std::vector<Seed> seeds = seeds_of(context).seeds;
  const Shape* shape = seeds.empty() ? nullptr : context.session.shape();
  if (shape == nullptr) return;
  std::vector<std::string> misfits;
  for (const Seed& seed : seeds) {
    const ScratchScope scratch;
    const Sown sown = sow(seed.bytes, *shape);
    for (const Node& tree : sown.trees) plan.corpus.push_back(encode_tree(tree, *shape));
    if (!sown.misfit.empty())
      misfits.push_back(printable(concat("the seed ", seed.path, " is not used: ", sown.misfit)));
    // The strings that a body draws are known only as it runs.
    if (shape->dynamic && sown.trees.empty()) plan.dictionary.push_back(seed.bytes);
  }
  // They may well be meant for another property of the binary.
  if (misfits.size() > 1 && misfits.size() == seeds.size())
    misfits = {concat(misfits[0], "; nor is any other")};
  name_problems(context.recorder, misfits);
}

}  // namespace coppice::detail
