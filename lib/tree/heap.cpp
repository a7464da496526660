#include "tree/heap.hpp"

#include <sys/mman.h>

#include <array>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t scratch_bytes = heap_bytes / 2;

// Precedes each kept array. While the block is free, its first bytes link it to the next.
struct Block {
  std::uint32_t references;
  std::uint32_t size_class;
};

struct Heap {
  std::byte* memory = nullptr;
  std::size_t scratch_used = 0;
  std::size_t scratch_limit = 0;  // Zero until there is memory.
  std::size_t kept_end = scratch_bytes;
  std::size_t kept_live = 0;
  std::array<void*, 128> free_blocks{};
};

Heap heap;

[[noreturn]] void throw_heap_full() {
  throw Error(
      "an input is too large for Coppice's 512M of value trees; give its generators a maximum length");
}

void ensure_memory() {
  if (heap.memory != nullptr) return;
  void* memory =
      mmap(nullptr, heap_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw Error("cannot reserve 1G of address space; raise `ulimit -v`");
  place_heap({static_cast<std::byte*>(memory), heap_bytes});
}

void* take_scratch(std::size_t size) {
  size = (size + 7) & ~std::size_t{7};
  if (heap.scratch_used + size >= heap.scratch_limit) [[unlikely]] {
    ensure_memory();
    if (heap.scratch_used + size >= heap.scratch_limit) throw_heap_full();
  }
  return heap.memory + std::exchange(heap.scratch_used, heap.scratch_used + size);
}

// Four classes to each power of two, so a block wastes under a quarter.
std::size_t class_bytes(std::uint32_t size_class) {
  return std::size_t{4 + size_class % 4} << (size_class / 4 + 3);
}

std::uint32_t class_for(std::size_t size) {
  if (size <= class_bytes(0)) return 0;
  const auto shift = static_cast<std::uint32_t>(std::bit_width(size - 1)) - 3;
  return (shift - 3) * 4 + static_cast<std::uint32_t>((size - 1) >> shift) - 3;
}

void* take_kept(std::size_t size) {
  ensure_memory();
  const std::uint32_t size_class = class_for(size + sizeof(Block));
  void* data = heap.free_blocks[size_class];
  if (data != nullptr) {
    std::memcpy(&heap.free_blocks[size_class], data, sizeof(void*));
  } else {
    if (heap.kept_end + class_bytes(size_class) > heap_bytes) throw_heap_full();
    data = heap.memory + heap.kept_end + sizeof(Block);
    heap.kept_end += class_bytes(size_class);
  }
  static_cast<Block*>(data)[-1] = {1, size_class};
  heap.kept_live += class_bytes(size_class);
  return data;
}

Block& block_of(const Node& node) { return reinterpret_cast<Block*>(const_cast<Node*>(node.items))[-1]; }

bool has_storage(const Node& node) {
  return node.form == Form::bytes ? node.count > 0 : !children(node).empty();
}

bool is_kept(const Node& node) {
  const auto offset = node.bits - reinterpret_cast<std::uintptr_t>(heap.memory);
  return offset >= scratch_bytes && offset < heap_bytes;
}

Node keep(Node node) {
  if (!has_storage(node)) {
    if (node.form != Form::scalar) node.items = &nothing;
  } else if (is_kept(node)) {
    ++block_of(node).references;
  } else if (node.form == Form::bytes) {
    node.bytes = static_cast<std::uint8_t*>(std::memcpy(take_kept(node.count), node.bytes, node.count));
  } else {
    const std::span<const Node> from = children(node);
    auto* to = static_cast<Node*>(take_kept(from.size_bytes()));
    for (std::size_t i = 0; i < from.size(); ++i) to[i] = keep(from[i]);
    node.items = to;
    node.weight = weight_of({to, from.size()});  // Building may have changed the children.
  }
  return node;
}

void release(const Node& node) {
  if (!has_storage(node) || --block_of(node).references > 0) return;
  for (const Node& child : children(node)) release(child);
  const std::uint32_t size_class = block_of(node).size_class;
  void* data = const_cast<Node*>(node.items);
  std::memcpy(data, &heap.free_blocks[size_class], sizeof(void*));
  heap.free_blocks[size_class] = data;
  heap.kept_live -= class_bytes(size_class);
}

}  // namespace

void place_heap(std::span<std::byte> memory) {
  heap.memory = memory.data();
  heap.scratch_limit = scratch_bytes;
}

Node* new_items(std::size_t count) { return static_cast<Node*>(take_scratch(count * sizeof(Node))); }
std::uint8_t* new_bytes(std::size_t count) { return static_cast<std::uint8_t*>(take_scratch(count)); }
std::size_t kept_bytes() { return heap.kept_live; }

ScratchScope::ScratchScope() : mark_(heap.scratch_used) {}
ScratchScope::~ScratchScope() { heap.scratch_used = mark_; }

Tree::Tree(const Node& root) : root_(keep(root)) {}
Tree::~Tree() { release(root_); }

}  // namespace coppice::detail
