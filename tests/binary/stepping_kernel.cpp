// Each step raises SIGTRAP, whose handler sees where the last instruction led.
#include "tests/binary/stepping_kernel.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace coppice::test {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t record_bytes = 24;
constexpr std::size_t safety_margin = 4080;  // The driver leaves a chunk when no more than this is left.
constexpr std::uint64_t kernel_address = 0xffffffff81000000;
constexpr int steps_between_interrupts = 97;
constexpr greg_t trap_flag = 0x100;

SteppingKernel* stepping = nullptr;

int fail(int error) {
  errno = error;
  return -1;
}

std::size_t round_up_to_record(std::size_t offset) {
  return (offset + record_bytes - 1) / record_bytes * record_bytes;
}

// A disassembler cannot run in a signal handler, and only these few opcodes matter.
bool took_branch(std::uint64_t from, std::uint64_t to) {
  const auto* code = reinterpret_cast<const std::uint8_t*>(from);
  while (*code == 0x66 || *code == 0x2e || *code == 0x3e || *code == 0xf2 || *code == 0xf3 ||
         *code >> 4 == 4) {
    ++code;
  }
  const auto opcode = reinterpret_cast<std::uint64_t>(code);
  if (*code >> 4 == 7 || (*code >= 0xe0 && *code <= 0xe3)) return to != opcode + 2;
  if (*code == 0x0f) return code[1] >> 4 == 8 && to != opcode + 6;
  if (*code == 0xff) return (code[1] >> 3 & 7) >= 2 && (code[1] >> 3 & 7) <= 5;
  return *code == 0xe8 || *code == 0xe9 || *code == 0xeb || *code == 0xc2 || *code == 0xc3;
}

}  // namespace

std::optional<std::string> SteppingKernel::read_file(const std::string& path) {
  return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
}

int SteppingKernel::open_event(const perf_event_attr& attributes) {
  if (open_error != 0) return fail(open_error);
  if (attributes.type != 9) return fail(ENOENT);
  if (attributes.size != sizeof attributes || attributes.inherit || !attributes.disabled) return fail(EINVAL);
  if (open_events != 0) return fail(EBUSY);
  owner_ = getpid();
  head_ = 0;
  stepping = this;
  struct sigaction action {};
  action.sa_sigaction = on_step;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, &old_action_);
  ++open_events;
  return ++opened_events;
}

void SteppingKernel::close_event(int /*event*/) {
  sigaction(SIGTRAP, &old_action_, nullptr);
  --open_events;
}

void* SteppingKernel::map(int /*event*/, std::size_t offset, std::size_t size) {
  const bool is_aux = offset != 0;
  const bool fits = is_aux ? std::has_single_bit(size) && offset == control_->aux_offset &&
                                 size == control_->aux_size && offset >= page_bytes + control_->data_size
                           : std::has_single_bit(size - page_bytes);
  errno = map_error != 0 ? map_error : !fits ? EINVAL : size > lockable_bytes ? EPERM : 0;
  if (errno != 0) return nullptr;

  void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(mapping, size, MADV_DONTFORK);
  ++mappings;
  if (is_aux) {
    aux_ = static_cast<std::uint8_t*>(mapping);
    aux_bytes_ = size;
  } else {
    control_ = static_cast<perf_event_mmap_page*>(mapping);
    control_->data_offset = page_bytes;
    control_->data_size = size - page_bytes;
  }
  return mapping;
}

// The real kernel would let a child stop its parent's trace, or unmap what it has since put at that address.
void SteppingKernel::require_own_event() const {
  if (getpid() != owner_) std::abort();
}

void SteppingKernel::unmap(void* mapping, std::size_t size) {
  require_own_event();
  munmap(mapping, size);
  --mappings;
}

int SteppingKernel::enable(int /*event*/) {
  require_own_event();
  if (enable_error != 0) return fail(enable_error);
  if (is_held_elsewhere) return 0;
  last_step_ = 0;
  is_recording_ = true;
  raise(SIGTRAP);  // The handler sets the trap flag.
  return 0;
}

int SteppingKernel::disable(int /*event*/) {
  is_recording_ = false;
  require_own_event();
  publish(0);
  return 0;
}

void SteppingKernel::on_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto here = static_cast<std::uint64_t>(registers[REG_RIP]);
  SteppingKernel& kernel = *stepping;
  if (kernel.last_step_ != 0 && took_branch(kernel.last_step_, here))
    kernel.write_branch(kernel.last_step_, here);
  if (++kernel.steps_ % steps_between_interrupts == 0) {
    kernel.write_branch(here, kernel_address);
    kernel.write_branch(kernel_address, here);
  }
  kernel.last_step_ = here;
  registers[REG_EFL] =
      kernel.is_recording_ ? registers[REG_EFL] | trap_flag : registers[REG_EFL] & ~trap_flag;
}

void SteppingKernel::write_branch(std::uint64_t from, std::uint64_t to) {
  if (!is_recording_) return;
  if (chunk_bytes - head_ % chunk_bytes <= safety_margin) skip_to_next_chunk();
  if (head_ + record_bytes - control_->aux_tail > aux_bytes_ ||
      chunk_bytes - head_ % chunk_bytes < record_bytes) {
    is_recording_ = false;
    return publish(PERF_AUX_FLAG_TRUNCATED);
  }
  const std::uint64_t record[] = {from, to, 0};
  std::memcpy(aux_ + head_ % aux_bytes_, record, sizeof record);
  head_ += record_bytes;
  last_target_ = to;
}

void SteppingKernel::skip_to_next_chunk() {
  const std::size_t offset = head_ % aux_bytes_;
  const std::size_t chunk_start = offset - offset % chunk_bytes;
  const std::size_t chunk_end = chunk_start + chunk_bytes;
  const std::size_t skip = std::min(round_up_to_record(chunk_end), aux_bytes_) - offset;
  if (head_ + skip + record_bytes - control_->aux_tail > aux_bytes_) return;
  publish(0);

  // The driver's memset falls short by as much as the chunk's first record is displaced.
  const std::size_t records_end = chunk_end - chunk_end % record_bytes;
  const std::size_t displacement = round_up_to_record(chunk_start) - chunk_start;
  if (offset < records_end) {
    std::memcpy(aux_ + records_end - 16, &last_target_, sizeof last_target_);  // As if from an earlier lap.
    std::memset(aux_ + offset, 0, records_end - displacement - offset);
  }
  head_ += skip;
  control_->aux_head = head_;
  ++paddings;
}

void SteppingKernel::publish(std::uint64_t flags) {
  const struct {
    perf_event_header header;
    std::uint64_t offset, size, flags;
  } note = {{PERF_RECORD_AUX, 0, 32}, control_->aux_head, head_ - control_->aux_head, flags};
  control_->aux_head = head_;
  if (note.size == 0 && flags == 0) return;
  if (control_->data_head + sizeof note - control_->data_tail > control_->data_size) return;
  auto* data = reinterpret_cast<std::uint8_t*>(control_) + control_->data_offset;
  std::memcpy(data + control_->data_head % control_->data_size, &note, sizeof note);
  control_->data_head += sizeof note;
}

}  // namespace coppice::test
