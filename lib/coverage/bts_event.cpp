// The layout follows Linux's arch/x86/events/intel/bts.c and kernel/events/ring_buffer.c.
#include "coverage/bts_event.hpp"

#include <linux/perf_event.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"
#include "coverage/bts_errors.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t bts_page_bytes = 4096;
constexpr std::size_t bts_control_bytes = (1 + 4) * bts_page_bytes;  // Room for 512 notes.
constexpr std::size_t min_bts_ring_bytes = 16 * bts_page_bytes;

}  // namespace

BtsEvent::BtsEvent(BtsKernel& kernel, std::size_t ring_bytes) : kernel_(kernel), owner_(getpid()) {
  const auto type = kernel_.read_file("/sys/bus/event_source/devices/intel_bts/type");
  if (!type) throw Error(explain_missing_bts(kernel_));

  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = static_cast<std::uint32_t>(std::strtoul(type->c_str(), nullptr, 10));
  attributes.disabled = 1;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  descriptor_ = kernel_.open_event(attributes);
  if (descriptor_ < 0) throw Error(explain_bts_open_error(kernel_, errno));

  map_rings(ring_bytes);
  if (aux_ == nullptr) {
    const int error = errno;
    release();
    throw Error(explain_bts_map_error(error));
  }
}

void BtsEvent::map_rings(std::size_t ring_bytes) {
  control_ = static_cast<perf_event_mmap_page*>(kernel_.map(descriptor_, 0, bts_control_bytes));
  if (control_ == nullptr) return;
  // A writable AUX ring is never overwritten, and the kernel reports when it fills.
  for (aux_bytes_ = ring_bytes;; aux_bytes_ /= 2) {
    control_->aux_offset = bts_control_bytes;
    control_->aux_size = aux_bytes_;
    aux_ = kernel_.map(descriptor_, bts_control_bytes, aux_bytes_);
    if (aux_ != nullptr || (errno != EPERM && errno != ENOMEM) || aux_bytes_ <= min_bts_ring_bytes) return;
  }
}

BtsEvent::~BtsEvent() { release(); }

void BtsEvent::release() {
  if (!is_inherited()) {  // In a child, something else may live at these addresses by now.
    if (aux_ != nullptr) kernel_.unmap(aux_, aux_bytes_);
    if (control_ != nullptr) kernel_.unmap(control_, bts_control_bytes);
  }
  kernel_.close_event(descriptor_);
}

bool BtsEvent::is_inherited() const { return getpid() != owner_; }

void BtsEvent::enable() {
  if (kernel_.enable(descriptor_) != 0) throw Error(explain_bts_call_error("ioctl", errno));
}

void BtsEvent::disable() {
  if (kernel_.disable(descriptor_) != 0) throw Error(explain_bts_call_error("ioctl", errno));
  control_->data_tail = control_->data_head;  // The notes only tell of a full ring, which enable() re-arms.
}

std::span<const BtsRecord> BtsEvent::take_records() {
  const std::uint64_t head = __atomic_load_n(&control_->aux_head, __ATOMIC_ACQUIRE);
  std::uint64_t tail = control_->aux_tail;
  std::span<const BtsRecord> records;
  while (records.empty() && tail < head) {
    // Every lap starts a record at the ring's first byte, and so ends in a few bytes that hold none.
    const std::size_t offset = tail % aux_bytes_;
    const auto bytes = static_cast<std::size_t>(std::min<std::uint64_t>(head - tail, aux_bytes_ - offset));
    records = {static_cast<const BtsRecord*>(aux_) + offset / sizeof(BtsRecord), bytes / sizeof(BtsRecord)};
    tail += bytes;
  }
  __atomic_store_n(&control_->aux_tail, tail, __ATOMIC_RELEASE);
  return records;
}

}  // namespace coppice::detail
