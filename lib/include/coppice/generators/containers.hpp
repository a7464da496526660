// Generators of containers. Lengths are inclusive, and a container with unique keys honours its minimum too.
#pragma once

#include <array>
#include <compare>
#include <vector>

#include "coppice/generators/structures.hpp"

namespace coppice::detail {

// Throws Error if the elements of `sequence`, or their keys, provably have too few values for its minimum.
void require_distinct_values(const Spec& sequence);

// Further elements for a container that repeats have left too short. They come simplest first, and depend on
// nothing but `sequence`.
void add_spare_elements(const Spec& sequence, void* container, bool (*add_until_full)(void*, const Node&));

// A list of indices below `count`, with each repeat moved to the next free index. Ascending for a subset.
Node distinct_indices(const Node& indices, std::size_t count, Style style);

// The positions of `count` values in stable order.
std::vector<std::size_t> sorted_positions(const void* values, std::size_t count,
                                          bool (*less)(const void* values, std::size_t a, std::size_t b));

template <class T, class Element>
Gen<T> sequence(const Gen<Element>& element, std::size_t min_length, std::size_t max_length, Site site) {
  const SpecHandle spec;
  define_sequence(*spec, Style::plain, Access::spec(element), min_length, max_length, site);
  return Access::make<T>(spec, [element](const Node& tree) {
    return read_container<T>(tree, [&](const Node& item) { return Access::build(element, item); });
  });
}

// Finds repeats in a growing vector without comparing every pair.
class SeenElements {
 public:
  using Compare = bool (*)(const void* values, std::size_t a, std::size_t b);

  SeenElements(const void* values, Compare equal, Compare less);  // `less` may be null.
  SeenElements(const SeenElements&) = delete;
  ~SeenElements();

  bool add(std::size_t position, std::uint64_t hash);  // False if an earlier element is equal.

 private:
  struct Index;
  Index* index_;
};

// Equal for values that are ==. A user's == may ignore any member, so only their std::hash can look inside.
template <class T>
std::uint64_t hash_of(const T& value) {
  std::uint64_t hash = 0;
  const auto add = [&](const auto& part) { hash = hash * 0x9e3779b97f4a7c15 + hash_of(part); };
  if constexpr (requires { std::hash<T>()(value); }) {
    hash = std::hash<T>()(value);
  } else if constexpr (!Derived<T> && describable<T> && requires { std::tuple_size<T>::value; }) {
    std::apply([&](const auto&... parts) { (add(parts), ...); }, value);
  } else if constexpr (Container<T> && !requires { typename T::hasher; }) {
    for (const auto& element : value) add(element);
  }
  return hash;
}

template <class T>
struct UniqueVector {
  static bool equal(const void* erased, std::size_t a, std::size_t b) {
    return static_cast<bool>((*static_cast<const T*>(erased))[a] == (*static_cast<const T*>(erased))[b]);
  }
  static constexpr SeenElements::Compare order() {
    if constexpr (std::three_way_comparable<typename T::value_type, std::strong_ordering>) {
      return [](const void* erased, std::size_t a, std::size_t b) -> bool {
        return (*static_cast<const T*>(erased))[a] < (*static_cast<const T*>(erased))[b];
      };
    }
    return nullptr;
  }
  void insert(typename T::value_type value) {
    const std::uint64_t hash = hash_of(value);
    values.push_back(std::move(value));
    if (!seen.add(values.size() - 1, hash)) values.pop_back();
  }

  T values;
  SeenElements seen{&values, equal, order()};
};

template <class T>
struct UniqueKeyed {
  void insert(typename ElementOf<T>::type value) { values.insert(std::move(value)); }
  T values;
};

template <class T, class Element>
struct UniqueBuilder {
  Gen<Element> element;
  const Spec* spec;
  std::size_t min_length;

  T operator()(const Node& tree) const {
    struct Growing : std::conditional_t<Keyed<T>, UniqueKeyed<T>, UniqueVector<T>> {
      const UniqueBuilder* builder;
    } growing;
    growing.builder = this;
    for (std::uint32_t i = 0; i < tree.count; ++i) growing.insert(Access::build(element, tree.items[i]));
    if (growing.values.size() < min_length) {
      add_spare_elements(*spec, &growing, [](void* erased, const Node& item) {
        auto& grown = *static_cast<Growing*>(erased);
        grown.insert(Access::build(grown.builder->element, item));
        return grown.values.size() >= grown.builder->min_length;
      });
    }
    return std::move(growing.values);
  }
};

template <class T, class Element>
Gen<T> unique(Style style, const Gen<Element>& element, std::size_t min_length, std::size_t max_length,
              Site site) {
  const SpecHandle spec;
  define_sequence(*spec, style, Access::spec(element), min_length, max_length, site);
  require_distinct_values(*spec);
  return Access::make<T>(spec, UniqueBuilder<T, Element>{element, &*spec, min_length});
}

template <class T>
Gen<std::vector<T>> selection(Style style, std::vector<T> values, std::size_t min_length,
                              std::size_t max_length, Site site) {
  const std::size_t count = values.size();
  if (count == 0 && min_length == 0) return gen::just(values);
  if (min_length > count)
    throw_error(site, "gen::subset asks for more values than it was given; lower its minimum");
  const Gen<T> element = element_of(std::move(values), site);
  const SpecHandle spec;
  define_sequence(*spec, style, Access::spec(element), min_length, max_length < count ? max_length : count,
                  site);
  return Access::make<std::vector<T>>(spec, [element, count, style](const Node& tree) {
    return read_container<std::vector<T>>(distinct_indices(tree, count, style),
                                          [&](const Node& item) { return Access::build(element, item); });
  });
}

}  // namespace coppice::detail

namespace coppice::gen {

template <class T>
Gen<std::vector<T>> vector(const Gen<T>& element, std::size_t min_length = 0,
                           std::size_t max_length = detail::unbounded_length,
                           detail::Site site = detail::Site::here()) {
  return detail::sequence<std::vector<T>>(element, min_length, max_length, site);
}

// Any standard container, as in container<std::set<int, std::greater<>>>(g).
template <detail::Container C, class T>
Gen<C> container(const Gen<T>& element, std::size_t min_length = 0,
                 std::size_t max_length = detail::unbounded_length,
                 detail::Site site = detail::Site::here()) {
  using namespace detail;
  const auto converted = converted_to<typename ElementOf<C>::type>(element, site);
  if constexpr (UniqueKeys<C>) {
    return unique<C>(container_style<C>(), converted, min_length, max_length, site);
  } else {
    return sequence<C>(converted, min_length, max_length, site);
  }
}

// container<std::deque>(g), container<std::unordered_set>(g), ...
template <template <class...> class C, class T>
Gen<C<T>> container(const Gen<T>& element, std::size_t min_length = 0,
                    std::size_t max_length = detail::unbounded_length,
                    detail::Site site = detail::Site::here()) {
  return container<C<T>>(element, min_length, max_length, site);
}

// container<std::map<Key, Value>>(keys, values)
template <detail::Container C, class K, class V>
Gen<C> container(const Gen<K>& key, const Gen<V>& value, std::size_t min_length = 0,
                 std::size_t max_length = detail::unbounded_length,
                 detail::Site site = detail::Site::here()) {
  return container<C>(gen::pair(detail::converted_to<typename C::key_type>(key, site),
                                detail::converted_to<typename C::mapped_type>(value, site)),
                      min_length, max_length, site);
}

// container<std::map>(keys, values)
template <template <class...> class C, class K, class V>
Gen<C<K, V>> container(const Gen<K>& key, const Gen<V>& value, std::size_t min_length = 0,
                       std::size_t max_length = detail::unbounded_length,
                       detail::Site site = detail::Site::here()) {
  return container<C<K, V>>(key, value, min_length, max_length, site);
}

template <std::size_t N, class T>
Gen<std::array<T, N>> array(const Gen<T>& element) {
  using namespace detail;
  const SpecHandle spec;
  define_sequence(*spec, Style::tuple, Access::spec(element), N, N);
  return Access::make<std::array<T, N>>(spec, [element](const Node& tree) {
    return read_array<T, N>(tree, [&](const Node& item) { return Access::build(element, item); });
  });
}

// No two elements are ==.
template <class T>
Gen<std::vector<T>> unique_vector(const Gen<T>& element, std::size_t min_length = 0,
                                  std::size_t max_length = detail::unbounded_length,
                                  detail::Site site = detail::Site::here()) {
  return detail::unique<std::vector<T>>(detail::Style::set, element, min_length, max_length, site);
}

// Ascending by <. Elements may repeat.
template <class T>
Gen<std::vector<T>> sorted_vector(const Gen<T>& element, std::size_t min_length = 0,
                                  std::size_t max_length = detail::unbounded_length,
                                  detail::Site site = detail::Site::here()) {
  using namespace detail;
  using Values = std::vector<T>;
  const SpecHandle spec;
  define_sequence(*spec, Style::sorted, Access::spec(element), min_length, max_length, site);
  return Access::make<Values>(spec, [element](const Node& tree) {
    Values values =
        read_container<Values>(tree, [&](const Node& item) { return Access::build(element, item); });
    const auto less = [](const void* erased, std::size_t a, std::size_t b) -> bool {
      return (*static_cast<const Values*>(erased))[a] < (*static_cast<const Values*>(erased))[b];
    };
    Values sorted;
    for (const std::size_t at : sorted_positions(&values, values.size(), less))
      sorted.push_back(std::move(values[at]));
    return sorted;
  });
}

// These values in any order. The given order is the simplest.
template <class Range>
auto permutation(const Range& values, detail::Site site = detail::Site::here()) {
  auto held = detail::held_values(values);
  const std::size_t count = held.size();
  return detail::selection(detail::Style::permutation, std::move(held), count, count, site);
}

template <class T>
auto permutation(std::initializer_list<T> values, detail::Site site = detail::Site::here()) {
  return permutation(detail::held_values(values), site);
}

// Some of these values, in the given order.
template <class Range>
auto subset(const Range& values, std::size_t min_length = 0,
            std::size_t max_length = detail::unbounded_length, detail::Site site = detail::Site::here()) {
  return detail::selection(detail::Style::subset, detail::held_values(values), min_length, max_length, site);
}

template <class T>
auto subset(std::initializer_list<T> values, std::size_t min_length = 0,
            std::size_t max_length = detail::unbounded_length, detail::Site site = detail::Site::here()) {
  return subset(detail::held_values(values), min_length, max_length, site);
}

}  // namespace coppice::gen
