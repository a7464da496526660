// Its blocks have a header, so it breaks if it is given one of the engine's, or the engine frees one of its
// own.
#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
#include <cstdlib>
#include <new>
#include <thread>

namespace gen = coppice::gen;

namespace {

constexpr std::size_t header_words = 2;
constexpr std::size_t seal = 0x5ea1;

bool fails = false;
long allocations = 0;
long deletions = 0;

}  // namespace

void* operator new(std::size_t size) {
  if (fails) throw std::bad_alloc();
  auto* header = static_cast<std::size_t*>(std::malloc(size + header_words * sizeof size));
  if (header == nullptr) std::abort();
  header[0] = seal;
  __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED);
  return header + header_words;
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  std::size_t* header = static_cast<std::size_t*>(block) - header_words;
  if (header[0] != seal) std::abort();
  __atomic_add_fetch(&deletions, 1, __ATOMIC_RELAXED);
  std::free(header);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

COPPICE_PROPERTY(false_check, (text, gen::string())) {
  fails = true;
  try {
    COPPICE_NOTE(text);
    COPPICE_CHECK(text.size() < 20);
  } catch (const std::bad_alloc&) {
    fails = false;
  }
}

COPPICE_PROPERTY(left_failing, (texts, gen::any<std::vector<std::string>>())) { fails = true; }

COPPICE_PROPERTY(counts_only_the_body, (text, gen::string()), (source, gen::source())) {
  const long before = allocations + deletions;
  COPPICE_LABEL("a label with a name that is too long for a small string", text.empty());
  COPPICE_KEYFRAME("a key-frame with a name that is too long for a small string", text.size() > 3);
  coppice::target(static_cast<double>(text.size()));
  source.more();
  text = {};
  text.shrink_to_fit();
  COPPICE_CHECK(allocations + deletions == before);

  const long made = allocations;
  text.assign(100, 'x');
  std::thread([] {}).join();
  COPPICE_CHECK(allocations == made + 2);
}

COPPICE_PROPERTY(machine_fails_on_purpose, (source, gen::source())) {
  fails = false;
  coppice::Machine machine;
  machine.rule("arm").does([] { fails = true; });
  machine.rule("use").arg("text", gen::string(20, 40)).does([](const std::string& text) {
    try {
      std::string copy = text;
      COPPICE_CHECK(!fails && copy.append("x") != text);
    } catch (const std::bad_alloc&) {
      COPPICE_CHECK(fails);
    }
  });
  machine.run(source);
}
