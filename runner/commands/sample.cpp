// coppice sample: shows what a property's generators make.
#include "runner/binary/symbols.hpp"
#include "runner/commands/properties.hpp"
#include "runner/plan/options.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t max_samples = 1'000'000;

int print_samples(const Arguments& arguments) {
  const TestBinary binary = TestBinary::load(*arguments.get("test-binary"));
  const std::uint64_t count = parse_count(arguments.get("--count").value_or("10"), "--count");
  if (count > max_samples) throw Error(concat("--count: that is too many; ask for at most ", max_samples));
  const std::uint64_t seed = read_seed(arguments);
  Observer silent;
  DebugSymbols symbols;
  for (const PropertyInfo& property : chosen_properties(arguments, binary)) {
    print_aside(concat(full_name({binary.target(), property.name}), ", seed ", seed));
    Session session(binary, property, read_limits(arguments, binary.configured_for(property.name)), silent,
                    symbols);
    for (const Json& input : session.sample(count, seed)) print_line(input.compact());
  }
  return exit_passed;
}

}  // namespace

Command sample_command() {
  std::vector<Parameter> parameters = property_parameters();
  parameters.push_back({"--count", "N", "Inputs for each property; 10 unless given"});
  parameters.push_back({"--seed", "N", "Random unless given (COPPICE_SEED)"});
  return {"sample", "Print fresh inputs of a test binary's properties, one a line", parameters,
          print_samples};
}

}  // namespace coppice::detail
