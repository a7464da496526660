// Properties whose failures only the whole declared domain, a seed or a comparison's operand leads to.
#include <coppice/coppice.hpp>
#include <cstdlib>
#include <set>
#include <span>

namespace gen = coppice::gen;

enum class Operation { add, subtract, multiply };
COPPICE_DERIVE_ENUM(Operation, add, subtract)
struct Request {
  int size;
  int added_later;
};
COPPICE_DERIVE(Request, size)

COPPICE_PROPERTY(stale, (request, gen::any<Request>()), (source, gen::source())) {
  source.draw("operation", gen::any<Operation>());
}

COPPICE_PROPERTY(past_a_view, (text, gen::any<std::string_view>())) {
  if (text.ends_with('{')) COPPICE_CHECK(text.data()[text.size()] != 1);
}

COPPICE_PROPERTY(past_an_empty_view, (numbers, gen::any<std::span<const char>>())) {
  if (numbers.empty()) COPPICE_CHECK(*numbers.data() != 1);
}

COPPICE_PROPERTY(within_views, (words, gen::any<std::span<const std::string_view>>())) {
  for (const std::string_view word : words) COPPICE_CHECK(std::string(word) == word);
}

// The search learns nothing from a comparison of these.
[[gnu::noinline]] static std::size_t digest(std::string_view text) {
  return std::hash<std::string_view>()(text);
}
static bool is_secretly(std::size_t number, std::string_view text) {
  return digest(std::to_string(number)) == digest(text);
}

COPPICE_PROPERTY(greatest_length, (other, gen::string(0, 5000)),
                 (text, gen::optional(gen::string(0, 20'001)))) {
  COPPICE_CHECK(!text || !is_secretly(text->size(), "20001"));
}

COPPICE_PROPERTY(power_of_two, (source, gen::source())) {
  COPPICE_CHECK(
      !is_secretly(source.draw("set", gen::container<std::set>(gen::any<int>(), 0, 3000)).size(), "2048"));
}

COPPICE_PROPERTY(operands, (line, gen::matching(R"([a-z](\w|-)* = (0|[1-9]\d{0,8}))"))) {
  if (line.starts_with("time-out "))
    COPPICE_CHECK(std::atol(line.c_str() + line.find('=') + 1) != 31'536'000);
}

static const auto even = gen::map(gen::integer(0, 100'000'000), [](int half) { return 2 * half + 1000; });

COPPICE_PROPERTY(mapped, (pairs, gen::vector(gen::pair(even, gen::integer(0, 9))))) {
  for (const auto& [number, digit] : pairs) COPPICE_CHECK(!is_secretly(number, "77777778") || digit != 7);
}

COPPICE_PROPERTY(mapped_draw, (source, gen::source())) {
  const int number = source.draw("number", even);
  const int digit = source.draw("digit", gen::integer(0, 9));
  COPPICE_CHECK(!is_secretly(number, "77777778") || digit != 7);
}

COPPICE_PROPERTY(seeded,
                 (name, gen::seeded(gen::matching("[a-z]+=\\d"), {"first=0", "open=1", "sesame=1"}))) {
  COPPICE_CHECK(digest(name.substr(0, name.size() - 1)) != digest("sesame=") || name.back() != '7');
}

COPPICE_PROPERTY(bad_seed, (digit, gen::seeded(gen::integer(0, 9), {10}))) {}

COPPICE_PROPERTY(sample_file, (digit, gen::integer(0, 9)), (name, gen::matching("[a-z]+=\\d"))) {
  COPPICE_CHECK(digest(name) != digest("sample=1") || digit != 7);
}

COPPICE_PROPERTY(dictionary_word, (name, gen::matching("[a-z][a-z]*=\\d"))) {
  COPPICE_CHECK(digest(name.substr(0, name.size() - 2)) != digest("keyword"));
}

COPPICE_PROPERTY(small, (flag, gen::boolean()), (order, gen::permutation({1, 2, 3})),
                 (word, gen::matching("a|b?c")),
                 (below, gen::bind(gen::integer(0, 2), [](int most) { return gen::integer(0, most); }))) {
  static std::set<std::tuple<bool, std::vector<int>, std::string, int>> seen;
  seen.emplace(flag, order, word, below);
  coppice::target(seen.size(), "distinct");
}

COPPICE_PROPERTY(small_by_chance, (flag, gen::boolean())) { COPPICE_CHECK(std::rand() % 500 != 0); }
