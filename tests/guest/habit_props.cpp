#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cfenv>
#include <coppice/coppice.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <locale>

namespace gen = coppice::gen;

namespace {

struct Thousands : std::numpunct<char> {
  std::string do_grouping() const override { return "\1"; }
};

class Ticket {
 public:
  explicit Ticket(int number) : number_(number) {}
  int number() const { return number_; }
  friend std::ostream& operator<<(std::ostream& out, const Ticket& ticket) { return out << ticket.number_; }

 private:
  int number_;
};

bool is_unruly() { return std::getenv("UNRULY") != nullptr; }

[[gnu::noinline]] int read_from(const volatile int* place) { return *place; }

}  // namespace

COPPICE_SETUP() {
  if (!is_unruly()) {
    std::fesetenv(FE_DFL_ENV);  // -ffast-math has set flush-to-zero.
    return;
  }
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_ALL_EXCEPT);
  std::locale::global(std::locale(std::locale::classic(), new Thousands));
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  if (chdir("/") != 0 || std::fclose(stdin) != 0 || std::fclose(stdout) != 0) std::abort();
}

COPPICE_PROPERTY(tiny_double, (d, gen::any<double>())) {
  COPPICE_CHECK(std::bit_cast<std::uint64_t>(d) != 5);
}
COPPICE_PROPERTY(tiny_float, (f, gen::any<float>())) { COPPICE_CHECK(std::bit_cast<std::uint32_t>(f) != 5); }

COPPICE_PROPERTY(drawn, (source, gen::source())) {
  while (source.more()) {
    const double d = source.draw("d", gen::any<double>());
    coppice::target(d);
    COPPICE_NOTE(d);
    COPPICE_CHECK(std::bit_cast<std::uint64_t>(d) >> 48 != 0x4011);
  }
}

COPPICE_PROPERTY(printed,
                 (ticket, gen::map(gen::integer(0, 9999), [](int number) { return Ticket(number); }))) {
  COPPICE_CHECK(ticket.number() < 1234);
}

COPPICE_PROPERTY(crashes, (n, gen::integer(0, 99))) {
  if (n > 50) read_from(nullptr);
}

COPPICE_PROPERTY(keeps_its_state, (source, gen::source())) {
  COPPICE_CHECK(std::fegetround() == (is_unruly() ? FE_UPWARD : FE_TONEAREST));
  std::feclearexcept(FE_ALL_EXCEPT);
  errno = EDOM;
  const auto bits = std::bit_cast<std::uint32_t>(source.draw("f", gen::any<float>()));
  COPPICE_LABEL("large", bits > 0x12345679);
  COPPICE_CHECK(errno == EDOM);
  COPPICE_CHECK(std::fetestexcept(FE_ALL_EXCEPT) == 0);
}
