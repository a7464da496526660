// A state machine: each four bytes are an operation on Boost.ICL's interval maps, which an array models.
#include <array>
#include <boost/icl/interval_map.hpp>
#include <boost/icl/split_interval_map.hpp>

#include "../harness.hpp"

namespace {

namespace icl = boost::icl;
using Interval = icl::discrete_interval<int>;
using Model = std::array<int, 256>;

enum class Operation : std::uint8_t { add, subtract, insert, set, erase, erase_value, keep, add_saved, save };
constexpr int operation_count = 9;

template <class Map>
struct Machine {
  Map map;
  Map saved;
  Model model{};
  Model saved_model{};

  void step(Operation operation, const Interval& keys, int value) {
    const auto segment = std::make_pair(keys, value);
    const auto update = [&](const auto& inside) {
      for (int key = icl::first(keys); key <= icl::last(keys); ++key) model.at(key) = inside(model.at(key));
    };
    switch (operation) {
      case Operation::add: map += segment; return update([&](int old) { return old + value; });
      case Operation::subtract:
        map -= segment;
        return update([&](int old) { return old != 0 ? old - value : 0; });
      case Operation::insert:
        map.insert(segment);
        return update([&](int old) { return old != 0 ? old : value; });
      case Operation::set: map.set(segment); return update([&](int /*old*/) { return value; });
      case Operation::erase: map.erase(keys); return update([](int /*old*/) { return 0; });
      case Operation::erase_value:
        map.erase(segment);
        return update([&](int old) { return old == value ? 0 : old; });
      case Operation::keep:
        map &= keys;
        std::fill(model.begin(), model.begin() + icl::first(keys), 0);
        return std::fill(model.begin() + icl::last(keys) + 1, model.end(), 0);
      case Operation::add_saved:
        map += saved;
        std::ranges::transform(model, saved_model, model.begin(), std::plus<>());
        return;
      case Operation::save: saved = map; saved_model = model;
    }
  }

  void run(std::string_view data) {
    constexpr std::size_t max_steps = 32;
    for (data = data.substr(0, 4 * max_steps); data.size() >= 4; data.remove_prefix(4)) {
      const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(data[at]); };
      const Interval keys(byte(1), byte(2), icl::interval_bounds(byte(0) / operation_count % 4));
      if (!icl::is_empty(keys))
        step(static_cast<Operation>(byte(0) % operation_count), keys, byte(3) % 8 - 3);
    }
    Model held{};
    for (const auto& [keys, value] : map)
      std::fill(held.begin() + icl::first(keys), held.begin() + icl::last(keys) + 1, value);
    assert(held == model);
    assert(!icl::is_element_equal(map, saved) || model == saved_model);
    assert(!icl::contains(map, saved) || icl::size(saved) <= icl::size(map));
  }
};

}  // namespace

void exercise(std::string_view data) {
  Machine<icl::interval_map<int, int>>().run(data);
  Machine<icl::split_interval_map<int, int>>().run(data);
}
