// Pairs of properties: `x` before an edit, and `x_edited` after it. Each is false, and prints what it
// received.
#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
#include <cstdio>

namespace gen = coppice::gen;

namespace before {
struct Put {
  int key;
};
struct Get {
  int key;
};
struct Request {
  std::string colour;
  std::variant<Put, Get> command;
  int size;
  int level;
};
COPPICE_DERIVE(Put, key)
COPPICE_DERIVE(Get, key)
COPPICE_DERIVE(Request, colour, command, size, level)
}  // namespace before

namespace after {
struct Request {
  int retries = 3;
  std::string colour;
  std::variant<before::Get, before::Put> command;
  int size = 0;
  int level = 0;
};
COPPICE_DERIVE(Request, retries, colour, command, size, level)
}  // namespace after

void check_request(const auto& request) {
  const bool gets = std::holds_alternative<before::Get>(request.command);
  std::printf("received %s %s %d %d\n", request.colour.c_str(), gets ? "get" : "put", request.size,
              request.level);
  COPPICE_CHECK(!(request.colour == "blue" && gets && request.size >= 14 && request.level >= 90));
}

COPPICE_PROPERTY(request,
                 (request,
                  gen::record<before::Request>(
                      gen::field(&before::Request::colour, gen::element_of({"red", "green", "blue"})),
                      gen::field(&before::Request::size,
                                 gen::map(gen::integer(0, 20), [](int half) { return 2 * half; })),
                      gen::field(&before::Request::level, gen::integer(0, 100))))) {
  check_request(request);
}

COPPICE_PROPERTY(request_edited,
                 (request, gen::record<after::Request>(
                               gen::field(&after::Request::colour, gen::element_of({"blue", "red", "green"})),
                               gen::field(&after::Request::size,
                                          gen::map(gen::integer(0, 20), [](int third) { return 3 * third; })),
                               gen::field(&after::Request::level, gen::integer(0, 9))))) {
  std::printf("retries %d\n", request.retries);
  check_request(request);
}

template <int Scale>
class Money {
 public:
  Money() = default;
  explicit Money(int amount) : cents_(amount * Scale) {}
  int cents() const { return cents_; }
  friend std::ostream& operator<<(std::ostream& out, const Money& money) {
    return out << money.cents_ << " cents";
  }

 private:
  int cents_ = 0;
};

class DerivedMoney {
 public:
  DerivedMoney() = default;
  explicit DerivedMoney(int amount) : cents_(amount * 100) {}
  int cents() const { return cents_; }

 private:
  int cents_ = 0;
  friend COPPICE_DERIVE(DerivedMoney, cents_)
};

template <class T>
auto amounts() {
  return gen::map(gen::integer(0, 50), [](int amount) { return T(amount); });
}

COPPICE_PROPERTY(money, (price, amounts<Money<100>>())) { COPPICE_CHECK(price.cents() < 700); }
COPPICE_PROPERTY(money_edited, (price, amounts<Money<10>>())) { COPPICE_CHECK(price.cents() < 700); }
COPPICE_PROPERTY(money_derived, (price, amounts<DerivedMoney>())) { COPPICE_CHECK(price.cents() < 700); }

void simulate(const coppice::Source& source, bool has_jitter) {
  int backlog = 0;
  while (source.more()) {
    if (has_jitter) source.draw("jitter", gen::integer(0, 9));
    if (source.draw("drop", gen::boolean())) backlog += source.draw("size", gen::integer(1, 3));
    COPPICE_CHECK(backlog != 6);
  }
}

COPPICE_PROPERTY(network, (source, gen::source())) { simulate(source, false); }
COPPICE_PROPERTY(network_edited, (source, gen::source())) { simulate(source, true); }

// Closing a file that was written twice fails, once an older file has been closed.
void run_files(const coppice::Source& source, bool edited) {
  coppice::Machine machine;
  coppice::Pool<std::unique_ptr<int>> files("file");
  int closed = 0;
  const auto add_open = [&] {
    machine.rule("open").arg("name", gen::string(1, 3)).gives(files).does([](const std::string&) {
      return std::make_unique<int>();
    });
  };
  if (edited) machine.rule("sync").arg("file", files).does([](auto&) {});
  if (!edited) add_open();
  machine.rule("write")
      .arg("file", files)
      .arg("size", gen::integer(0, 99))
      .when([](const auto&, int size) { return size % 2 == 1; })
      .does([](auto& file, int size) { *file += size > 50 ? 1 : 0; });
  machine.rule("close").takes("file", files).does([&](std::unique_ptr<int> file) {
    COPPICE_CHECK(closed++ == 0 || *file < 2);
  });
  if (edited) add_open();
  machine.run(source);
}

COPPICE_PROPERTY(files, (steps, gen::source())) { run_files(steps, false); }
COPPICE_PROPERTY(files_edited, (steps, gen::source())) { run_files(steps, true); }

COPPICE_PROPERTY(crashing_machine, (steps, gen::source())) {
  coppice::Machine machine;
  int depth = 0;
  machine.rule("push").does([&] { ++depth; });
  machine.rule("peek")
      .when([&] { return depth > 0; })
      .arg("at", [&] { return gen::integer(0, depth - 1); })
      .does([](int at) {
        if (at == 2) __builtin_trap();
      });
  machine.run(steps);
}

COPPICE_PROPERTY(broken_invariant, (steps, gen::source())) {
  coppice::Machine machine;
  coppice::Pool<int> numbers("n");
  numbers.add(1);
  machine.rule("sum").arg("a", numbers).arg("b", numbers).gives(numbers).does([](int a, int b) {
    return a + b;
  });
  machine.invariant([&] {
    for (const int number : numbers) COPPICE_CHECK(number < 4);
  });
  machine.run(steps);
}

COPPICE_PROPERTY(stuck_machine, (steps, gen::source())) {
  coppice::Machine machine;
  machine.rule("never").when([] { return false; }).does([] {});
  machine.run(steps);
}

COPPICE_PROPERTY(assuming, (number, gen::integer(0, 9))) { COPPICE_ASSUME(number != 4); }

COPPICE_PROPERTY(operands) {
  struct Unprintable {
    Unprintable() {}
    bool operator==(const std::vector<int>&) { return false; }
  } left;
  COPPICE_NOTE(std::optional<Money<1>>(5));
  COPPICE_CHECK(left == std::vector<int>{1, 2});
}
