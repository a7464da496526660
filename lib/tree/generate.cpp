#include "tree/generate.hpp"

#include <cstring>
#include <string>

#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr unsigned max_generated_depth = 120;
constexpr std::uint64_t short_run = 7;  // A guess at a word's length.

// The nodes that an element is likely to take. The body fills a step in, so it costs more than it seems to.
std::uint32_t element_cost(const Shape& element) { return is_step(element) ? 4 : element.simplest->weight; }

char32_t random_code_point(Random& random) {
  constexpr char32_t lasts[] = {0x7ff, 0xffff, 0x10ffff};
  const auto code_point =
      static_cast<char32_t>(random.one_in(8) ? random.pick(lasts) : random.up_to(random.pick(lasts)));
  return code_point >= 0xd800 && code_point <= 0xdfff ? 0xfffd : code_point;
}

}  // namespace

TreeMaker::TreeMaker(Random& random, const Habits& habits) : random_(random), habits_(habits) {
  const std::uint64_t chance = random.next();
  if (habits.swarm && (chance & 0x11) != 0) swarm_ = chance;
  if (habits.repeats && (chance & 2) != 0) repeat_chances_ = std::uint64_t{2} << (chance >> 2 & 3);
}

Node TreeMaker::make(const Shape& shape, std::uint32_t size, unsigned depth) {
  if (repeat_chances_ == 0) return make_new(shape, size, depth);
  // What should recur is mostly a key or a name, and not the whole operation that holds it.
  const bool is_frame =
      shape.kind == Kind::enumeration || shape.kind == Kind::record || shape.kind == Kind::choice;
  if (is_frame && !shape.recursive && !random_.one_in(4)) return make_new(shape, size, depth);
  if (random_.one_in(repeat_chances_)) {
    if (const std::optional<Node> earlier = repeat(shape, size)) return *earlier;
  }
  std::optional<Node> node;
  if (shape.kind == Kind::integer && span_of(shape) > 16 && random_.one_in(2 * repeat_chances_))
    node = neighbour(shape);
  if (!node) node = make_new(shape, size, depth);
  recent_[recent_count_++ % recent_.size()] = {shape.key, *node};
  return *node;
}

std::optional<Node> TreeMaker::repeat(const Shape& shape, std::uint32_t size) {
  const std::size_t known = std::min<std::size_t>(recent_count_, recent_.size());
  const std::size_t start = random_.below(known);
  for (std::size_t i = start; i < start + known; ++i) {
    const Recent& recent = recent_[i < known ? i : i - known];
    if (recent.key == shape.key && recent.node.weight <= size + shape.simplest->weight) return recent.node;
  }
  return std::nullopt;
}

// Mostly a little above one of the latest numbers, as times and sequence numbers are.
std::optional<Node> TreeMaker::neighbour(const Shape& shape) {
  for (std::size_t age = 1; age <= std::min<std::size_t>(recent_count_, recent_.size()); ++age) {
    const Recent& recent = recent_[(recent_count_ - age) % recent_.size()];
    if (recent.key != shape.key || random_.one_in(2)) continue;
    const std::uint64_t distance = 1 + random_.skewed(7);
    const std::uint64_t bits = recent.node.bits + (random_.one_in(3) ? -distance : distance);
    if (in_range(shape, bits)) return scalar_node(bits);
  }
  return std::nullopt;
}

Node TreeMaker::make_new(const Shape& shape, std::uint32_t size, unsigned depth) {
  if (depth > max_generated_depth) size = 0;
  if (shape.style >= Style::sentence && !shape.parts.empty()) return make_declared(shape, size, depth + 1);
  switch (shape.kind) {
    case Kind::bytes: return make_bytes(shape, size);
    case Kind::record:
    case Kind::filter: return make_record(shape, size, depth + 1);
    case Kind::sequence: return make_sequence(shape, size, depth + 1);
    case Kind::choice: return make_choice(shape, size, depth + 1);
    case Kind::bind: return list_of({make(*shape.parts[0], size / 2, depth + 1), scalar_node(0), nothing});
    case Kind::draw: return *shape.simplest;
    default: return scalar_node(make_scalar(shape));
  }
}

// Leaves out a third of the alternatives, and makes another third common.
std::uint64_t TreeMaker::swarm_weight(const Shape& shape, std::uint64_t alternative) const {
  constexpr std::uint64_t weights[] = {0, 1, 4};
  return swarm_ == 0 ? 1 : weights[mix(swarm_ ^ shape.key, alternative) % 3];
}

std::uint64_t TreeMaker::make_scalar(const Shape& shape) {
  if (swarm_ == 0) return random_scalar(shape, random_, habits_);
  if (shape.kind == Kind::enumeration) {
    std::uint64_t bits = 0;
    for (int tries = 0; tries < 16; ++tries) {
      bits = random_scalar(shape, random_, habits_);
      if (random_.below(4) < swarm_weight(shape, bits)) break;
    }
    return bits;
  }
  Random fixed(swarm_ ^ shape.key);
  if (shape.kind == Kind::floating || fixed.one_in(2)) return random_scalar(shape, random_, habits_);
  const std::uint64_t width = std::min(span_of(shape), std::uint64_t{1} << fixed.below(7));
  const std::uint64_t start = fixed.one_in(2) ? simplest_scalar(shape) : random_scalar(shape, fixed, habits_);
  return shape.low + std::min(start - shape.low, span_of(shape) - width) + random_.up_to(width);
}

std::uint64_t TreeMaker::pick_length(const Shape& shape, std::uint64_t most_extra) {
  const std::uint64_t most = std::min(most_extra, usual_max_length(shape) - shape.low);
  return shape.low + (habits_.boundaries && random_.one_in(2) ? most : random_.up_to(most));
}

Node TreeMaker::make_bytes(const Shape& shape, std::uint32_t size) {
  const std::size_t count = pick_length(shape, size);
  std::uint8_t* bytes = new_bytes(count);
  Random fixed(swarm_ ^ shape.key);
  const bool favours_letters = habits_.has_letters() && (swarm_ != 0 ? fixed : random_).one_in(2);
  const auto next_byte = [&](Random& random) {
    return favours_letters && !random.one_in(4) ? random_letter(shape, random, habits_)
                                                : random_byte(shape, random);
  };
  std::array<std::uint8_t, 8> few{};
  const std::size_t few_count = swarm_ != 0 && fixed.one_in(2) ? 1 + fixed.below(few.size()) : 0;
  for (std::size_t i = 0; i < few_count; ++i) few[i] = next_byte(fixed);

  const bool wide = shape.style != Style::plain && shape.alphabet.empty() &&
                    random_.one_in(shape.style == Style::utf8 ? 2 : 8);
  for (std::size_t at = 0; at < count;) {
    if (repeat_chances_ != 0 && at > 0 && random_.one_in(repeat_chances_ * 4)) {
      const std::size_t distance = 1 + random_.skewed(at - 1);
      for (std::size_t run = 1 + random_.skewed(count - at - 1); run > 0; --run, ++at)
        bytes[at] = bytes[at - distance];
    } else if (wide && random_.one_in(3)) {
      std::string encoded;
      append_utf8(encoded, random_code_point(random_));
      at += encoded.copy(reinterpret_cast<char*>(bytes + at), count - at);
    } else {
      bytes[at++] = few_count > 0 ? few[random_.below(few_count)] : next_byte(random_);
    }
  }
  if (shape.style == Style::utf8) repair_bytes(shape, {bytes, count});
  return wrap_bytes(bytes, count);
}

Node TreeMaker::make_record(const Shape& shape, std::uint32_t size, unsigned depth) {
  std::uint32_t sharers = 0;
  for (const Shape* part : shape.parts) sharers += part->recursive && shape.recursive ? 1 : 0;
  Node* items = new_items(shape.parts.size());
  std::uint32_t left = size;
  for (std::size_t i = 0; i < shape.parts.size(); ++i) {
    const Shape& part = *shape.parts[i];
    // Only recursion has to divide the size: other parts are few, and each may have it all.
    std::uint32_t share = shape.recursive ? std::min<std::uint32_t>(size, 16) : size;
    if (part.recursive && shape.recursive) {
      share = --sharers == 0 ? left : static_cast<std::uint32_t>(random_.up_to(left));
      left -= share;
    }
    items[i] = make(part, share, depth);
  }
  return list_node(items, shape.parts.size());
}

Node TreeMaker::make_sequence(const Shape& shape, std::uint32_t size, unsigned depth) {
  if (is_step(shape)) return *shape.simplest;
  const Shape& element = *shape.parts[0];
  const std::uint32_t cost = element_cost(element);
  std::uint64_t most_extra = (size + cost - 1) / cost;
  if (element.recursive || (element.elastic && !is_step(element) && random_.one_in(2)))
    most_extra = random_.skewed(most_extra);
  const std::size_t count = pick_length(shape, most_extra);
  const auto left =
      static_cast<std::uint32_t>(size - std::min<std::uint64_t>(size, (count - shape.low) * cost + 1));
  std::uint32_t share = count == 0 ? 0 : static_cast<std::uint32_t>(left / count);
  if (!element.recursive) share = std::max(share, std::min<std::uint32_t>(size, 8));
  Node* items = new_items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = make(element, share, depth);
  return list_node(items, count);
}

Node TreeMaker::make_choice(const Shape& shape, std::uint32_t size, unsigned depth) {
  const std::size_t alternative = pick_alternative(shape, size);
  const Shape& part = *shape.parts[alternative];
  const std::uint32_t spent = shape.recursive ? std::min<std::uint32_t>(size, part.simplest->weight) : 0;
  return choice_node(alternative, make(part, size - spent, depth));
}

// A part of a grammar or of a message. These come from specifications, and nest far deeper and wider than
// generators that are written by hand, so their parts share the size and a limit on all their nodes.
Node TreeMaker::make_declared(const Shape& shape, std::uint32_t size, unsigned depth) {
  if (fuel_ <= 0 || depth > 2 * max_generated_depth) return *shape.simplest;
  if (shape.style == Style::sentence) {
    constexpr std::uint32_t nodes_for_a_byte = 3;  // About that in JSON.
    return list_of({make(*shape.parts[0], size * nodes_for_a_byte, depth)});
  }
  const std::int64_t fuel = fuel_--;
  const Node node = shape.kind == Kind::choice   ? make_choice(shape, size, depth)
                    : shape.kind == Kind::record ? make_concatenation(shape, size, depth)
                                                 : make_repetition(shape, size, depth);
  fuel_ = fuel - node.weight;
  return node;
}

Node TreeMaker::make_concatenation(const Shape& shape, std::uint32_t size, unsigned depth) {
  // A run, such as a name or white space, is mostly short. The parts with more within them share the rest.
  const auto nests = [](const Shape* part) {
    return part->recursive || std::ranges::any_of(part->parts, &Shape::elastic);
  };
  auto sharers = static_cast<std::uint32_t>(std::ranges::count_if(shape.parts, nests));
  std::uint32_t left = size;
  Node* items = new_items(shape.parts.size());
  for (std::size_t i = 0; i < shape.parts.size(); ++i) {
    const Shape& part = *shape.parts[i];
    std::uint64_t share = 0;
    if (nests(&part)) {
      share = sharers == 1 ? left : random_.up_to(2 * left / sharers);
      left -= static_cast<std::uint32_t>(share);
      --sharers;
    } else if (part.elastic) {
      share = random_.skewed(random_.one_in(16) ? size : short_run);
    }
    if (!part.recursive && size > 0) share = std::max(share, random_.skewed(short_run));
    items[i] = make(part, static_cast<std::uint32_t>(share), depth);
  }
  return list_node(items, shape.parts.size());
}

Node TreeMaker::make_repetition(const Shape& shape, std::uint32_t size, unsigned depth) {
  const Shape& element = *shape.parts[0];
  const std::uint32_t cost = element.simplest->weight;
  std::uint64_t most_extra = (size + cost - 1) / cost;
  if (element.elastic && most_extra > 1) most_extra = 1 + random_.skewed(most_extra - 1);
  const std::size_t count = pick_length(shape, most_extra);
  const std::uint64_t left = size - std::min<std::uint64_t>(size, (count - shape.low) * cost);
  Node* items = new_items(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t floor = element.recursive || size == 0 ? 0 : random_.skewed(short_run);
    items[i] = make(element, static_cast<std::uint32_t>(std::max(left / count, floor)), depth);
  }
  return list_node(items, count);
}

std::size_t TreeMaker::pick_alternative(const Shape& shape, std::uint32_t size) {
  const auto weight = [&](std::size_t alternative, bool swarming) -> std::uint64_t {
    const bool recurses = shape.recursive && shape.parts[alternative]->recursive;
    if (recurses && size == 0) return 0;
    return shape.values[alternative] * (recurses && size > 8 ? 4 : 1) *
           (swarming ? swarm_weight(shape, alternative) : 1);
  };
  for (const bool swarming : {true, false}) {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < shape.parts.size(); ++i) total += weight(i, swarming);
    if (total == 0) continue;
    std::uint64_t ticket = random_.below(total);
    for (std::size_t i = 0;; ++i) {
      if (ticket < weight(i, swarming)) return i;
      ticket -= weight(i, swarming);
    }
  }
  return shape.simplest->count;
}

}  // namespace coppice::detail
