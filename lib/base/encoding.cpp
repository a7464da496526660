// Recognises wide text by its byte-order mark, or by the zero bytes of a first letter in ASCII.
#include "base/encoding.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

struct WideEncoding {
  std::size_t unit_bytes;
  bool big_endian;

  char32_t unit_at(std::string_view bytes, std::size_t offset) const {
    if (offset + unit_bytes > bytes.size()) refuse(offset);
    char32_t unit = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      unit = unit << 8 | static_cast<unsigned char>(bytes[offset + (big_endian ? i : unit_bytes - 1 - i)]);
    }
    return unit;
  }

  bool opens(std::string_view bytes) const {
    if (bytes.size() < unit_bytes) return false;
    const char32_t first = unit_at(bytes, 0);
    return first == 0xFEFF || (first > 0 && first < 0x80);
  }

  std::string decode(std::string_view bytes) const {
    std::string text;
    for (std::size_t offset = 0; offset < bytes.size(); offset += unit_bytes) {
      char32_t code_point = unit_at(bytes, offset);
      if (code_point >= 0xD800 && code_point < 0xDC00) {
        offset += unit_bytes;
        const char32_t low = unit_at(bytes, offset);
        if (low < 0xDC00 || low > 0xDFFF) refuse(offset);
        code_point = 0x10000 + ((code_point - 0xD800) << 10) + (low - 0xDC00);
      }
      if ((code_point >= 0xDC00 && code_point <= 0xDFFF) || code_point > 0x10FFFF) refuse(offset);
      append_utf8(text, code_point);
    }
    return text;
  }

  [[noreturn]] void refuse(std::size_t offset) const {
    throw Error(concat("byte ", offset, ": the UTF-", 8 * unit_bytes, " text is damaged or cut off"));
  }
};

std::string without_byte_order_mark(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (encoding.opens(bytes)) return without_byte_order_mark(encoding.decode(bytes));
  }
  return without_byte_order_mark(std::string(bytes));
}

}  // namespace coppice::detail
