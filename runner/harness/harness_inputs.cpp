// Seeds serve the harness alone. The dictionary serves every property of the binary.
#include "runner/harness/harness_inputs.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"
#include "harness/raw_input.hpp"
#include "runner/harness/crash_file.hpp"
#include "runner/harness/dictionary.hpp"
#include "runner/harness/seeds.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_named_problems = 50;

SeedCorpus seeds_of(const RunContext& context) {
  const std::string folder = context.binary.settings.get("seed_corpus");
  if (folder.empty()) return {};
  if (!has_harness(context.binary))
    return {{}, {"SEED_CORPUS is not used, since no source defines LLVMFuzzerTestOneInput"}};
  return context.run.property.name == harness_property ? read_seeds(folder) : SeedCorpus();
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

void add_harness_inputs(RunContext& context, SearchPlan& plan) {
  for (std::string& word : dictionary_of(context).words) plan.dictionary.push_back(std::move(word));
  const SeedCorpus corpus = seeds_of(context);
  if (corpus.seeds.empty()) return;
  std::unordered_set<std::string> planned(plan.corpus.begin(), plan.corpus.end());
  for (const Seed& seed : corpus.seeds) {
    std::string tree = harness_tree(seed.bytes);
    if (planned.insert(tree).second) plan.corpus.push_back(std::move(tree));
  }
}

}  // namespace coppice::detail
