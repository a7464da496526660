#include "shrink/shrinker.hpp"

#include <array>
#include <span>

#include "shrink/passes.hpp"

namespace coppice::detail {
namespace shrinking {
namespace {

struct Pass {
  void (*run)(Shrinking& state, std::size_t at);
  Company company = Company::alone;
};

// clang-format off
// The biggest wins come first, because a failing attempt may cost a crash or a whole timeout.
constexpr std::array main_passes{
    Pass{delete_long_runs},
    Pass{delete_with_length},
    Pass{hoist_descendant},
    Pass{join_lists},
    Pass{delete_long_runs, Company::twins},
    Pass{simplify_runs},
    Pass{delete_runs},
    Pass{use_simplest},
    Pass{change_alternative},
    Pass{lower_number, Company::twins},
    Pass{lower_float, Company::twins},
    Pass{lower_number},
    Pass{subtract_offset},
    Pass{lower_float},
    Pass{lower_code_points},
    Pass{sort_elements},
    Pass{move_magnitude},
};

// These seldom succeed, so they wait until the main passes are stuck.
constexpr std::array last_resorts{
    Pass{delete_text},
    Pass{lower_text},
    Pass{add_up_neighbours},
    Pass{delete_with_indices},
    Pass{delete_short_runs},
    Pass{delete_pairs},
    Pass{delete_runs, Company::twins},
    Pass{delete_runs, Company::lookalikes},
    Pass{hoist_descendant, Company::twins},
    Pass{use_simplest, Company::twins},
    Pass{change_alternative, Company::twins},
    Pass{sort_elements, Company::twins},
    Pass{swap_parts},
    Pass{move_elements},
    Pass{subtract_from_all},
    Pass{trade_with_partner},
    Pass{shorten_and_raise},
    Pass{lower_number, Company::lookalikes},
    Pass{try_first_ranks},
    Pass{try_first_ranks, Company::twins},
    Pass{clear_bits},
    Pass{lower_by_strides},
    Pass{lower_by_strides, Company::twins},
    Pass{rearrange_tree},
    Pass{replace_steps},
};
// clang-format on

// Returns whether the pass found a simpler tree.
bool sweep(Shrinking& state, const Pass& pass) {
  const std::uint64_t before = state.improvements();
  state.set_company(pass.company);
  state.catch_up();
  for (std::size_t at = 0; at < state.outline().size();) {
    if (is_simplest(state.outline()[at])) {
      at = state.outline()[at].end;
      continue;
    }
    const ScratchScope scratch;
    if (state.leads_company(at)) pass.run(state, at);
    state.catch_up();
    ++at;
  }
  return state.improvements() > before;
}

void reach_fixed_point(Shrinking& state) {
  const auto improves = [&](const Pass& pass) { return sweep(state, pass); };
  while (std::ranges::count_if(main_passes, improves) > 0 || std::ranges::any_of(last_resorts, improves)) {
  }
}

}  // namespace
}  // namespace shrinking

Shrunk shrink(const Tree& failing, const Shape& shape, const Oracle& oracle,
              const std::function<void(const Node&)>& improved) {
  shrinking::Shrinking state(failing, shape, oracle, improved);
  bool cut_short = false;
  try {
    shrinking::reach_fixed_point(state);
  } catch (const shrinking::Stopped&) {
    cut_short = true;
  }
  return {state.best(), state.executions(), cut_short};
}

}  // namespace coppice::detail
