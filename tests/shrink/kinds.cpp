// False properties for each kind of value that the challenge leaves out. kinds.json holds their minima.
#include <algorithm>
#include <cmath>
#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace gen = coppice::gen;

namespace {

struct Box {
  int width = 0;
  int height = 0;
  int depth = 0;
};
COPPICE_DERIVE(Box, width, height, depth)

bool is_ascii(const std::string& text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 128; });
}

}  // namespace

COPPICE_PROPERTY(whole_float, (x, gen::any<double>())) { COPPICE_CHECK(!(x > 100.5)); }

COPPICE_PROPERTY(fraction, (x, gen::floating(0.0, 10.0))) { COPPICE_CHECK(x < 2.25 || x >= 3); }

COPPICE_PROPERTY(not_finite, (x, gen::any<float>())) { COPPICE_CHECK(std::isfinite(x)); }

COPPICE_PROPERTY(negative_threshold, (x, gen::any<int>())) { COPPICE_CHECK(x > -500 && x < 100000); }

COPPICE_PROPERTY(remainder, (x, gen::any<unsigned>())) { COPPICE_CHECK(x < 1000 || x % 97 != 13); }

COPPICE_PROPERTY(bit_mask, (x, gen::any<std::uint64_t>())) { COPPICE_CHECK((x & 0x100234) != 0x100204U); }

COPPICE_PROPERTY(odd_filter, (x, gen::filter(gen::any<int>(), [](int x) { return x % 2 != 0; }))) {
  COPPICE_CHECK(x <= 1001);
}

COPPICE_PROPERTY(sparse_assumption, (x, gen::integer(0, 1000000))) {
  COPPICE_ASSUME(x % 7 == 0);
  COPPICE_CHECK(x < 5000);
}

COPPICE_PROPERTY(product, (a, gen::integer(0, 1000)), (b, gen::integer(0, 1000))) {
  COPPICE_CHECK(a * b < 5000);
}

COPPICE_PROPERTY(ordered_pair, (a, gen::any<int>()), (b, gen::any<int>())) { COPPICE_CHECK(a <= b); }

COPPICE_PROPERTY(sum, (list, gen::vector(gen::integer(0, 100)))) {
  int total = 0;
  for (const int value : list) total += value;
  COPPICE_CHECK(total < 250);
}

COPPICE_PROPERTY(substring, (text, gen::string())) {
  COPPICE_CHECK(text.find('!') == std::string::npos || text.size() < 3);
}

COPPICE_PROPERTY(alphabet, (text, gen::string_of("xyz", 2, 20))) {
  COPPICE_CHECK(std::ranges::count(text, 'z') < 1);
}

COPPICE_PROPERTY(wide_character, (text, gen::utf8())) { COPPICE_CHECK(is_ascii(text)); }

COPPICE_PROPERTY(equal_strings, (a, gen::string()), (b, gen::string())) {
  COPPICE_CHECK(a.size() < 2 || a != b);
}

COPPICE_PROPERTY(unsorted_bytes, (data, gen::bytes())) { COPPICE_CHECK(std::ranges::is_sorted(data)); }

COPPICE_PROPERTY(earlier_alternative, (value, gen::any<std::variant<Box, int>>()),
                 (flag, gen::integer(0, 1000))) {
  COPPICE_CHECK(flag < 990);
}

COPPICE_PROPERTY(nothing_first, (a, gen::optional(gen::any<int>())), (b, gen::optional(gen::any<int>()))) {
  COPPICE_CHECK(!a && !b);
}

COPPICE_PROPERTY(counted_draws, (source, gen::source())) {
  const int count = source.draw("count", gen::integer(0, 50));
  for (int i = 0; i < count; ++i) COPPICE_CHECK(source.draw("value", gen::integer(0, 1000)) < 900);
}

// A run of losses as long as the patience, the last of them late, loses the message.
COPPICE_PROPERTY(simulation, (source, gen::source())) {
  const int patience = source.draw("patience", gen::integer(3, 6));
  int losses = 0;
  while (source.more()) {
    const int delay = source.draw("delay", gen::integer(0, 100));
    losses = source.draw("lost", gen::boolean()) ? losses + 1 : 0;
    COPPICE_CHECK(losses < patience || delay < 40);
  }
}

// Steps name earlier results by index. Closing a file that was written twice is the bug.
COPPICE_PROPERTY(state_machine, (source, gen::source())) {
  std::vector<int> writes;
  while (source.more()) {
    const int rule = source.draw("rule", gen::integer(0, 2));
    if (rule == 0 || writes.empty()) {
      writes.push_back(0);
      continue;
    }
    int& written = writes[source.draw("file", gen::integer<std::size_t>(0, writes.size() - 1))];
    if (rule == 1) ++written;
    COPPICE_CHECK(rule != 2 || written < 2 || &written == &writes.front());
  }
}

// Neither a write nor its sync can be deleted, but one call does the work of both.
COPPICE_PROPERTY(one_call_for_two, (source, gen::source())) {
  int buffered = 0;
  int large_writes = 0;
  coppice::Machine machine;
  machine.rule("write").arg("size", gen::integer(0, 99)).does([&](int size) { buffered = size; });
  machine.rule("sync").does([&] { large_writes += std::exchange(buffered, 0) >= 50 ? 1 : 0; });
  machine.rule("write_through").arg("size", gen::integer(0, 50)).does([&](int size) {
    large_writes += size == 50 ? 1 : 0;
  });
  machine.invariant([&] { COPPICE_CHECK(large_writes < 2); });
  machine.run(source);
}
