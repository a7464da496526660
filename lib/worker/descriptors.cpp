#include "worker/descriptors.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/text.hpp"
#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t window_margin = 64;
constexpr std::size_t largest_pool = 128;
constexpr std::size_t largest_cache = 4096;  // Of files that differ from one input to the next.
constexpr std::size_t spare_descriptors = 4;
constexpr std::size_t least_repeats = 4;

constexpr std::uint32_t first_close_checks = 256;
constexpr std::uint32_t close_checks_after_growth = 4096;
constexpr std::uint32_t runs_between_checks = 256;

std::size_t descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

bool is_open(const pollfd& file) { return (file.revents & POLLNVAL) == 0; }

}  // namespace

DescriptorWatch::DescriptorWatch() : limit_(descriptor_limit()), close_checks_left_(first_close_checks) {
  open_ = count_open();
  ceiling_ = std::min(limit_ - spare_descriptors, open_ + largest_cache);
}

// The kernel hands out the lowest free number, so what is leaked lies in the window or pushes it on.
std::size_t DescriptorWatch::count_open() {
  const std::vector<pollfd> before = window_;
  std::size_t count = 0;
  for (std::size_t wanted = std::max(window_margin, window_.size());;) {
    while (window_.size() < std::min(wanted, limit_))
      window_.push_back({static_cast<int>(window_.size()), 0, 0});
    if (TEMP_FAILURE_RETRY(poll(window_.data(), window_.size(), 0)) < 0)
      return open_;  // The limit was lowered.
    count = static_cast<std::size_t>(std::ranges::count_if(window_, is_open));
    wanted = count + window_margin;
    if (window_.size() >= std::min(wanted, limit_)) break;
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (is_open(window_[i]) && !is_open(before[i])) newest_ = window_[i].fd;
  }
  return count;
}

void DescriptorWatch::check(const std::function<void()>& repeat) {
  const std::size_t before = std::exchange(open_, count_open());
  if (open_ > before) {
    // A check or an assumption leaves the body by an exception that it was not written for.
    const bool passed = status->incident.kind == Incident::Kind::none;
    if (checked_last_run_) (passed ? left_by_passes_ : left_by_unwinding_) += open_ - before;
    close_checks_left_ = close_checks_after_growth;
    if (is_exhausted()) {
      record_exhaustion();
    } else if (passed) {
      blame_repeats(repeat);
    }
  }
  checked_last_run_ = close_checks_left_ > 0;
  runs_until_check_ = checked_last_run_ ? 1 : runs_between_checks;
  close_checks_left_ -= checked_last_run_ ? 1 : 0;
}

void DescriptorWatch::blame_repeats(const std::function<void()>& repeat) {
  const std::size_t first = open_;
  std::size_t repeats = 0;
  while (!is_exhausted() && (repeats < least_repeats || open_ - first < largest_pool)) {
    repeat();
    ++repeats;
    const std::size_t before = std::exchange(open_, count_open());
    if (is_exhausted()) forget_incident();  // It may have failed for want of one.
    if (open_ <= before || status->incident.kind != Incident::Kind::none) return;
  }
  record_incident(Incident::Kind::descriptors,
                  concat("every run of this input leaves ",
                         plural(std::max<std::size_t>(1, (open_ - first) / repeats), "file descriptor"),
                         " open", newest_name()));
}

void DescriptorWatch::record_exhaustion() const {
  forget_incident();
  if (left_by_unwinding_ > left_by_passes_) {
    record_incident(Incident::Kind::worn_out);
  } else {
    record_incident(Incident::Kind::descriptors,
                    concat("runs have left ", plural(open_, "file descriptor"), " open", newest_name()));
  }
}

std::string DescriptorWatch::newest_name() const {
  std::error_code unknown;
  const std::string name = std::filesystem::read_symlink(concat("/proc/self/fd/", newest_), unknown);
  return name.empty() ? "" : ", such as " + name;
}

}  // namespace coppice::detail
