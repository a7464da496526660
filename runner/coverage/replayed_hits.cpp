#include "runner/coverage/replayed_hits.hpp"

#include <algorithm>

#include "base/example.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_described_inputs = 200;

// A hang is left out, as it would take its whole timeout.
std::vector<Json> stored_values(const TestBinary& binary, const PropertyKey& key, Archive& archive) {
  std::vector<Json> values;
  if (const std::string root = binary.settings.get("examples"); !root.empty()) {
    for (const std::string& path : example_paths(root, key.target, key.property)) {
      if (std::optional<Json> input = read_example(path).input) values.push_back(std::move(*input));
    }
  }
  archive.read([&](Store& store) {
    for (const Failure& failure : store.failures().of(key)) {
      if (failure.kind != "timeout" && std::ranges::count(values, failure.input) == 0)
        values.push_back(failure.input);
    }
  });
  return values;
}

}  // namespace

ReplayedInputs replay_for_hits(const TestBinary& binary, const PropertyInfo& property, Archive& archive,
                               SessionOptions options, bool describes,
                               std::map<std::string, ModuleHits>& hits) {
  const PropertyKey key{binary.target(), property.name};
  const std::vector<Json> values = stored_values(binary, key, archive);
  SearchPlan plan;
  plan.runs = 0;
  archive.read([&](Store& store) {
    for (CorpusEntry& entry : store.entries().best(key, CorpusLimits().entries))
      plan.corpus.push_back(std::move(entry.tree));
  });

  options.reach.marks_every_execution = true;
  options.keep_going = true;
  options.shrink_limit = {};
  Observer silent;
  Symbols addresses_only;
  Session session(binary, property, std::move(options), silent, addresses_only);
  ReplayedInputs replayed;
  const auto count_input = [&] {
    ++replayed.count;
    for (const auto& [module, addresses] : session.reach().take_marks()) {
      ModuleHits& own = hits[module];
      for (const std::uint64_t address : addresses) ++own.inputs[address];
    }
  };
  for (std::size_t i = 0; i < values.size() && !interrupted(); ++i, count_input())
    session.replay_known(values[i]);
  for (std::size_t i = 0; i < plan.corpus.size() && !interrupted(); ++i, count_input())
    session.run_tree(plan.corpus[i]);

  const std::size_t step = plan.corpus.size() / max_described_inputs + 1;
  for (std::size_t i = 0; describes && i < plan.corpus.size() && !interrupted(); i += step) {
    if (Json input = session.input_of(plan.corpus[i]); !input.is_null())
      replayed.described.push_back(std::move(input));
  }

  // Only a search has breakpoints, and those tell of a block once.
  if (!plan.corpus.empty() && !interrupted()) session.search(plan);
  for (const auto& [module, addresses] : session.reach().take_marks()) {
    for (const std::uint64_t address : addresses) hits[module].inputs.try_emplace(address, 1);
  }
  for (const auto& [module, miss] : session.reach().near_misses()) {
    NearMiss& known = hits[module].near_misses.try_emplace(miss.address, miss).first->second;
    if (miss.gap() < known.gap()) known = miss;
  }
  replayed.opened = session.reach().opened_libraries();
  return replayed;
}

}  // namespace coppice::detail
