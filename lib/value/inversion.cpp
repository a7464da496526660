// Structure is followed where a generator mirrors its type. Through a user's function the search guesses
// (the value itself, one of its parts, or each value of a small domain), and checks each guess by building
// it.
#include "value/inversion.hpp"

#include <map>
#include <tuple>

#include "tree/nodes.hpp"
#include "tree/parsing.hpp"
#include "tree/scalars.hpp"
#include "value/building.hpp"
#include "value/held.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t max_enumerated = 4096;
constexpr std::size_t max_guesses = 200'000;

constexpr Inversion excluded{Fit::excluded};
constexpr Inversion unknown{Fit::unknown};

Inversion exact(Node tree) { return {Fit::exact, tree}; }

// Whether `tree` builds `value`. An opaque result cannot be compared, which is left to an outer generator.
bool builds(const Spec& spec, const Node& tree, const Node& value) {
  if (spec.type() == nullptr) return true;
  const ScratchScope scratch;
  return same_tree(spec.builder->describe(spec.state, tree), value);
}

bool accepts(const Spec& filter, const Node& tree) {
  try {
    filter.builder->check(filter.state, tree);
    return true;
  } catch (const Discarded&) {
    return false;
  }
}

bool is_small(const Spec& spec) {
  const Spec& inner = underlying(spec);
  return (inner.is(Kind::integer) || inner.is(Kind::enumeration)) && last_rank(inner) < max_enumerated;
}

bool is_variant(const Spec* type) { return type != nullptr && type->style == Style::variant; }

// The same elements as packed bytes or as a list, whichever `form` is.
Node repacked(const Node& value, Form form, bool is_signed = false) {
  if (value.form == Form::bytes && form == Form::list) {
    Node* items = new_items(value.count);
    std::transform(value.bytes, value.bytes + value.count, items,
                   [&](std::uint8_t byte) { return scalar_node(extend(byte, 8, is_signed)); });
    return list_node(items, value.count);
  }
  const auto is_byte = [](const Node& item) { return item.form == Form::scalar && item.bits < 256; };
  if (value.form != Form::list || form != Form::bytes || !std::ranges::all_of(children(value), is_byte))
    return value;
  std::uint8_t* bytes = new_bytes(value.count);
  for (std::size_t i = 0; i < value.count; ++i) bytes[i] = static_cast<std::uint8_t>(value.items[i].bits);
  return wrap_bytes(bytes, value.count);
}

class Inverter {
 public:
  // `node` is a tree of the generator with literals in it.
  Inversion of_stored(const Spec& spec, const Node& node) {
    if (is_own_literal(node)) return in_part(spec, spec.builder->describe(spec.state, node));
    if (node.form == Form::absent) return unknown;
    if (spec.is_type) return same_tree(conform(node, shape_of(spec)), node) ? exact(node) : unknown;
    if (spec.role != Role::shape) {
      const Inversion inner = of_stored(*spec.parts[0], unwrapped(node));
      // It would be taken for a value of the outer type.
      const bool is_misplaced = inner.tree.form == Form::held && spec.type() != spec.parts[0]->type();
      return is_misplaced ? unknown : inner;
    }
    if (spec.kind == Kind::filter) return filtered(spec, of_stored(*spec.parts[0], *node.items));
    if (spec.kind == Kind::bind) {
      const Inversion first = of_stored(*spec.parts[0], node.items[0]);
      if (!first.has_tree()) return first;
      const Inversion whole = bound(spec, first.tree, node.items[dependent_item], &Inverter::of_stored);
      return {std::max(first.fit, whole.fit), whole.tree};
    }
    return of_structure(spec, node, &Inverter::of_stored);
  }

 private:
  using Recurse = Inversion (Inverter::*)(const Spec&, const Node&);

  // `value` is of the generator's own type. What cannot be inverted is held, as little of it as may be.
  Inversion in_part(const Spec& spec, const Node& value) {
    const Inversion whole = of_value(spec, value);
    if (whole.fit != Fit::unknown || spec.is_type || spec.type() == nullptr) return whole;
    const Inversion parts = of_mirrored_parts(spec, value);
    if (parts.has_tree() && builds(spec, parts.tree, value)) return parts;
    const Node held = hold(spec, value);
    return with_fitting_held(held, spec).form == Form::held ? Inversion{Fit::partial, held} : unknown;
  }

  // Where a generator's parts are those of its type.
  Inversion of_mirrored_parts(const Spec& spec, const Node& value) {
    const Spec& type = *spec.type();
    if (spec.role >= Role::named) return in_part(*spec.parts[0], value);
    if (spec.is(Kind::filter)) return filtered(spec, in_part(*spec.parts[0], value));
    // As gen::construct makes a struct from a tuple of its members.
    const Spec& inner = spec.role == Role::map ? *spec.parts[0] : spec;
    if (inner.role != Role::shape || inner.kind != type.kind || inner.parts.empty()) return unknown;
    if (inner.places.empty() && inner.parts.size() != type.parts.size()) return unknown;
    for (std::size_t i = 0; i < inner.parts.size(); ++i) {
      if (inner.parts[i]->type() != type.parts[inner.places.empty() ? i : inner.places[i]]) return unknown;
    }
    return of_structure(inner, placed(inner, value), &Inverter::in_part);
  }

  // The members of a struct that a generator's parts stand for.
  static Node placed(const Spec& spec, const Node& value) {
    if (spec.places.empty() || value.form != Form::list || value.count != spec.type()->parts.size())
      return value;
    Node* items = new_items(spec.places.size());
    for (std::size_t i = 0; i < spec.places.size(); ++i) items[i] = value.items[spec.places[i]];
    return list_node(items, spec.places.size());
  }

  // `value` is a tree of a type: the generator's own, unless this is a guess.
  Inversion of_value(const Spec& spec, const Node& value) {
    if (spec.style == Style::sentence) return of_text(spec, value);
    if (!spec.is_type && spec.is(Kind::record) && spec.style == Style::plain && spec.name.empty())
      return of_some_members(spec, value);
    if (spec.role >= Role::named) return of_value(*spec.parts[0], value);
    if (spec.is(Kind::filter)) return filtered(spec, of_value(*spec.parts[0], value));
    if (!spec.is_type && spec.is(Kind::enumeration)) return enumerated(spec, value);
    if (!spec.is_type && spec.is(Kind::sequence) && spec.style != Style::plain)
      return of_rearranged(spec, value);
    if (spec.role == Role::shape && spec.kind != Kind::bind &&
        (spec.kind != Kind::choice || spec.style != Style::plain)) {
      return of_structure(spec, value, &Inverter::of_value);
    }
    // Guesses can lead in a circle, or to the same place by many ways.
    const auto [known, is_new] =
        guessed_.try_emplace({&spec, value.bits, value.count, Form{value.form}}, unknown);
    if (!is_new || guessed_.size() > max_guesses) return known->second;
    if (spec.role == Role::map) return known->second = of_map(spec, value);
    return known->second = spec.kind == Kind::bind ? of_bind(spec, value) : of_alternatives(spec, value);
  }

  static Inversion of_text(const Spec& sentence, const Node& value) {
    if (value.form != Form::bytes) return excluded;
    const Parse parsed = parse(shape_of(sentence), bytes_of(value));
    return parsed.tree ? exact(*parsed.tree) : parsed.gave_up ? unknown : excluded;
  }

  // The other members keep their defaults.
  Inversion of_some_members(const Spec& spec, const Node& value) {
    const Node members = spec.parts.empty() ? list_of({}) : placed(spec, value);
    const Inversion record = of_structure(spec, members, &Inverter::of_value);
    return record.fit != Fit::exact || builds(spec, record.tree, value) ? record : excluded;
  }

  Inversion of_structure(const Spec& spec, const Node& given, Recurse recurse) {
    if (is_scalar(spec))
      return given.form == Form::scalar && admits_scalar(spec, given.bits) ? exact(given) : excluded;
    if (spec.kind == Kind::bytes) {
      const Node bytes = repacked(given, Form::bytes);
      return same_tree(conform(bytes, shape_of(spec)), bytes) ? exact(bytes) : excluded;
    }
    if (spec.kind == Kind::choice) {
      if (given.form != Form::choice || given.count >= spec.parts.size()) return excluded;
      const Inversion item = (this->*recurse)(*spec.parts[given.count], *given.items);
      return item.has_tree() ? Inversion{item.fit, choice_node(given.count, item.tree)} : item;
    }
    const bool is_record = spec.kind == Kind::record;
    const Spec* letter = is_record ? nullptr : spec.parts[0]->type();
    const Node list =
        repacked(given, Form::list, letter != nullptr && letter->width == 8 && letter->is_signed);
    if (list.form != Form::list ||
        (is_record ? list.count != spec.parts.size() : !in_range(spec, list.count)))
      return excluded;
    Node* items = new_items(list.count);
    Fit fit = Fit::exact;
    for (std::size_t i = 0; i < list.count && fit != Fit::excluded; ++i) {
      const Inversion item = (this->*recurse)(*spec.parts[is_record ? i : 0], list.items[i]);
      items[i] = item.tree;
      fit = std::max(fit, item.fit);
    }
    return fit <= Fit::partial ? Inversion{fit, list_node(items, list.count)} : Inversion{fit};
  }

  // Building drops repeats or reorders, so a value is the generator's only if it comes out unchanged.
  Inversion of_rearranged(const Spec& spec, const Node& value) {
    const bool selects = spec.style == Style::permutation || spec.style == Style::subset;
    const Inversion list = selects ? of_selection(spec, repacked(value, Form::list))
                                   : of_structure(spec, value, &Inverter::of_value);
    return list.fit != Fit::exact || builds(spec, list.tree, value) ? list : excluded;
  }

  static Inversion of_selection(const Spec& spec, const Node& list) {
    const Spec& element = *spec.parts[0];
    if (element.type() == nullptr) return unknown;
    if (list.form != Form::list || !in_range(spec, list.count)) return excluded;
    std::vector<bool> used(element.high + 1);
    Node* items = new_items(list.count);
    for (std::size_t i = 0; i < list.count; ++i) {
      std::size_t index = spec.style == Style::subset && i > 0 ? items[i - 1].bits : 0;
      while (index < used.size() && (used[index] || !builds(element, scalar_node(index), list.items[i])))
        ++index;
      if (index == used.size()) return excluded;
      used[index] = true;
      items[i] = scalar_node(index);
    }
    return exact(list_node(items, list.count));
  }

  static Inversion filtered(const Spec& spec, const Inversion& inner) {
    if (!inner.has_tree()) return inner;
    const Node tree = list_of({inner.tree});
    return accepts(spec, tree) ? Inversion{inner.fit, tree} : excluded;
  }

  Inversion bound(const Spec& spec, const Node& first, const Node& rest, Recurse recurse) {
    const SpecHandle& second = seconds_.emplace_back(spec.second(spec.state, first));
    const Inversion item = (this->*recurse)(*second, rest);
    if (!item.has_tree()) return item;
    shape_of(*second);
    return {item.fit, list_of({first, scalar_node(shape_key(*second)), item.tree})};
  }

  static Inversion enumerated(const Spec& spec, const Node& value) {
    if (spec.type() == nullptr) return unknown;
    const Spec& inner = underlying(spec);
    for (std::uint64_t rank = 0; rank <= last_rank(inner); ++rank) {
      const Node tree = scalar_node(scalar_at_rank(inner, rank));
      if (builds(spec, tree, value)) return exact(tree);
    }
    return excluded;
  }

  Inversion of_map(const Spec& spec, const Node& value) {
    const Spec& inner = *spec.parts[0];
    const Spec* type = spec.type();
    if (spec.style == Style::conversion && type != nullptr && type->is(Kind::choice) &&
        value.form == Form::choice && std::ranges::count(type->parts, inner.type()) == 1) {
      return value.count < type->parts.size() && type->parts[value.count] == inner.type()
                 ? of_value(inner, *value.items)
                 : excluded;
    }
    if (spec.style == Style::conversion && is_variant(type) && is_variant(inner.type()) &&
        value.form == Form::choice && value.count < type->parts.size()) {
      const std::vector<const Spec*>& narrower = inner.type()->parts;
      const auto found = std::ranges::find(narrower, type->parts[value.count]);
      if (found != narrower.end())
        return of_value(inner, choice_node(static_cast<std::size_t>(found - narrower.begin()), *value.items));
    }
    const Inversion same = of_value(inner, value);
    if (same.fit == Fit::exact && builds(spec, same.tree, value)) return same;
    const bool between_integers = type != nullptr && type->is(Kind::integer) && inner.is(Kind::integer);
    if (spec.style == Style::conversion && between_integers) return excluded;
    for (const Node& part : children(value).first(std::min<std::size_t>(children(value).size(), 8))) {
      const Inversion guess = of_value(inner, part);
      if (guess.fit == Fit::exact && builds(spec, guess.tree, value)) return guess;
    }
    return is_small(inner) ? enumerated(spec, value) : unknown;
  }

  Inversion of_alternatives(const Spec& spec, const Node& value) {
    Fit fit = Fit::excluded;
    for (std::size_t i = 0; i < spec.parts.size(); ++i) {
      const Inversion item = of_value(*spec.parts[i], value);
      if (item.fit == Fit::exact) return exact(choice_node(i, item.tree));
      fit = std::min(fit, item.fit);
    }
    return {fit};
  }

  Inversion of_bind(const Spec& spec, const Node& value) {
    const Spec& first = underlying(*spec.parts[0]);
    if (!is_small(first)) return unknown;
    Fit fit = Fit::excluded;
    for (std::uint64_t rank = 0; rank <= last_rank(first); ++rank) {
      const Inversion whole =
          bound(spec, scalar_node(scalar_at_rank(first, rank)), value, &Inverter::of_value);
      if (whole.fit == Fit::exact) return whole;
      fit = std::min(fit, whole.fit);
    }
    return {fit};
  }

  std::map<std::tuple<const Spec*, std::uint64_t, std::uint32_t, Form>, Inversion> guessed_;
  std::vector<SpecHandle> seconds_;  // Kept alive, since their addresses are keys of `guessed_`.
};

}  // namespace

Inversion invert(const Spec& generator, const Node& stored) {
  const Override<Filling> strict(building.filling, Filling::simplest);
  const Override<bool> no_retries(building.filled, false);
  try {
    return Inverter().of_stored(generator, stored);
  } catch (...) {
    return unknown;  // A guess upset a function of the user's.
  }
}

}  // namespace coppice::detail
