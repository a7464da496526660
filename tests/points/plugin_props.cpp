#include <dlfcn.h>

#include <coppice/coppice.hpp>
#include <cstdlib>
#include <string>

namespace gen = coppice::gen;

namespace {

struct Plugin {
  explicit Plugin(const std::string& name)
      : handle(dlopen((PLUGINS "/lib" + name + "_plugin.so").c_str(), RTLD_NOW)) {}
  Plugin(const Plugin&) = delete;
  ~Plugin() { dlclose(handle); }

  bool unlocks(const std::string& text) const {
    return reinterpret_cast<bool (*)(const char*, std::size_t)>(dlsym(handle, "unlocks"))(text.data(),
                                                                                          text.size());
  }
  int call(const char* function) const { return reinterpret_cast<int (*)()>(dlsym(handle, function))(); }

  void* handle;
};

const Plugin* opened_in_setup = nullptr;

}  // namespace

COPPICE_SETUP() {
  if (const char* name = std::getenv("OPEN")) opened_in_setup = new Plugin(name);
}

COPPICE_PROPERTY(kept_open, (text, gen::string())) { COPPICE_CHECK(!opened_in_setup->unlocks(text)); }
COPPICE_PROPERTY(plain_reopened, (text, gen::string())) { COPPICE_CHECK(!Plugin("plain").unlocks(text)); }

// CALLS holds pairs of digits. Each plugin is closed before the next is opened, so they take turns at one
// address.
COPPICE_PROPERTY(calls, (x, gen::integer(0, 0))) {
  constexpr const char* plugins[] = {"left", "right"};
  constexpr const char* functions[] = {"near_function", "far_function"};
  for (const char* step = std::getenv("CALLS"); *step != '\0'; step += 2)
    Plugin(plugins[step[0] - '0']).call(functions[step[1] - '0']);
}
