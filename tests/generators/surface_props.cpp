// What people naturally write compiles without a warning, and means what they expect. Every property holds.
#include <atomic>
#include <compare>
#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
#include <map>
#include <set>

namespace gen = coppice::gen;

namespace library {
struct Point {
  int x;
  std::uint8_t shade;
};
struct Size {
  unsigned width;
  char unit[2];
};
enum Colour { red, green };
struct Nothing {};
struct Frozen {
  const int id;
  const std::string name;
};
class Account {
 public:
  Account(int balance, bool open) : open_(open), balance_(balance) {}
  bool open() const { return open_; }

 private:
  bool open_;
  int balance_;
  friend COPPICE_DERIVE(Account, balance_, open_)
};
COPPICE_DERIVE(Nothing)
COPPICE_DERIVE(Frozen, id, name)
struct Incomplete;
}  // namespace library

COPPICE_DERIVE(library::Point, x, shade);
namespace elsewhere {
COPPICE_DERIVE(library::Size, width, unit)
}
namespace {
COPPICE_DERIVE_ENUM(library::Colour, red, green)

struct Careless {
  bool operator<(Careless&) { return true; }
  explicit operator bool() { return true; }
};

struct Flags {
  unsigned low : 3;
  static const int most = 7;
};

// It looks like a container of itself, as a JSON document does.
struct Document {
  using value_type = Document;
  using allocator_type = std::allocator<Document>;
  const Document* begin() const { return this; }
  const Document* end() const { return this + 1; }
  std::size_t size() const { return 1; }
  void erase(const Document*) {}

 private:
  [[maybe_unused]] int kind_ = 0;
};
static_assert(!coppice::detail::describable<Document>);

struct Labelled : std::vector<int> {
  std::string label;
};
static_assert(!coppice::detail::describable<Labelled>);

// No derive, and nothing that is a constant expression.
struct Section {
  std::map<std::string, Section> sections;
  std::unique_ptr<Section> next;
  library::Account account;
  enum class Style : char { plain, bold } style;
};

std::vector<int> table;
}  // namespace

COPPICE_SETUP() { table = {10, 20, 30}; }

namespace outer::inner {
COPPICE_PROPERTY(derives_stand_anywhere, (point, gen::any<library::Point>()),
                 (size, gen::any<library::Size>()), (colour, gen::any<library::Colour>()),
                 (nothing, gen::any<library::Nothing>()), (account, gen::any<library::Account>())) {
  COPPICE_CHECK(colour == library::red || colour == library::green);
  COPPICE_CHECK(coppice::detail::show(size).starts_with("{\"width\""));
}
}  // namespace outer::inner

COPPICE_PROPERTY(aggregates_need_no_derive, (section, gen::any<Section>())) {
  COPPICE_CHECK(coppice::detail::show(section).find("\"sections\"") != std::string::npos);
  COPPICE_CHECK(coppice::detail::show(Section::Style::bold) == "\"bold\"");
}

COPPICE_PROPERTY(members,
                 (point, gen::record<library::Point>(gen::field(&library::Point::shade, gen::integer(0, 9)))),
                 (frozen,
                  gen::record<library::Frozen>(gen::field(&library::Frozen::id, gen::integer(5, 6))))) {
  COPPICE_CHECK(point.shade <= 9);
  COPPICE_CHECK(frozen.id == 5 || frozen.id == 6);
}

COPPICE_PROPERTY(natural_spellings, (index, gen::integer(0, table.size())),
                 (word, gen::one_of("a", gen::just("bc"), gen::element_of({"d", "ef"}))),
                 (pairs, gen::any<std::map<int, bool>>()),
                 (sized, gen::bind(gen::integer(1, 3), [](int most) { return gen::integer(0, most); }))) {
  COPPICE_CHECK(std::is_same_v<decltype(word), std::string>);
  COPPICE_CHECK(index <= 3);
  COPPICE_CHECK(std::set<std::string>{"a", "bc", "d", "ef"}.contains(word));
  COPPICE_CHECK(sized <= 3);
}

COPPICE_PROPERTY(arguments_are_the_bodys_own, (pointer, gen::unique_ptr(gen::just(1))),
                 (text, gen::just("kept"))) {
  COPPICE_CHECK(pointer != nullptr && text == "kept");
  const std::unique_ptr<int> taken = std::move(pointer);
  text.clear();
}

COPPICE_PROPERTY(checks, (number, gen::integer(0, 7))) {
  const int* none = nullptr;
  COPPICE_CHECK(none == nullptr || *none == 1);
  COPPICE_CHECK(!(none && *none == 1));
  COPPICE_CHECK(none ? *none : 1);
  COPPICE_CHECK(none == NULL);
  COPPICE_CHECK(0 == none);
  COPPICE_CHECK(number | 8);
  COPPICE_CHECK((number & 8) == 0);
  COPPICE_CHECK(number ^ 8);
  COPPICE_CHECK(1 << number >= 1);
  COPPICE_CHECK(number < 8 == true);
  COPPICE_CHECK(number < 8 & number >= 0);
  COPPICE_CHECK((number <=> 8) < 0);
  COPPICE_CHECK(table.size() == 3);
  COPPICE_CHECK(std::optional(number) == std::optional(number));
  COPPICE_CHECK(number == std::optional(number));
  COPPICE_CHECK(std::optional(number));
  COPPICE_CHECK("ab" == std::string("ab"));
  COPPICE_CHECK(std::shared_ptr<library::Incomplete>() == nullptr);
  COPPICE_CHECK(std::shared_ptr<void>() == nullptr);
  const char* text = "a";
  COPPICE_CHECK(show_sides((coppice::detail::Capture{} <= text) == std::string("b")) == R"("a" == "b")");
  COPPICE_CHECK(std::atomic<int>(number) == number);

  Careless left;
  Careless right;
  COPPICE_CHECK(left < right);
  COPPICE_CHECK(left);
  COPPICE_CHECK(left && right);
  Flags flags{7};
  COPPICE_CHECK(flags.low == Flags::most);

  int evaluations = 0;
  COPPICE_CHECK(++evaluations == 1);
  COPPICE_CHECK(evaluations == 1 || ++evaluations);
  COPPICE_CHECK(evaluations == 1);
}

COPPICE_PROPERTY(machines_keep_their_promises, (steps, gen::source())) {
  coppice::Machine machine;
  coppice::Pool<int> tokens("token");
  std::set<int> live;
  int next = 0;
  machine.rule("mint").arg("succeeds", gen::boolean()).gives(tokens).does([&](bool succeeds) {
    return succeeds ? std::optional(*live.insert(next++).first) : std::nullopt;
  });
  machine.rule("merge").arg("into", tokens).takes("from", tokens).does([&](int into, int from) {
    COPPICE_CHECK(into != from && live.contains(into) && live.erase(from) == 1);
  });
  machine.rule("guarded")
      .when([&] { return next % 2 == 1; })
      .arg("bound", [&] { return gen::integer(0, next); })
      .when([](int bound) { return bound != 1; })
      .does([&](int bound) { COPPICE_CHECK(next % 2 == 1 && bound <= next && bound != 1); });
  machine.invariant([&] { COPPICE_CHECK(std::set<int>(tokens.begin(), tokens.end()) == live); });
  machine.run(steps);
}
