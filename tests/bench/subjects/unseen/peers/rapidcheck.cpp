// RapidCheck harnesses; choose one with -DSUBJECT_<name>.
#include "rc_support.hpp"

using std::int16_t, std::uint16_t, std::uint8_t;

#if defined(SUBJECT_code_lengths)
#include "../code_lengths.hpp"
using namespace subjects::code_lengths;
Gen<Input> inputs() { return make<Input>(list(64, any<uint16_t>())); }

#elif defined(SUBJECT_flowed_mail)
#include "../flowed_mail.hpp"
using namespace subjects::flowed_mail;
Gen<Input> inputs() { return make<Input>(text(512), range(20, 78)); }

#elif defined(SUBJECT_line_raster)
#include "../line_raster.hpp"
using namespace subjects::line_raster;
Gen<Input> inputs() {
  const auto point = make<Point>(any<int16_t>(), any<int16_t>());
  return make<Input>(point, point, range(1, 64), range(1, 64));
}

#elif defined(SUBJECT_pretty_printer)
#include "../pretty_printer.hpp"
using namespace subjects::pretty_printer;
// Extra weight on Concat keeps the trees from dying out.
Gen<Input> inputs() {
  using Docs = std::vector<Doc>;
  const auto amount = range(0, 15);
  const auto leaf = make<Doc>(range<Kind>(0, 2), amount, gen::just(Docs{}));
  std::vector<Gen<Doc>> by_depth{leaf};
  while (by_depth.size() < 8) {
    const Gen<Doc> child = by_depth.back();
    const auto wrapper = make<Doc>(range<Kind>(3, 4), amount, gen::container<Docs>(1, child));
    const auto pair = make<Doc>(gen::just(Kind::Concat), amount, gen::container<Docs>(2, child));
    by_depth.push_back(gen::weightedOneOf<Doc>({{2, leaf}, {2, wrapper}, {6, pair}}));
  }
  return make<Input>(gen::withSize([=](int size) { return by_depth[1 + size * 7 / 101]; }));
}

#elif defined(SUBJECT_priority_mutex)
#include "../priority_mutex.hpp"
using namespace subjects::priority_mutex;
Gen<Input> inputs() {
  return make<Input>(list(64, make<Call>(range<Kind>(0, 2), range(0, 15), range(0, 15))));
}

#elif defined(SUBJECT_spreadsheet)
#include "../spreadsheet.hpp"
using namespace subjects::spreadsheet;
Gen<Input> inputs() {
  const auto cell = range(0, 63);
  const auto formula = gen::oneOf(make<Number, Formula>(any<uint8_t>()), make<Sum, Formula>(cell, cell),
                                  make<If, Formula>(cell, cell, cell));
  return make<Input>(list(64, gen::oneOf(make<Write, Op>(cell, formula), make<Read, Op>(cell))));
}
#endif

int main() { return run_rapidcheck(inputs()); }
