#include "base/encoding.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

// The C library's. The first <iconv.h> may be GNU libiconv's, as under conda, which a test does not link.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* converter, char** from, std::size_t* unread, char** to, std::size_t* room);
int iconv_close(void* converter);
}

namespace coppice::detail {

std::string to_utf8(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool is_utf32 = bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv);
  if (!is_utf32 && !bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
    return std::string(bytes);

  const char* const encoding = is_utf32 ? "UTF-32" : "UTF-16";
  void* const converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw Error(concat("iconv cannot read ", encoding, " here; save it as UTF-8"));
  std::string text(2 * bytes.size(), '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0)
    throw Error(concat("byte ", bytes.size() - unread, ": the ", encoding, " text is damaged or cut off"));
  return text.erase(text.size() - room);
}

}  // namespace coppice::detail
