// An ordered map on an AVL tree.
//
// Domain: 0..128 operations; keys and values are any 8-bit value. Longer
// sequences hold vacuously.
// Property: the tree is balanced after every erase, and ends with the same
// entries in the same order as a std::map.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

namespace subjects::avl_map {

struct Insert {
  std::uint8_t key;
  std::uint8_t value;
};
struct Erase {
  std::uint8_t key;
};
using Op = std::variant<Insert, Erase>;

struct Input {
  std::vector<Op> ops;
};

using Entry = std::pair<const std::uint8_t, std::uint8_t>;

class AvlMap {
 public:
  explicit AvlMap(bool planted) : rotation_budget_(planted ? 4 : 64) {}

  void insert(std::uint8_t key, std::uint8_t value) {
    rotations_ = 0;
    insert(root_, key, value);
  }
  bool erase(std::uint8_t key) {
    rotations_ = 0;
    return erase(root_, key);
  }
  bool balanced() const { return balanced(root_); }
  std::vector<Entry> entries() const {
    std::vector<Entry> out;
    collect(root_, out);
    return out;
  }

 private:
  struct Node;
  using Link = std::unique_ptr<Node>;
  struct Node {
    std::uint8_t key, value;
    int height;
    Link child[2];
  };

  static int height(const Link& n) { return n ? n->height : 0; }
  static int tilt(const Link& n) { return height(n->child[1]) - height(n->child[0]); }
  static void refresh(Link& n) { n->height = 1 + std::max(height(n->child[0]), height(n->child[1])); }

  void raise(Link& n, bool side) {
    ++rotations_;
    Link pivot = std::move(n->child[side]);
    n->child[side] = std::move(pivot->child[!side]);
    refresh(n);
    pivot->child[!side] = std::move(n);
    n = std::move(pivot);
    refresh(n);
  }
  void rebalance(Link& n) {
    refresh(n);
    if (std::abs(tilt(n)) < 2 || rotations_ >= rotation_budget_) return;
    const bool heavy = tilt(n) > 0;
    if (tilt(n->child[heavy]) == (heavy ? -1 : 1)) raise(n->child[heavy], !heavy);
    raise(n, heavy);
  }
  void insert(Link& n, std::uint8_t key, std::uint8_t value) {
    if (!n)
      n.reset(new Node{key, value, 1, {}});
    else if (key == n->key)
      n->value = value;
    else
      insert(n->child[key > n->key], key, value);
    rebalance(n);
  }
  bool erase(Link& n, std::uint8_t key) {
    if (!n) return false;
    if (key != n->key) {
      if (!erase(n->child[key > n->key], key)) return false;
    } else if (n->child[0] && n->child[1]) {
      const Node* next = n->child[1].get();
      while (next->child[0]) next = next->child[0].get();
      n->key = next->key;
      n->value = next->value;
      erase(n->child[1], n->key);
    } else {
      Link only = std::move(n->child[n->child[0] ? 0 : 1]);
      n = std::move(only);
      return true;
    }
    rebalance(n);
    return true;
  }
  static bool balanced(const Link& n) {
    return !n || (std::abs(tilt(n)) < 2 && balanced(n->child[0]) && balanced(n->child[1]));
  }
  static void collect(const Link& n, std::vector<Entry>& out) {
    if (!n) return;
    collect(n->child[0], out);
    out.emplace_back(n->key, n->value);
    collect(n->child[1], out);
  }

  Link root_;
  int rotations_ = 0;
  int rotation_budget_;
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.ops.size() > 128) return true;
  AvlMap tree(planted);
  std::map<std::uint8_t, std::uint8_t> model;
  for (const Op& op : input.ops) {
    if (const auto* insert = std::get_if<Insert>(&op)) {
      tree.insert(insert->key, insert->value);
      model[insert->key] = insert->value;
    } else if (const auto* erase = std::get_if<Erase>(&op)) {
      const bool erased = tree.erase(erase->key);
      if (erased != (model.erase(erase->key) == 1)) return false;
      if (erased && !tree.balanced()) return false;
    }
  }
  return std::ranges::equal(tree.entries(), model);
}

}  // namespace subjects::avl_map
