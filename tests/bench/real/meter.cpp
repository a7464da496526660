// Runs every file of a folder, for llvm-cov. An input that dies or hangs counts as far as it got.
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

sigjmp_buf next_input;

void run(const std::vector<std::uint8_t>& input) {
  constexpr unsigned seconds_for_an_input = 5;
  alarm(seconds_for_an_input);
  if (sigsetjmp(next_input, 1) == 0) LLVMFuzzerTestOneInput(input.data(), input.size());
  alarm(0);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  static char handler_stack[1 << 16];
  const stack_t stack{handler_stack, 0, sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { siglongjmp(next_input, 1); };
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGSEGV}) sigaction(signal, &action, nullptr);
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    std::ifstream file(entry.path(), std::ios::binary);
    run({std::istreambuf_iterator<char>(file), {}});
  }
}
