#include "session/shared_memory.hpp"

#include <sys/shm.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tree/nodes.hpp"

namespace coppice::detail {

// System V memory is no file, so neither a full /dev/shm nor `ulimit -f` can refuse it. It is marked for
// removal at once, and Linux lets the worker attach it all the same.
SharedMemory::SharedMemory()
    : id_(shmget(IPC_PRIVATE, shared_bytes, IPC_CREAT | SHM_NORESERVE | 0600)),
      memory_(static_cast<std::byte*>(shmat(id_, nullptr, 0))) {
  const int error = errno;
  shmctl(id_, IPC_RMID, nullptr);
  if (reinterpret_cast<std::intptr_t>(memory_) == -1) {
    throw Error(concat("cannot share 1G of address space with a worker: ", std::strerror(error),
                       "; raise kernel.shmmax or `ulimit -v`"));
  }
}

SharedMemory::~SharedMemory() { shmdt(memory_); }

Node SharedMemory::copy_tree(const Node& published) const {
  std::size_t bytes_left = heap_bytes / 8;
  return copy(published, 0, bytes_left);
}

Node SharedMemory::copy(Node node, std::size_t depth, std::size_t& bytes_left) const {
  if (node.form == Form::scalar) return scalar_node(node.bits);
  if ((node.form > Form::choice && node.form != Form::held) || depth > max_tree_depth) return nothing;
  const std::size_t count = node.form >= Form::choice ? 1 : node.count;
  const std::size_t size = node.form == Form::bytes ? count : count * sizeof(Node);
  const std::uint64_t offset = size == 0 ? 0 : node.bits - status().heap_address;
  if (offset > heap_bytes || size > heap_bytes - offset || size > bytes_left) return nothing;
  bytes_left -= size;
  const std::byte* data = memory_ + heap_offset + offset;
  if (node.form == Form::bytes) return bytes_node(data, count);
  Node* items = new_items(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&items[i], data + i * sizeof(Node), sizeof(Node));
    items[i] = copy(items[i], depth + 1, bytes_left);
  }
  if (node.form == Form::held) return held_node(node.count, *items);
  return node.form == Form::choice ? choice_node(node.count, *items) : list_node(items, count);
}

}  // namespace coppice::detail
