// A real-time kernel's mutexes, whose owners inherit the priority of the tasks that wait for them.
//
// Domain: 0..64 calls, each of any kind. Tasks and mutexes are 0..15 (taken modulo 16); a call ignores the
// mutex if it needs none. Task n has priority n. Longer sequences hold vacuously.
// Property: after every call, each task runs at the highest priority among itself and the tasks that it
// blocks, directly or not.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace subjects::priority_mutex {

enum class Kind : std::uint8_t { Lock, Unlock, Timeout };

struct Call {
  Kind kind;
  std::uint8_t task, mutex;
};

struct Input {
  std::vector<Call> calls;
};

inline constexpr int kCount = 16, kNone = -1;

// Calls that make no sense, and locks that would deadlock, are refused.
class Kernel {
 public:
  explicit Kernel(bool planted) : planted_(planted) {
    for (int task = 0; task < kCount; ++task) tasks_[task].priority = task;
  }

  int priority(int task) const { return tasks_[task].priority; }
  int blocker(int task) const {
    return tasks_[task].awaits == kNone ? kNone : mutexes_[tasks_[task].awaits].owner;
  }
  void lock(int task, int index) {
    Mutex& mutex = mutexes_[index];
    if (tasks_[task].awaits != kNone) return;
    for (int other = mutex.owner; other != kNone; other = blocker(other))
      if (other == task) return;
    if (mutex.owner == kNone) {
      mutex.owner = task;
      return;
    }
    tasks_[task].awaits = index;
    mutex.waiters.push_back(task);
    reposition(mutex.waiters, task);
    adjust(mutex.owner);
  }
  void unlock(int task, int index) {
    Mutex& mutex = mutexes_[index];
    if (mutex.owner != task || tasks_[task].awaits != kNone) return;
    mutex.owner = mutex.waiters.empty() ? kNone : mutex.waiters.front();
    if (mutex.owner == kNone) return;
    stop_waiting(mutex.owner);
    adjust(task);
  }
  void stop_waiting(int task) {
    if (tasks_[task].awaits == kNone) return;
    Mutex& mutex = mutexes_[tasks_[task].awaits];
    tasks_[task].awaits = kNone;
    std::erase(mutex.waiters, task);
    adjust(mutex.owner);
  }

 private:
  struct Task {
    int priority = 0, awaits = kNone;
  };
  struct Mutex {
    int owner = kNone;
    std::vector<int> waiters;  // Highest priority first.
  };

  void reposition(std::vector<int>& queue, int task) {
    auto at = std::find(queue.begin(), queue.end(), task);
    for (; at != queue.begin() && priority(at[-1]) < priority(task); --at) std::iter_swap(at, at - 1);
    for (; at + 1 != queue.end() && priority(at[1]) > priority(task); ++at) {
      std::iter_swap(at, at + 1);
      if (planted_) break;
    }
  }
  // Recomputes a task's priority, and passes a change along the chain of its blockers.
  void adjust(int task) {
    int inherited = task;
    for (const Mutex& mutex : mutexes_)
      if (mutex.owner == task && !mutex.waiters.empty())
        inherited = std::max(inherited, priority(mutex.waiters.front()));
    if (inherited == priority(task)) return;
    tasks_[task].priority = inherited;
    if (tasks_[task].awaits == kNone) return;
    Mutex& mutex = mutexes_[tasks_[task].awaits];
    reposition(mutex.waiters, task);
    adjust(mutex.owner);
  }

  std::array<Task, kCount> tasks_;
  std::array<Mutex, kCount> mutexes_;
  bool planted_;
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.calls.size() > 64) return true;
  Kernel kernel(planted);
  for (const Call& call : input.calls) {
    if (call.kind == Kind::Lock) kernel.lock(call.task % kCount, call.mutex % kCount);
    if (call.kind == Kind::Unlock) kernel.unlock(call.task % kCount, call.mutex % kCount);
    if (call.kind == Kind::Timeout) kernel.stop_waiting(call.task % kCount);
    std::array<int, kCount> expected{};
    for (int task = 0; task < kCount; ++task)
      for (int other = task; other != kNone; other = kernel.blocker(other)) expected[other] = task;
    for (int task = 0; task < kCount; ++task)
      if (kernel.priority(task) != expected[task]) return false;
  }
  return true;
}

}  // namespace subjects::priority_mutex
