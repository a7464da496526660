// One failing input per subject. Exits 0 when each fails with its bug planted and passes without it. These
// give the triggers away: never use them as seeds or to shape a generator.
#include "code_lengths.hpp"
#include "flowed_mail.hpp"
#include "line_raster.hpp"
#include "pretty_printer.hpp"
#include "priority_mutex.hpp"
#include "spreadsheet.hpp"
#include "witness_support.hpp"

namespace subjects {

namespace code_lengths {
// Lucas numbers make a tree 23 levels deep.
Input witness() {
  std::vector<std::uint16_t> counts{1, 1, 1, 3};
  while (counts.size() < 24) counts.push_back(counts.end()[-1] + counts.end()[-2]);
  return {counts};
}
}  // namespace code_lengths

namespace flowed_mail {
// Two dashes are left alone on a continuation line.
Input witness() { return {std::string(18, 'x') + " -- " + std::string(18, 'y'), 20}; }
}  // namespace flowed_mail

namespace line_raster {
// The line enters exactly between two rows, and its slope is rounded down.
Input witness() { return {{0, -11}, {20, 3}, 64, 64}; }
}  // namespace line_raster

namespace pretty_printer {
// A group fills the line exactly, and a comma comes before the next break.
Input witness() {
  const auto concat = [](const Doc& a, const Doc& b) { return Doc{Kind::Concat, 0, {a, b}}; };
  const Doc line{Kind::Line, 0, {}}, comma{Kind::Comma, 0, {}}, word{Kind::Text, 15, {}};
  const Doc two = concat(word, word), four = concat(two, two);
  const Doc rest = concat(two, concat(word, concat(line, {Kind::Text, 14, {}})));
  return {concat({Kind::Group, 0, {concat(four, rest)}}, concat(comma, line))};
}
}  // namespace pretty_printer

namespace priority_mutex {
// A waiter loses its inherited priority and has to fall behind two others.
Input witness() {
  using enum Kind;
  return {{{Lock, 0, 0},
           {Lock, 1, 1},
           {Lock, 1, 0},
           {Lock, 2, 0},
           {Lock, 3, 0},
           {Lock, 4, 1},
           {Timeout, 4, 0},
           {Timeout, 3, 0}}};
}
}  // namespace priority_mutex

namespace spreadsheet {
// A condition switches to a branch of equal value, which then changes.
Input witness() {
  return {{Write{3, If{0, 1, 2}}, Read{3}, Write{0, Number{1}}, Read{3}, Write{1, Number{5}}, Read{3}}};
}
}  // namespace spreadsheet

}  // namespace subjects

WITNESS_MAIN(WITNESS(code_lengths), WITNESS(flowed_mail), WITNESS(line_raster), WITNESS(pretty_printer),
             WITNESS(priority_mutex), WITNESS(spreadsheet))
