// BTS, above a kernel that single-steps real code, and on hardware where there is some.
#include "coverage/bts.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "binary_support.hpp"
#include "stepping_kernel.hpp"

namespace {

constexpr std::size_t small_ring_bytes = 65536;

SlotCounts spin_edges(Bts& source, int rounds) {
  return observe(source, [&] { subject_spin(rounds); });
}

int total_count(const SlotCounts& counts) {
  int total = 0;
  for (const auto& [slot, count] : counts) total += count;
  return total;
}

void check_edges_follow_the_code(Bts& source) {
  const SlotCounts edges = spin_edges(source, 20);
  BOOST_TEST(total_count(spin_edges(source, 27)) == total_count(edges) + 2 * 7);  // A branch and a run.
  BOOST_TEST((spin_edges(source, 20) == edges));
  for (const auto& [slot, count] : edges) BOOST_TEST(binary_slots.holds(slot));
  BOOST_TEST(observe(source, [] { return std::to_string(12345); }).empty());
}

void check_reopening_after_a_fork(Bts& source) {
  const SlotCounts edges = spin_edges(source, 9);
  const pid_t child = fork();
  if (child == 0) {
    signal(SIGSEGV, SIG_DFL);
    signal(SIGABRT, SIG_DFL);
    source.end();  // As when the body forks.
    _exit(spin_edges(source, 9) == edges ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  BOOST_TEST(status == 0);
  BOOST_TEST((spin_edges(source, 9) == edges));
}

void check_refusal(SteppingKernel& kernel, const std::string& cause, const std::string& remedy) {
  const std::string reason = bts_unavailable(kernel).value_or("available");
  BOOST_TEST((contains(reason, cause) && contains(reason, remedy)), reason);
  BOOST_TEST(contains(error_of([&] { Bts(watched_subject(), kernel).begin(); }), reason));
  BOOST_TEST((kernel.open_events == 0 && kernel.mappings == 0));
}

boost::test_tools::assertion_result has_bts(boost::unit_test::test_unit_id /*unit*/) {
  const auto reason = bts_unavailable();
  boost::test_tools::assertion_result result(!reason);
  result.message() << "BTS is unavailable: " << reason.value_or("");
  return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(bts)

BOOST_AUTO_TEST_CASE(edges_follow_the_watched_code_alone) {
  SteppingKernel kernel;
  BOOST_TEST(!bts_unavailable(kernel));
  Bts source(watched_subject(), kernel);
  check_edges_follow_the_code(source);
}

BOOST_AUTO_TEST_CASE(a_branch_that_is_not_taken_is_new_coverage) {
  SteppingKernel kernel;
  Bts source(watched_subject(), kernel);
  const std::uint8_t key[] = {17, 3, 29, 11, 23, 5, 30};
  std::uint8_t values[7] = {};
  SlotCounts seen = observe(source, [&] { subject_lock(values); });
  for (std::size_t index = 0; index < std::size(key); ++index) {
    values[index] = key[index];
    const std::size_t before = seen.size();
    seen.merge(observe(source, [&] { subject_lock(values); }));
    BOOST_TEST(seen.size() > before);
  }
}

BOOST_AUTO_TEST_CASE(edges_do_not_depend_on_where_a_module_is_loaded) {
  const ScratchDir dir;
  std::vector<SlotCounts> edges;
  for (const char* name : {"first.so", "second.so"}) {
    const std::string path = dir.write(name, read_file(subject_path));
    const auto spin = reinterpret_cast<int (*)(int)>(dlsym(dlopen(path.c_str(), RTLD_NOW), "subject_spin"));
    SteppingKernel kernel;
    Bts source(std::vector{find_blocks(path)}, kernel);
    edges.push_back(observe(source, [&] { spin(6); }));
  }
  BOOST_TEST(!edges[0].empty());
  BOOST_TEST((edges[0] == edges[1]));
}

BOOST_AUTO_TEST_CASE(wrap_around_and_padding_change_nothing) {
  for (const std::size_t chunk_bytes : {std::size_t{8192}, small_ring_bytes}) {
    SteppingKernel kernel;
    kernel.chunk_bytes = chunk_bytes;
    Bts source(watched_subject(), kernel, small_ring_bytes);
    const SlotCounts edges = spin_edges(source, 100);
    while (kernel.laps() < 3) BOOST_TEST_REQUIRE((spin_edges(source, 100) == edges));
    BOOST_TEST(kernel.paddings >= 3);
  }
}

BOOST_AUTO_TEST_CASE(a_full_ring_keeps_the_start_and_is_armed_again) {
  SteppingKernel kernel;
  Bts source(watched_subject(), kernel, small_ring_bytes);
  const SlotCounts edges = spin_edges(source, 10);
  for (int overflow = 0; overflow < 2; ++overflow) {
    const SlotCounts truncated = spin_edges(source, 100'000);
    BOOST_TEST(total_count(truncated) > 255);
    BOOST_TEST(truncated.size() < edges.size());  // The return is lost.
    BOOST_TEST((spin_edges(source, 10) == edges));
  }
}

BOOST_AUTO_TEST_CASE(a_fork_opens_its_own_event) {
  SteppingKernel kernel;
  Bts source(watched_subject(), kernel);
  check_reopening_after_a_fork(source);
  BOOST_TEST(kernel.opened_events == 1);
}

BOOST_AUTO_TEST_CASE(the_ring_shrinks_to_the_locked_memory_limit) {
  SteppingKernel kernel;
  kernel.lockable_bytes = 200'000;
  Bts source(watched_subject(), kernel);
  BOOST_TEST(kernel.aux_bytes() == 131072U);
  check_edges_follow_the_code(source);
}

BOOST_AUTO_TEST_CASE(a_missing_pmu_is_explained) {
  SteppingKernel kernel;
  kernel.files = {{"/proc/cpuinfo", "vendor_id : AuthenticAMD"}};
  check_refusal(kernel, "not an Intel", "another kind");
  kernel.files["/proc/cpuinfo"] = "vendor_id : GenuineIntel\nflags : fpu hypervisor";
  check_refusal(kernel, "virtual machine", "breakpoints");
  kernel.files["/proc/cpuinfo"] = "vendor_id : GenuineIntel\nflags : fpu";
  check_refusal(kernel, "lacks it", "breakpoints");
  kernel.files["/sys/devices/system/cpu/vulnerabilities/meltdown"] = "Mitigation: PTI";
  check_refusal(kernel, "page-table isolation", "pti=off");
}

BOOST_AUTO_TEST_CASE(each_error_of_the_kernel_is_explained) {
  const struct {
    int SteppingKernel::*call;
    int error;
    const char* cause;
    const char* remedy;
  } refusals[] = {
      {&SteppingKernel::open_error, EACCES, "perf_event_paranoid is 3",
       "paranoid=1`, or grant CAP_SYS_ADMIN"},
      {&SteppingKernel::open_error, EPERM, "seccomp", "CAP_PERFMON"},
      {&SteppingKernel::open_error, EBUSY, "PT or LBR", "Stop the profiler"},
      {&SteppingKernel::open_error, ENOSYS, "CONFIG_PERF_EVENTS", "breakpoints"},
      {&SteppingKernel::open_error, ENOENT, "does not support", "breakpoints"},
      {&SteppingKernel::open_error, ENODEV, "does not support", "breakpoints"},
      {&SteppingKernel::open_error, EOPNOTSUPP, "does not support", "breakpoints"},
      {&SteppingKernel::open_error, EMFILE, "too many files", "ulimit -n"},
      {&SteppingKernel::open_error, ENOMEM, "no memory", "fewer jobs"},
      {&SteppingKernel::open_error, EINVAL, "perf_event_open failed", "breakpoints"},
      {&SteppingKernel::map_error, EPERM, "locked-memory", "ulimit -l"},
      {&SteppingKernel::map_error, ENOMEM, "no memory", "fewer jobs"},
      {&SteppingKernel::map_error, EINVAL, "mmap failed", "breakpoints"},
      {&SteppingKernel::enable_error, EBADF, "ioctl failed", "breakpoints"},
  };
  for (const auto& refusal : refusals) {
    SteppingKernel kernel;
    kernel.files["/proc/sys/kernel/perf_event_paranoid"] = "3";
    kernel.*refusal.call = refusal.error;
    check_refusal(kernel, refusal.cause, refusal.remedy);
  }

  SteppingKernel kernel;
  kernel.is_held_elsewhere = true;
  BOOST_TEST(contains(bts_unavailable(kernel).value(), "records nothing"));
  kernel.lockable_bytes = 32768;  // Enough for the notes, but for no useful AUX ring.
  check_refusal(kernel, "locked-memory", "ulimit -l");
}

BOOST_AUTO_TEST_CASE(stepped_records_guide_a_search_to_four_exact_values) {
  CoverageSource none;
  BOOST_TEST(!opens_lock(none, 4, 10'000));
  SteppingKernel kernel;
  Bts source(watched_subject(), kernel, small_ring_bytes);
  BOOST_TEST(opens_lock(source, 4, 10'000));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(bts_hardware, *boost::unit_test::precondition(has_bts)) {
  Bts source(watched_subject(), linux_bts_kernel(), small_ring_bytes);
  check_edges_follow_the_code(source);
  check_reopening_after_a_fork(source);
  const SlotCounts edges = spin_edges(source, 100);
  spin_edges(source, 100'000);
  BOOST_TEST((spin_edges(source, 100) == edges));
  BOOST_TEST(opens_lock(source, 7, 50'000));
}
