// These files report no size, so they are read to their end.
#include "coverage/system_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace coppice::detail {

std::optional<std::string> read_system_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::string text;
  char chunk[4096];
  for (ssize_t size = 0; (size = read(descriptor, chunk, sizeof chunk)) > 0;) {
    text.append(chunk, static_cast<std::size_t>(size));
  }
  close(descriptor);
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

unsigned long long status_number(const std::string& path, const std::string& field, int base) {
  const std::string status = read_system_file(path).value_or("");
  const std::string label = "\n" + field + ":";
  const std::size_t position = status.find(label);
  if (position == std::string::npos) return 0;
  return std::strtoull(status.c_str() + position + label.size(), nullptr, base);
}

}  // namespace coppice::detail
