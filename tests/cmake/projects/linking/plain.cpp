#include <coppice/coppice.hpp>
#include <cstdlib>

#ifdef NDEBUG
#error "No header of the prebuilt library is included here, so assert should be on"
#endif

namespace gen = coppice::gen;

bool is_password(const char* text);

COPPICE_PROPERTY(guesses, (text, gen::string(4, 4))) { COPPICE_CHECK(!is_password(text.c_str())); }

struct Stack {
  std::vector<int> items{1};
};

COPPICE_PROPERTY_F(Stack, fresh_fixture, (n, gen::any<int>())) {
  items.push_back(n);
  COPPICE_CHECK(items.size() == 2);
}

COPPICE_TYPED_PROPERTY(copies, (int, std::string), (values, gen::any<std::vector<T>>())) {
  COPPICE_CHECK(std::vector<T>(values) == values);
}
COPPICE_SETTINGS(copies, .budget = "0", .jobs = 3);

static const char* limit() { return std::getenv("LIMIT") != nullptr ? std::getenv("LIMIT") : "1G"; }
COPPICE_SETTINGS(fresh_fixture, .memory_limit = limit())
