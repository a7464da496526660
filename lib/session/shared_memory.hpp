// The supervisor's view of the memory that it shares with one worker.
#pragma once

#include <cstddef>

#include "protocol/status.hpp"

namespace coppice::detail {

class SharedMemory {
 public:
  SharedMemory();  // Throws Error.
  SharedMemory(const SharedMemory&) = delete;
  ~SharedMemory();

  int id() const { return id_; }
  Status& status() const { return *reinterpret_cast<Status*>(memory_); }

  // A scratch copy of a published tree. Whatever points outside the heap comes out absent.
  Node copy_tree(const Node& published) const;

 private:
  Node copy(Node node, std::size_t depth, std::size_t& bytes_left) const;

  int id_;
  std::byte* memory_;
};

}  // namespace coppice::detail
