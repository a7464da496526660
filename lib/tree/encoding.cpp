// A node is a header byte and a number in base 128: a scalar's value, a length or an alternative. Its bytes
// or children follow. In a tagged node, each child comes after the tag of its name.
#include "tree/encoding.hpp"

#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint8_t tagged_flag = 0x10;

void put_number(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

// Dependent items are encoded without a shape, since the reader may not know it yet.
const Shape* fixed_part(const Shape* shape, std::size_t index) {
  if (shape == nullptr) return nullptr;
  if (shape->kind == Kind::sequence) index = 0;
  return index < shape->parts.size() ? shape->parts[index] : nullptr;
}

void encode_node(std::string& out, const Node& node, const Shape* shape) {
  if (node.form == Form::held) shape = nullptr;
  const bool tagged = shape != nullptr && !shape->tags.empty();
  out += static_cast<char>(static_cast<std::uint8_t>(node.form) | (tagged ? tagged_flag : 0));
  put_number(out, node.form == Form::scalar ? node.bits : node.count);
  if (node.form == Form::bytes) out += bytes_of(node);
  for (std::size_t i = 0; i < children(node).size(); ++i) {
    const std::size_t part = node.form == Form::choice ? node.count : i;
    if (tagged) put_number(out, shape->tags[part]);
    encode_node(out, node.items[i], fixed_part(shape, part));
  }
}

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  Node node(const Shape* shape, std::size_t depth) {
    if (rest_.empty() || depth > max_tree_depth) return give_up();
    const std::uint8_t header = byte();
    const bool tagged = (header & tagged_flag) != 0;
    const std::uint64_t count = number();
    switch (static_cast<Form>(header & ~tagged_flag)) {
      case Form::scalar: return scalar_node(count);
      case Form::bytes: return count <= rest_.size() ? bytes(count) : give_up();
      case Form::list: return count <= rest_.size() / 2 ? list(count, tagged, shape, depth) : give_up();
      case Form::choice: {
        const std::size_t part = tagged ? part_for(number(), count, shape) : count;
        return choice_node(std::min<std::size_t>(part, UINT32_MAX), node(fixed_part(shape, part), depth + 1));
      }
      case Form::held: return held_node(static_cast<std::uint32_t>(count), node(nullptr, depth + 1));
      default: return nothing;
    }
  }

 private:
  Node give_up() {
    rest_ = {};
    return nothing;
  }

  std::uint8_t byte() {
    const auto value = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const std::uint8_t digit = byte();
      value |= std::uint64_t{digit & 0x7fU} << shift;
      if (digit < 0x80) break;
    }
    return value;
  }

  Node bytes(std::size_t count) {
    const Node node = bytes_node(rest_.substr(0, count));
    rest_.remove_prefix(count);
    return node;
  }

  // Where the part with this tag is now. One that is gone gets a place beyond the last.
  static std::size_t part_for(std::uint64_t tag, std::size_t old_place, const Shape* shape) {
    if (shape == nullptr || shape->tags.empty()) return old_place;
    if (old_place < shape->tags.size() && shape->tags[old_place] == tag) return old_place;
    return static_cast<std::size_t>(std::ranges::find(shape->tags, tag) - shape->tags.begin());
  }

  Node list(std::size_t count, bool tagged, const Shape* shape, std::size_t depth) {
    const std::size_t places =
        tagged && shape != nullptr && !shape->tags.empty() ? shape->tags.size() : count;
    if ((items_ += places) > item_limit_) return give_up();
    Node* items = new_items(places);
    std::fill_n(items, places, nothing);
    for (std::size_t i = 0; i < count && !rest_.empty(); ++i) {
      const std::size_t place = tagged ? part_for(number(), i, shape) : i;
      const Node item = node(fixed_part(shape, place), depth + 1);
      if (place < places) items[place] = item;
    }
    return list_node(items, places);
  }

  std::string_view rest_;
  std::size_t items_ = 0;
  std::size_t item_limit_ = 1024 + rest_.size() * 8;  // Damaged counts must not exhaust memory.
};

}  // namespace

std::string encode_tree(const Node& node, const Shape& shape) {
  std::string out;
  encode_node(out, node, &shape);
  return out;
}

Node decode_tree(std::string_view bytes, const Shape& shape) {
  return conform(Decoder(bytes).node(&shape, 0), shape);
}

}  // namespace coppice::detail
