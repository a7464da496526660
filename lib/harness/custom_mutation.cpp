// A harness's input is a list that holds one bytes node.
#include "harness/custom_mutation.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr int harness_attempts = 8;  // A size of 0 means that a mutation did not apply.

// A cross-over gets about the share that libFuzzer gives it.
constexpr std::uint64_t cross_over_odds_beside_mutator = 2;
constexpr std::uint64_t cross_over_odds_beside_ours = 12;

// libFuzzer never mutates the empty input, so mutators divide by the size. It starts from this instead.
constexpr std::string_view first_parent = "\n";

// One call of the harness's code, for LLVMFuzzerMutate to find.
struct HarnessCall {
  HarnessCall(const MutationContext& context, Mutator& mutator, Substitutions* substitutions)
      : context(context), mutator(mutator), substitutions(substitutions) {
    running = this;
    custom_mutation.before_call(context.root);
  }
  HarnessCall(const HarnessCall&) = delete;
  ~HarnessCall() {
    custom_mutation.after_call();
    running = nullptr;
  }

  static inline HarnessCall* running = nullptr;

  const MutationContext& context;
  Mutator& mutator;
  Substitutions* substitutions;
};

}  // namespace

constinit CustomMutation custom_mutation{};

std::optional<Node> custom_mutant(const MutationContext& context, Mutator& mutator,
                                  Substitutions* substitutions) {
  Random& random = context.random;
  const Node& parent = context.root.items[0];
  const Node& donor = context.donor.items[0];
  const bool has_mutator = custom_mutation.mutate != nullptr;
  const bool can_cross = custom_mutation.cross_over != nullptr && substitutions == nullptr &&
                         parent.count > 0 && donor.count > 0;
  const auto room =
      std::max<std::size_t>({usual_max_length(*context.root_shape.parts[0]), parent.count, donor.count});
  static std::vector<std::uint8_t> buffer;  // Not scratch memory, so that ASan guards its ends.

  for (int attempt = 0; attempt < harness_attempts; ++attempt) {
    const bool crosses = can_cross && random.one_in(has_mutator ? cross_over_odds_beside_mutator
                                                                : cross_over_odds_beside_ours);
    if (!crosses && !has_mutator) return std::nullopt;
    buffer.resize(room);
    const std::string_view start = parent.count > 0 ? bytes_of(parent) : first_parent;
    std::ranges::copy(start, buffer.begin());
    const auto seed = static_cast<unsigned>(random.next());
    const HarnessCall call(context, mutator, substitutions);
    const std::size_t size = crosses ? custom_mutation.cross_over(parent.bytes, parent.count, donor.bytes,
                                                                  donor.count, buffer.data(), room, seed)
                                     : custom_mutation.mutate(buffer.data(), start.size(), room, seed);
    if (size > room) {
      throw Error(concat(crosses ? "LLVMFuzzerCustomCrossOver" : "LLVMFuzzerCustomMutator",
                         " returned a size of ", size, " for a buffer of ", room,
                         " bytes; make it keep within the greatest size that it is given"));
    }
    if (size > 0) return list_of({bytes_node(buffer.data(), size)});
  }
  return context.root;
}

std::size_t mutate_for_harness(std::uint8_t* data, std::size_t size, std::size_t max_size) {
  const HarnessCall* call = HarnessCall::running;
  size = std::min(size, max_size);
  if (call == nullptr || max_size == 0) return size;
  const ScratchScope scratch;
  MutationContext context = call->context;
  context.root = context.donor = list_of({bytes_node(data, size)});  // Another input would be encoded.
  for (int attempt = 0; attempt < harness_attempts; ++attempt) {
    std::optional<Node> edited;
    if (call->substitutions != nullptr && attempt == 0) edited = call->substitutions->next(context);
    if (!edited) edited = call->mutator.mutate(context);
    const std::string_view bytes = bytes_of(edited->items[0]).substr(0, max_size);
    if (bytes.empty()) continue;  // libFuzzer's never returns 0.
    std::ranges::copy(bytes, data);
    return bytes.size();
  }
  data[0] = static_cast<std::uint8_t>(context.random.next());
  return std::max<std::size_t>(size, 1);
}

}  // namespace coppice::detail
