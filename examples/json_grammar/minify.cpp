#include "minify.hpp"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

using namespace rapidjson;

#ifdef CHECK_ENCODING
constexpr unsigned write_flags = kWriteValidateEncodingFlag;
#else
constexpr unsigned write_flags = kWriteNoFlags;
#endif

std::optional<std::string> minify(std::string_view json) {
  MemoryStream in(json.data(), json.size());
  StringBuffer out;
  Writer<StringBuffer, UTF8<>, UTF8<>, CrtAllocator, write_flags> writer(out);
  if (Reader().Parse<kParseValidateEncodingFlag>(in, writer).IsError()) return std::nullopt;
  return std::string(out.GetString(), out.GetSize());
}
