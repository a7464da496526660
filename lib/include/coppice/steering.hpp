// Ways to steer the search and to see what it did. All are for the thread that runs the body.
#pragma once

#include <string>
#include <string_view>

#include "coppice/detail/scopes.hpp"
#include "coppice/detail/show.hpp"

// Shows a value beside the failure. It is evaluated only in the run that is reported.
#define COPPICE_NOTE(...) \
  (::coppice::detail::notes_wanted() ? ::coppice::detail::note_value(#__VA_ARGS__, __VA_ARGS__) : void())

// COPPICE_LABEL(name) counts the executions that get here, for the summary.
// COPPICE_LABEL(name, condition) counts those in which the condition holds.
// COPPICE_LABEL(name, condition, share) also requires that share (0 to 1) of all executions.
#define COPPICE_LABEL(...) ::coppice::detail::add_label(__VA_ARGS__)

namespace coppice {

// Makes the search climb `score`. Each name is climbed on its own.
void target(double score, std::string_view name = "score");

namespace detail {

bool notes_wanted();
void add_note(std::string_view expression, std::string_view value);
void add_label(std::string_view name, bool applies = true, double required_share = 0);

template <class T>
void note_value(std::string_view expression, const T& value) {
  const EngineScope scope;
  add_note(expression, show(value));
}

}  // namespace detail
}  // namespace coppice
