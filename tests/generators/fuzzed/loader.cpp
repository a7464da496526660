#include "loader.hpp"

#include "base/error.hpp"
#include "base/example.hpp"
#include "base/units.hpp"
#include "coppice/coppice.hpp"
#include "value/arguments.hpp"
#include "value/building.hpp"

namespace loader {
namespace {

using namespace coppice::detail;
namespace gen = coppice::gen;

enum class Kind { ping, data };
COPPICE_DERIVE_ENUM(Kind, ping, data)

struct Packet {
  Kind kind;
  std::variant<std::int8_t, float, std::string> body;
  std::vector<std::optional<Packet>> parts;
};
COPPICE_DERIVE(Packet, kind, body, parts)

struct Opaque {};

const Spec& arguments() {
  static const auto packet = gen::any<Packet>();
  static const auto opaque = gen::map(gen::element_of({1, 2}), [](int) { return Opaque(); });
  static const auto source = gen::source();
  static const SpecHandle spec = [] {
    const SpecHandle record;
    add_argument(*record, "packet", Access::spec(packet));
    add_argument(*record, "opaque", Access::spec(opaque));
    add_argument(*record, "source", Access::spec(source));
    return record;
  }();
  return *spec;
}

template <class Work>
auto unless_refused(Work work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::string store(const Scalars& scalars) {
  const ScratchScope scratch;
  return write_value_json(type_spec<Scalars>(), write_value(scalars)).pretty();
}

Scalars restore(std::string_view text) {
  const ScratchScope scratch;
  Reading reading;
  return Type<Scalars>::read(read_value_json(type_spec<Scalars>(), Json::parse(text), "scalars", reading));
}

std::optional<std::string> rewrite_example(std::string_view bytes) {
  return unless_refused([&] {
    const ScratchScope scratch;
    building.start(Filling::stored);
    Example example = parse_example(bytes, "example.json");
    if (example.input)
      example.input =
          write_arguments(arguments(), read_arguments(arguments(), *example.input, {}).tree, UserCode::run);
    return example.to_json().pretty();
  });
}

std::optional<double> parse_seconds(std::string_view text) {
  return unless_refused([&] { return parse_duration(text, "--budget").count(); });
}

std::optional<std::uint64_t> parse_bytes(std::string_view text) {
  return unless_refused([&] { return parse_size(text, "--memory-limit"); });
}

}  // namespace loader
