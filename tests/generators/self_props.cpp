// Coppice tests its own storage and parsers, under ASan and UBSan and in a locale with a decimal comma.
#include <sanitizer/lsan_interface.h>

#include <bit>
#include <clocale>
#include <cmath>
#include <coppice/coppice.hpp>
#include <cstdlib>
#include <locale>

#include "fuzzed/loader.hpp"

namespace gen = coppice::gen;

COPPICE_SETUP() {
  const __lsan::ScopedDisabler glibc_leaks_the_path;
  setenv("LOCPATH", LOCALES, 1);
  std::locale::global(std::locale("de_DE"));
}

COPPICE_PROPERTY(values_round_trip, (scalars, gen::any<loader::Scalars>())) {
  COPPICE_CHECK(std::localeconv()->decimal_point == std::string(","));
  const auto& [wide, narrow, whole, natural, text, bytes] = scalars;
  COPPICE_LABEL("NaN", std::isnan(wide), 0.001);
  COPPICE_LABEL("-0.0", wide == 0 && std::signbit(wide), 0.001);
  COPPICE_LABEL("subnormal", std::fpclassify(wide) == FP_SUBNORMAL, 0.001);
  COPPICE_LABEL("extreme", whole == INT64_MIN || natural == UINT64_MAX, 0.001);
  COPPICE_LABEL("NUL", text.find('\0') != std::string::npos, 0.001);

  // The parser accepts only valid JSON, but for comments.
  const loader::Scalars back = loader::restore(loader::store(scalars));
  COPPICE_CHECK(std::bit_cast<std::uint64_t>(std::get<0>(back)) == std::bit_cast<std::uint64_t>(wide));
  COPPICE_CHECK(std::bit_cast<std::uint32_t>(std::get<1>(back)) == std::bit_cast<std::uint32_t>(narrow));
  COPPICE_CHECK(std::get<2>(back) == whole && std::get<3>(back) == natural);
  COPPICE_CHECK(std::get<4>(back) == text && std::get<5>(back) == bytes);
}

namespace {

void check_example(const std::string& bytes, double least_share_loaded) {
  const std::optional<std::string> rewritten = loader::rewrite_example(bytes);
  COPPICE_LABEL("loads", rewritten.has_value(), least_share_loaded);
  if (rewritten) COPPICE_CHECK(loader::rewrite_example(*rewritten) == rewritten);
}

// Mostly the keys and values that the loader's arguments have, in any arrangement.
coppice::Gen<std::string> json_text() {
  return gen::recursive<std::string>([](const coppice::Gen<std::string>& self) {
    const auto key = gen::element_of({"packet", "kind", "body", "parts", "int8", "float", "string", "hex",
                                      "opaque", "$tree", "$printed", "source", "$more", "$calls"});
    const auto enclosed = [](std::string open, const coppice::Gen<std::string>& item, std::string close) {
      return gen::map(gen::vector(item, 0, 3), [=](const std::vector<std::string>& items) {
        std::string text;
        for (const std::string& next : items) text += (text.empty() ? "" : ",") + next;
        return open + text + close;
      });
    };
    const auto member = gen::map(gen::pair(key, self), [](const std::string& name, const std::string& value) {
      return '"' + name + "\":" + value;
    });
    return gen::one_of(enclosed("{", member, "}"), enclosed("[", self, "]"),
                       gen::string_of("0123456789-+.eE", 1, 24),
                       gen::element_of({"null", "true", "\"data\"", "\"nan:0x7fc00001\"", "\"00ff\""}));
  });
}

}  // namespace

COPPICE_PROPERTY(examples_of_any_bytes, (bytes, gen::string())) { check_example(bytes, 0); }

COPPICE_PROPERTY(examples_of_any_structure, (input, json_text())) {
  check_example("{\"input\":" + input + "}", 0.01);
}

COPPICE_PROPERTY(durations_and_sizes,
                 (text, gen::one_of(gen::string_of("0123456789.,-e hmsKMGiB", 0, 24), gen::string()))) {
  const std::optional<double> seconds = loader::parse_seconds(text);
  COPPICE_LABEL("a duration", seconds.has_value(), 0.01);
  COPPICE_CHECK(!seconds || (std::isfinite(*seconds) && *seconds >= 0));
  const std::optional<std::uint64_t> bytes = loader::parse_bytes(text);
  COPPICE_LABEL("a size", bytes.has_value(), 0.01);
  if (bytes) COPPICE_CHECK(loader::parse_bytes(std::to_string(*bytes)) == bytes);
}
