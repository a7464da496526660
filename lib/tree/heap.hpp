// Where trees live. Candidates are built in scratch memory, which is a stack; a Tree keeps one by copying
// the part of it that is scratch and sharing the rest.
//
// A worker puts the whole heap in shared memory. Its supervisor can then read the input of a dead worker,
// and publishing an input costs one store. The heap is for one thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "coppice/detail/node.hpp"

namespace coppice::detail {

// Address space only: pages are backed when first touched.
constexpr std::size_t heap_bytes = std::size_t{1} << 30;

// Call before any tree is made. Without it, the heap is private memory.
void place_heap(std::span<std::byte> memory);

std::uint8_t* new_bytes(std::size_t count);
std::size_t kept_bytes();

// Frees, when it ends, the scratch memory that was taken since it began.
class ScratchScope {
 public:
  ScratchScope();
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;
  ~ScratchScope();

 private:
  std::size_t mark_;
};

// Owns a tree. Copies share it.
class Tree {
 public:
  Tree() = default;
  explicit Tree(const Node& root);
  Tree(const Tree& other) : Tree(other.root_) {}
  Tree(Tree&& other) noexcept : root_(std::exchange(other.root_, scalar_node(0))) {}
  Tree& operator=(Tree other) noexcept {
    std::swap(root_, other.root_);
    return *this;
  }
  ~Tree();

  const Node& operator*() const { return root_; }
  const Node* operator->() const { return &root_; }

 private:
  Node root_ = scalar_node(0);
};

}  // namespace coppice::detail
