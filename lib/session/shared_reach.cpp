#include "session/shared_reach.hpp"

#include <sys/shm.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "coverage/hits.hpp"
#include "coverage/reach_table.hpp"

namespace coppice::detail {
namespace {

std::string path_of_entry(const ReachTable::Module& entry) {
  return {entry.path, strnlen(entry.path, sizeof entry.path)};
}

}  // namespace

bool holds_any(const std::vector<std::uint64_t>& ascending, AddressRange range) {
  const auto first = std::ranges::lower_bound(ascending, range.begin);
  return first != ascending.end() && *first < range.end;
}

// The lower half of the breakpoints' slots is for the libraries that are linked.
SharedReach::SharedReach(ReachOptions options)
    : options_(std::move(options)),
      id_(shmget(IPC_PRIVATE, sizeof(ReachTable), IPC_CREAT | SHM_NORESERVE | 0600)),
      table_(static_cast<ReachTable*>(shmat(id_, nullptr, 0))),
      next_breakpoint_(breakpoint_slots.size / 2) {
  const int error = errno;
  shmctl(id_, IPC_RMID, nullptr);
  if (reinterpret_cast<std::intptr_t>(table_) == -1) {
    throw Error(concat("cannot share coverage with a worker: ", std::strerror(error),
                       "; raise kernel.shmmax or `ulimit -v`"));
  }
  table_->marks_every_execution = options_.marks_every_execution;
  table_->answers_for_blocks = options_.find_blocks != nullptr;
}

SharedReach::~SharedReach() { shmdt(table_); }

// The width is fixed because the environment's size moves the worker's stack.
std::string SharedReach::variable() const {
  const std::string digits = std::to_string(id_);
  return concat(reach_variable, '=', std::string(10 - digits.size(), '0'), digits);
}

std::vector<std::string> SharedReach::answer_workers() {
  std::vector<std::string> notices;
  for (ReachTable::Module& entry : table_->entries()) {
    if (entry.current_stage() == ReachTable::Stage::refused && refused_.insert(path_of_entry(entry)).second) {
      notices.push_back(
          printable(concat("Breakpoints could not be planted in ", path_of_entry(entry),
                           ", so the search is blind inside it; `coppice doctor` may say why.")));
    }
    if (entry.current_stage() != ReachTable::Stage::asked || !options_.find_blocks) continue;
    const OpenedBlocks found = options_.find_blocks(path_of_entry(entry));
    const std::string answer = found.module.blocks.empty() ? "" : to_wire(found.module);
    entry.answer_begin =
        __atomic_fetch_add(&table_->words_used, ReachTable::words_for(answer.size()), __ATOMIC_RELAXED);
    entry.answer_bytes = answer.size();
    const std::span<char> room = table_->answer_of(entry);
    answer.copy(room.data(), room.size());
    entry.first_breakpoint = next_breakpoint_;
    entry.advance_to(room.size() == answer.size() ? ReachTable::Stage::answered : ReachTable::Stage::refused);
    next_breakpoint_ += static_cast<std::uint32_t>(found.module.blocks.size());
    opened_.push_back({path_of_entry(entry), !room.empty()});
    if (!found.notice.empty()) notices.push_back(found.notice);
  }
  return notices;
}

ReachedCode SharedReach::marks() const {
  ReachedCode reached;
  for (const ReachTable::Module& entry : table_->entries()) {
    std::vector<std::uint64_t> addresses;
    std::uint64_t first = entry.code.begin;
    for (const std::uint64_t word : table_->marks_of(entry)) {
      for (std::uint64_t bits = word; bits != 0; bits &= bits - 1)
        addresses.push_back(first + static_cast<std::uint64_t>(std::countr_zero(bits)));
      first += ReachTable::marks_per_word;
    }
    if (!addresses.empty()) reached[path_of_entry(entry)] = std::move(addresses);
  }
  return reached;
}

ReachedCode SharedReach::take_marks() {
  ReachedCode reached = marks();
  for (const ReachTable::Module& entry : table_->entries()) std::ranges::fill(table_->marks_of(entry), 0);
  return reached;
}

std::vector<std::pair<std::string, NearMiss>> SharedReach::near_misses() const {
  std::vector<std::pair<std::string, NearMiss>> all;
  const std::span<const ReachTable::Module> entries = table_->entries();
  for (const NearMiss miss : table_->near_misses) {
    if (miss.width != 0 && miss.module < entries.size())
      all.emplace_back(path_of_entry(entries[miss.module]), miss);
  }
  return all;
}

}  // namespace coppice::detail
