// The CPU time of one mutation, beside that of copying the whole tree, which a mutator without sharing pays.
#include <cstdio>
#include <ctime>

#include "coppice/coppice.hpp"
#include "mutate/mutator.hpp"
#include "value/spec.hpp"

using namespace coppice::detail;

namespace {

struct Branch {
  std::uint32_t value;
  std::vector<Branch> branches;
};
COPPICE_DERIVE(Branch, value, branches)

// Four branches to a node.
Branch balanced(std::uint32_t count) {
  Branch branch{count, {}};
  for (std::uint32_t i = 0; i < 4; ++i) {
    if (const std::uint32_t share = (count - 1 + i) / 4; share > 0)
      branch.branches.push_back(balanced(share));
  }
  return branch;
}

Node deep_copy(const Node& node) {
  if (node.form != Form::list) return node;
  Node* items = new_items(node.count);
  for (std::uint32_t i = 0; i < node.count; ++i) items[i] = deep_copy(node.items[i]);
  return list_node(items, node.count);
}

template <class Work>
double nanoseconds_each(const Work& work) {
  const std::clock_t start = std::clock();
  double count = 0;
  for (; std::clock() - start < CLOCKS_PER_SEC / 4; count += 256) {
    for (int i = 0; i < 256; ++i) {
      const ScratchScope scratch;
      work();
    }
  }
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count;
}

template <class T>
void measure(const char* name, const T& value) {
  const Shape& shape = shape_of(type_spec<T>());
  const Tree tree(write_value(value));
  Random random(1);
  const Habits habits;
  const Dictionary dictionary;
  Mutator mutator({}, false);
  const MutationContext context{random, habits, dictionary, shape, *tree, *tree, 24};
  std::printf("| %s | %u | %.0f | %.0f |\n", name, static_cast<unsigned>(tree->weight),
              nanoseconds_each([&] { mutator.mutate(context); }),
              nanoseconds_each([&] { deep_copy(*tree); }));
}

}  // namespace

int main() {
  std::puts("| Value | Nodes | Mutation, ns | Whole copy, ns |\n| --- | --- | --- | --- |");
  for (const std::uint32_t nodes : {100, 10'000, 100'000}) measure("tree", balanced(nodes / 3));
  for (const std::uint32_t nodes : {100, 10'000, 100'000})
    measure("flat vector", std::vector<int>(nodes - 1));
}
