#include "runner/project/shard.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "runner/project/archive.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t max_shards = 1'000'000;

struct Shard {
  std::uint64_t number;  // From 1.
  std::uint64_t count;
};

// Some schedulers count from 0 and some from 1. With 0 standing for N, both get every share.
std::optional<Shard> read_shard(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.get("--shard");
  if (!text) return std::nullopt;
  const std::size_t slash = text->find('/');
  if (slash != std::string::npos) {
    const std::uint64_t number = parse_count(text->substr(0, slash), "--shard");
    const std::uint64_t count = parse_count(text->substr(slash + 1), "--shard");
    if (count > 0 && count <= max_shards && number <= count)
      return Shard{number == 0 ? count : number, count};
  }
  throw Error(concat("--shard: \"", excerpt(*text), "\" is no share; write it like 2/4, the second of four"));
}

// An Archive goes on without a database, and these uses cannot.
void require_store(const DatabaseChoice& choice, const TestBinary& binary, std::string_view flag,
                   const std::function<void(Store&)>& action) {
  Archive archive(choice, binary);
  std::string problem;
  const bool opened = archive.write([&](Store& store) {
    try {
      action(store);
    } catch (const Error& error) {
      problem = error.what();
    }
  });
  if (!opened)
    problem =
        choice.none ? "it needs a database, so leave out `--db none`" : join(archive.take_problems(), " ");
  if (!problem.empty()) throw Error(concat(flag, ": ", problem));
}

}  // namespace

Parameter shard_parameter() {
  return {"--shard", "I/N", "Run one of N independent shares, with a seed and a database of its own"};
}

Parameter from_parameter() { return {"--from", "FILE", "Merge this export into the database first"}; }

std::uint64_t seed_for_shard(std::uint64_t seed, const Arguments& arguments) {
  const std::optional<Shard> shard = read_shard(arguments);
  return shard ? mix(seed, shard->number) >> 11 : seed;  // 53 bits stay exact in any reader of JSON.
}

std::size_t first_for_shard(std::size_t count, const Arguments& arguments) {
  const std::optional<Shard> shard = read_shard(arguments);
  return shard ? (shard->number - 1) * count / shard->count : 0;
}

DatabaseChoice prepare_database(const Arguments& arguments, const TestBinary& binary) {
  DatabaseChoice choice = choose_database(arguments);
  if (const std::optional<Shard> shard = read_shard(arguments);
      shard && !choice.none && choice.path.empty()) {
    const std::string build_dir = binary.settings.get("build_dir");
    choice.path = absolute_path(concat(path_exists(build_dir) ? build_dir : parent_of(binary.path),
                                       "/coppice-shards/", shard->number, "-of-", shard->count, ".db"));
  }
  for (const std::string& path : arguments.all("--from"))
    require_store(choice, binary, "--from", [&](Store& store) { store.merge(path); });
  return choice;
}

void export_shard(const DatabaseChoice& choice, const TestBinary& binary, const std::string& path) {
  require_store(choice, binary, "--export", [&](Store& store) { store.export_to(path); });
}

}  // namespace coppice::detail
