// Records what goes wrong in a worker, where its supervisor can read it even if the worker then dies.
#pragma once

#include <string_view>

#include "coppice/detail/spec.hpp"
#include "protocol/status.hpp"

namespace coppice::detail {

// Private memory, until a worker points it at the shared one.
extern Status* status;

// Returns false, and records nothing, if the execution has had an incident already. Only a skip gives way.
bool record_incident(Incident::Kind kind, std::string_view message = {}, Site site = {});

void forget_incident();

// The same, with the stack of the calling thread.
void record_incident_here(Incident::Kind kind);

// Call it only while an exception is being handled.
void record_exception();

// Has fatal signals, std::terminate and exit record an incident and a stack before the worker ends.
void catch_deaths();

// Code that blocks all signals would leave a crash or a hang without its stack.
void unblock_fatal_signals();

// From here on, exit() is no incident, and does all its usual work.
void allow_exit();

// A check that fails in a child of the body fails the input. catch_deaths does this too.
void hear_forked_children();

// A child that the body forked must not go on as a second worker. In such a child, this ends the process.
void end_if_forked();

// Whether each throw notes its stack. That tells one exception from another, and slows code that throws a
// lot.
void trace_throws(bool traces);
void note_throw(const void* exception);

// Equal for incidents of this process at one place, and with the same innermost `frames`.
std::uint64_t incident_signature(std::uint32_t frames = 0);

}  // namespace coppice::detail
