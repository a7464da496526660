// Finds the inputs that leak file descriptors, with or without a sanitizer.
//
// Counting them costs a system call, so a search counts after every execution only at first, and for a while
// after the count has grown. An input leaks if it adds to the count every time that it is repeated, well
// beyond what a pool would hold.
#pragma once

#include <poll.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace coppice::detail {

class DescriptorWatch {
 public:
  DescriptorWatch();

  void check_next() { runs_until_check_ = 1; }
  bool is_due() { return --runs_until_check_ == 0; }

  // After an execution that is due or that failed. `repeat` runs its input again. Records any incident.
  void check(const std::function<void()>& repeat);

 private:
  std::size_t count_open();
  bool is_exhausted() const { return open_ >= ceiling_; }
  void blame_repeats(const std::function<void()>& repeat);
  void record_exhaustion() const;
  std::string newest_name() const;

  std::vector<pollfd> window_;  // From 0 to well past the highest that is open.
  std::size_t limit_;
  std::size_t ceiling_ = 0;
  std::size_t open_ = 0;
  int newest_ = -1;
  std::uint32_t runs_until_check_ = 1;
  std::uint32_t close_checks_left_;
  bool checked_last_run_ = true;
  std::size_t left_by_passes_ = 0;
  std::size_t left_by_unwinding_ = 0;
};

}  // namespace coppice::detail
