// Keeps SIGTRAP for breakpoints, whatever the code under test does with signals.
//
// A breakpoint kills a thread that has SIGTRAP blocked, and is lost to a process that has replaced the
// handler. So once the signal is claimed, it is never blocked, and the user's action for it is kept on the
// side and gets every trap that is not a breakpoint. Nothing is changed, or even linked differently, before
// that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace coppice::detail {

// Gets the address of the trapping instruction, and the context's general registers. When it returns true,
// the thread resumes at that address. It must call nothing outside the engine.
using TrapHandler = bool (*)(std::uint64_t address, const long long* registers);

// Why SIGTRAP cannot be claimed in this process, with the remedy.
std::optional<std::string> trap_signal_unavailable();

// Lasts for the life of the process and passes to its forks. Only the first call has an effect.
void claim_trap_signal(TrapHandler handler);

// Whether claiming the signal overwrote this byte of the C library, which then must not hold a breakpoint.
bool is_diverted_code(std::uint64_t address);

}  // namespace coppice::detail
