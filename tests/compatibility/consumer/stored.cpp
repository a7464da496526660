// The properties that the examples and the database belong to. With BUGS set, each fails on one input only,
// so a stored value that still fails has kept its meaning.
#include <array>
#include <bit>
#include <bitset>
#include <chrono>
#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
#include <cstdlib>
#include <limits>
#include <map>
#include <set>

namespace gen = coppice::gen;

extern "C" int opens(int first, int second);
extern "C" unsigned long long digest(const char* text);

static const bool has_bugs = std::getenv("BUGS") != nullptr;

namespace shop {

enum class Size { small, large };
COPPICE_DERIVE_ENUM(Size, small, large)

struct Put {
  std::string key;
  bool operator==(const Put&) const = default;
};
COPPICE_DERIVE(Put, key)

using Choice = std::variant<std::monostate, Put, std::int32_t, std::int32_t, std::string, std::vector<bool>>;

struct Values {
  std::tuple<bool, char, std::byte, std::uint64_t, std::int64_t, __int128, float> scalars;
  std::array<double, 5> reals;
  std::chrono::milliseconds wait;
  std::vector<std::string> texts;
  std::vector<std::uint8_t> raw;
  std::pair<Size, Size> sizes;
  std::set<std::int16_t> set;
  std::bitset<3> bits;
  std::map<std::string, bool> map;
  std::vector<std::optional<std::optional<std::int32_t>>> nested;
  std::vector<Choice> choices;
  bool operator==(const Values&) const = default;
};
COPPICE_DERIVE(Values, scalars, reals, wait, texts, raw, sizes, set, bits, map, nested, choices)

struct Order {
  std::int32_t number;
  double price;
  std::vector<std::variant<bool, Put>> lines;
};
COPPICE_DERIVE(Order, number, price, lines)

struct Date {
  int month, day;
  friend std::ostream& operator<<(std::ostream& out, const Date& date) {
    return out << date.day << '/' << date.month;
  }
};

}  // namespace shop

using namespace shop;

static const Values specimen{
    {true, 'x', std::byte{255}, ~std::uint64_t{0}, -(std::int64_t{1} << 53), -(__int128{1} << 100), 0.1F},
    {0.1, 5e-324, 1e21, -3, -std::numeric_limits<double>::infinity()},
    std::chrono::milliseconds(1500),
    {"", "caf\xc3\xa9 \"/\\\n\x1b\x7f\xc2\x85", "##[ ##vso[ <CTest <DartMeasurement ::", "a\xff"},
    {0, 255},
    {Size::large, static_cast<Size>(7)},
    {-1, 2},
    0b001,
    {{"key", false}},
    {std::nullopt, std::optional<std::int32_t>(), 4},
    {Choice(), Put{"k"}, Choice(std::in_place_index<2>, 1), Choice(std::in_place_index<3>, 2), "s",
     std::vector{true}}};

COPPICE_PROPERTY(values, (values, gen::one_of(gen::just(specimen), gen::any<Values>()))) {
  if (has_bugs) COPPICE_CHECK(!(values == specimen));
}

// What == cannot compare.
constexpr std::uint64_t odd_nan = 0xfff8000000000123;
COPPICE_PROPERTY(bits, (nan, gen::element_of({1.0, std::bit_cast<double>(odd_nan)})),
                 (zero, gen::element_of({0.0, -0.0})), (owned, gen::unique_ptr(gen::integer(4, 5))),
                 (shared, gen::any<std::shared_ptr<bool>>())) {
  const bool is_exact = std::bit_cast<std::uint64_t>(nan) == odd_nan && std::bit_cast<std::int64_t>(zero) < 0;
  if (has_bugs && is_exact && *owned == 5 && !shared) throw std::runtime_error("bits");
}

COPPICE_PROPERTY(opaque, (date, gen::construct<Date>(gen::named("month", gen::integer(1, 12)),
                                                     gen::named("day", gen::integer(1, 31))))) {
  if (has_bugs && date.month == 2 && date.day == 30) std::abort();
}

COPPICE_PROPERTY(draws, (source, gen::source())) {
  const coppice::Source& keys = source;
  const int first = keys.draw("first", gen::integer(0, 9));
  const int second = keys.draw("second", gen::integer(0, 9));
  int turns = 0;
  while (keys.more()) ++turns;
  if (opens(first, second) && has_bugs) COPPICE_CHECK(turns != 2);
}

COPPICE_PROPERTY(calls, (steps, gen::source())) {
  coppice::Machine machine;
  coppice::Pool<int> files("file");
  files.add(0);
  int closed = 0;
  machine.rule("open").arg("size", gen::integer(0, 9)).gives(files).does([](int size) { return size; });
  machine.rule("grow")
      .arg("file", files)
      .arg("by", [&] { return gen::integer(10, 10 + closed); })
      .when([](int file, int) { return file < 10; })
      .does([](int& file, int by) { file += by; });
  machine.rule("close").when([&] { return files.size() > 1; }).takes("file", files).does([&](int file) {
    closed = file;
  });
  machine.invariant([&] {
    COPPICE_CHECK(!files.empty() && *files.begin() >= 0);
    if (has_bugs) COPPICE_CHECK(closed != 13);
  });
  machine.run(steps);
}

// No search finds this input. The database holds it as a corpus entry, in the encoding of trees.
COPPICE_PROPERTY(corpus, (order, gen::any<Order>())) {
  std::string text = std::to_string(order.number) + ' ' + std::to_string(order.price);
  for (const auto& line : order.lines) {
    text += ' ' + (line.index() == 0 ? std::to_string(std::get<0>(line)) : std::get<1>(line).key);
  }
  const bool is_needle = digest(text.c_str()) == digest("-123456789 2.500000 needle 1");
  COPPICE_KEYFRAME("needle", is_needle);
  if (has_bugs) COPPICE_CHECK(!is_needle);
}

COPPICE_PROPERTY(accepted, (n, gen::integer(0, 9))) { COPPICE_CHECK(n < 9); }
