// Earley's algorithm, on shapes. An item keeps the first way in which it was reached, so it has one
// derivation. A part with no text is stepped over, and its derivation is its simplest tree.
#include "tree/parsing.hpp"

#include <set>
#include <vector>

#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

// About a tenth of a second and 100 MB. Real grammars take 5 to 30 steps for a byte.
constexpr std::size_t max_parse_steps = 3'000'000;
constexpr std::size_t max_derivation_depth = max_tree_depth / 4;

constexpr std::uint32_t no_item = UINT32_MAX;

bool is_terminal(const Shape& shape) { return shape.parts.empty(); }

// Calls `found` with each length above 0 of a start of `text` that the terminal matches.
void match_terminal(const Shape& shape, std::string_view text, const auto& found) {
  const auto allows = [&](std::size_t at) {
    return at < text.size() && shape.first_bytes[static_cast<std::uint8_t>(text[at])];
  };
  if (!allows(0)) return;
  if (shape.kind == Kind::enumeration) {
    found(1);
  } else if (shape.kind == Kind::integer) {
    const std::size_t length = utf8_sequence_length(text);
    if (length > 0 && in_range(shape, first_code_point(text))) found(length);
  } else if (shape.kind == Kind::bytes) {
    for (std::size_t length = 1; length <= shape.high && allows(length - 1); ++length) {
      if (length >= shape.low) found(length);
    }
  } else if (text.starts_with(shape.alphabet)) {
    found(shape.alphabet.size());
  }
}

Node terminal_tree(const Shape& shape, std::string_view text) {
  if (shape.kind == Kind::enumeration) return scalar_node(static_cast<std::uint8_t>(text[0]));
  if (shape.kind == Kind::integer) return scalar_node(first_code_point(text));
  return shape.kind == Kind::bytes ? bytes_node(text) : *shape.simplest;
}

class EarleyParser {
 public:
  explicit EarleyParser(std::string_view text) : text_(text), arrivals_(text.size() + 1, no_item) {}

  Parse run(const Shape& root, std::uint64_t low, std::uint64_t high) {
    calls_.push_back({&root, low, high});
    schedule({});
    Parse parse;
    for (; position_ <= text_.size() && steps_ <= max_parse_steps; ++position_) {
      long_runs_.clear();
      if (arrivals_[position_] != no_item) parse.furthest = position_;
      for (std::uint32_t item = arrivals_[position_]; item != no_item; item = items_[item].next) {
        if (is_new(items_[item])) agenda_.push_back(item);
      }
      // In the order of their making, which favours earlier alternatives and shallow derivations.
      for (std::size_t i = 0; i < agenda_.size() && steps_ <= max_parse_steps; ++i) process(agenda_[i]);
      agenda_.clear();
    }
    if (accepted_ != no_item) parse.tree = tree_of(accepted_, 0);
    parse.gave_up = !parse.tree && (accepted_ != no_item || steps_ > max_parse_steps);
    return parse;
  }

 private:
  // A shape that is sought from one position.
  struct Call {
    const Shape* shape;
    std::uint64_t low;  // For a sequence.
    std::uint64_t high;
    std::uint32_t start = 0;
    std::uint32_t first_waiter = no_item;
    std::uint32_t seen_at = 0;
    std::uint64_t seen_states = 0;  // A bit for each that it has at that position.
  };

  struct Item {
    std::uint32_t call = 0;
    std::uint32_t state = 0;  // How many parts or items it has.
    std::uint32_t end = 0;
    std::uint32_t earlier = no_item;  // The item that it advanced from,
    std::uint32_t part = 0;           // over this part,
    std::uint32_t child = no_item;    // as this item derives it, unless it is a terminal or empty.
    std::uint32_t next = no_item;     // Among the arrivals at `end`.
  };

  struct Waiter {
    std::uint32_t item;
    std::uint32_t part;
    std::uint32_t next;
  };

  static std::uint64_t least_items(const Call& call) {
    return call.shape->parts[0]->may_be_empty ? 0 : call.low;
  }

  bool is_new(const Item& item) {
    if (item.state >= 64) return long_runs_.emplace(item.call, item.state).second;
    Call& call = calls_[item.call];
    if (std::exchange(call.seen_at, item.end) != item.end) call.seen_states = 0;
    const std::uint64_t bit = std::uint64_t{1} << item.state;
    return (std::exchange(call.seen_states, call.seen_states | bit) & bit) == 0;
  }

  void schedule(Item item) {
    ++steps_;
    const auto index = static_cast<std::uint32_t>(items_.size());
    if (item.end > position_) {
      item.next = std::exchange(arrivals_[item.end], index);
    } else if (is_new(item)) {
      agenda_.push_back(index);
    } else {
      return;
    }
    items_.push_back(item);
  }

  void advance(std::uint32_t from, std::uint32_t part, std::uint32_t child, std::size_t end) {
    const Item& item = items_[from];
    const Call& call = calls_[item.call];
    // Beyond the least count, one that cannot reach the greatest is as good as another.
    const bool stays =
        call.shape->kind == Kind::sequence && call.high >= text_.size() && item.state >= least_items(call);
    schedule({item.call, item.state + (stays ? 0 : 1), static_cast<std::uint32_t>(end), from, part, child});
  }

  void process(std::uint32_t index) {
    const Item item = items_[index];
    const Call call = calls_[item.call];
    const Shape& shape = *call.shape;
    if (shape.kind == Kind::sequence) {
      if (item.state >= least_items(call)) complete(index);
      if (item.state < call.high) seek(index, 0);
    } else if (item.state == (shape.kind == Kind::choice ? 1 : shape.parts.size())) {
      complete(index);
    } else if (shape.kind == Kind::choice) {
      for (std::uint32_t part = 0; part < shape.parts.size(); ++part) seek(index, part);
    } else {
      seek(index, item.state);
      if (shape.parts[item.state]->may_be_empty) advance(index, item.state, no_item, position_);
    }
  }

  void seek(std::uint32_t item, std::uint32_t part) {
    const Shape& shape = *calls_[items_[item].call].shape->parts[part];
    if (position_ == text_.size() || !shape.first_bytes[static_cast<std::uint8_t>(text_[position_])]) return;
    if (is_terminal(shape)) {
      return match_terminal(shape, text_.substr(position_),
                            [&](std::size_t length) { advance(item, part, no_item, position_ + length); });
    }
    if (shape.place >= latest_calls_.size()) latest_calls_.resize(shape.place + 1);
    std::uint32_t& call = latest_calls_[shape.place];
    if (call == 0 || calls_[call].start != position_) {
      call = static_cast<std::uint32_t>(calls_.size());
      calls_.push_back({&shape, shape.low, shape.high, position_});
      schedule({call, 0, position_});
    }
    ++steps_;
    const auto waiter = static_cast<std::uint32_t>(waiters_.size());
    waiters_.push_back({item, part, std::exchange(calls_[call].first_waiter, waiter)});
  }

  void complete(std::uint32_t index) {
    const std::uint32_t call = items_[index].call;
    if (calls_[call].start == position_) return;
    if (call == 0 && position_ == text_.size() && accepted_ == no_item) accepted_ = index;
    for (std::uint32_t waiter = calls_[call].first_waiter; waiter != no_item; waiter = waiters_[waiter].next)
      advance(waiters_[waiter].item, waiters_[waiter].part, index, position_);
  }

  std::optional<Node> tree_of(std::uint32_t last, std::size_t depth) const {
    if (depth > max_derivation_depth) return std::nullopt;
    const Call& call = calls_[items_[last].call];
    std::vector<Node> nodes;
    for (const Item* item = &items_[last]; item->earlier != no_item; item = &items_[item->earlier]) {
      const Shape& part = *call.shape->parts[item->part];
      const std::size_t start = items_[item->earlier].end;
      const std::optional<Node> node = item->child != no_item ? tree_of(item->child, depth + 1)
                                       : start == item->end
                                           ? *part.simplest
                                           : terminal_tree(part, text_.substr(start, item->end - start));
      if (!node) return std::nullopt;
      nodes.push_back(*node);
    }
    if (call.shape->kind == Kind::choice) return choice_node(items_[last].part, nodes[0]);
    std::ranges::reverse(nodes);
    if (nodes.size() < call.low) nodes.resize(call.low, *call.shape->parts[0]->simplest);
    return list_of(nodes);
  }

  std::string_view text_;
  std::uint32_t position_ = 0;
  std::size_t steps_ = 0;
  std::uint32_t accepted_ = no_item;
  std::vector<Call> calls_;  // The first is the root's, which nothing waits for.
  std::vector<Item> items_;
  std::vector<Waiter> waiters_;
  std::vector<std::uint32_t> arrivals_;      // By position.
  std::vector<std::uint32_t> latest_calls_;  // By the shape's place.
  std::vector<std::uint32_t> agenda_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> long_runs_;  // The states that have no bit.
};

}  // namespace

Parse parse(const Shape& shape, std::string_view text) {
  if (text.empty()) return shape.may_be_empty ? Parse{*shape.simplest} : Parse{};
  if (!is_terminal(shape)) return parse_run(shape, text, shape.low, shape.high);
  Parse parse;
  match_terminal(shape, text, [&](std::size_t length) { parse.furthest = length; });
  if (parse.furthest == text.size()) parse.tree = terminal_tree(shape, text);
  return parse;
}

Parse parse_run(const Shape& sequence, std::string_view text, std::uint64_t low, std::uint64_t high) {
  if (text.empty()) return low == 0 ? Parse{list_of({})} : Parse{};
  if (!sequence.first_bytes[static_cast<std::uint8_t>(text[0])]) return {};
  if (text.size() > max_parse_steps) return {std::nullopt, true};
  return EarleyParser(text).run(sequence, low, high);
}

}  // namespace coppice::detail
