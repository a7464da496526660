// libFuzzer harnesses; choose one with -DSUBJECT_<name>.
#include "fuzz_support.hpp"

#if defined(SUBJECT_code_lengths)
#include "../code_lengths.hpp"
using namespace subjects::code_lengths;
Input decode(Source& s) { return {rest(s, 64, u16)}; }

#elif defined(SUBJECT_flowed_mail)
#include "../flowed_mail.hpp"
using namespace subjects::flowed_mail;
Input decode(Source& s) {
  const auto width = s.ConsumeIntegralInRange<std::uint8_t>(20, 78);
  return {s.ConsumeBytesAsString(512), width};
}

#elif defined(SUBJECT_line_raster)
#include "../line_raster.hpp"
using namespace subjects::line_raster;
// Two's complement: ConsumeIntegral<int16_t> would turn zero bytes into -32768.
Point point(Source& s) { return {std::int16_t(u16(s)), std::int16_t(u16(s))}; }
std::uint8_t side(Source& s) { return s.ConsumeIntegralInRange<std::uint8_t>(1, 64); }
Input decode(Source& s) { return {point(s), point(s), side(s), side(s)}; }

#elif defined(SUBJECT_pretty_printer)
#include "../pretty_printer.hpp"
using namespace subjects::pretty_printer;
Doc doc(Source& s, int levels) {
  Doc d{Kind(upto(s, levels == 1 ? 2 : 5)), 0, {}};
  if (d.kind == Kind::Text || d.kind == Kind::Nest) d.size = upto(s, 15);
  while (d.children.size() < arity(d.kind)) d.children.push_back(doc(s, levels - 1));
  return d;
}
Input decode(Source& s) { return {doc(s, 8)}; }

#elif defined(SUBJECT_priority_mutex)
#include "../priority_mutex.hpp"
using namespace subjects::priority_mutex;
Call call(Source& s) { return {Kind(upto(s, 2)), upto(s, 15), upto(s, 15)}; }
Input decode(Source& s) { return {rest(s, 64, call)}; }

#elif defined(SUBJECT_spreadsheet)
#include "../spreadsheet.hpp"
using namespace subjects::spreadsheet;
std::uint8_t cell(Source& s) { return upto(s, 63); }
Formula formula(Source& s) {
  switch (upto(s, 2)) {
    case 0: return Number{u8(s)};
    case 1: return Sum{cell(s), cell(s)};
    default: return If{cell(s), cell(s), cell(s)};
  }
}
Op op(Source& s) { return s.ConsumeBool() ? Op{Write{cell(s), formula(s)}} : Op{Read{cell(s)}}; }
Input decode(Source& s) { return {rest(s, 64, op)}; }
#endif

FUZZ_MAIN(decode)
