// It builds no value, and gives up on a long document: a few bytes of UBJSON can stand for billions of nulls.
#include "documents.hpp"

#include <nlohmann/json.hpp>

namespace {

using nlohmann::json;

class Counter final : public json::json_sax_t {
 public:
  bool null() override { return count(0); }
  bool boolean(bool) override { return count(0); }
  bool number_integer(number_integer_t) override { return count(0); }
  bool number_unsigned(number_unsigned_t) override { return count(0); }
  bool number_float(number_float_t, const string_t&) override { return count(0); }
  bool string(string_t&) override { return count(0); }
  bool binary(binary_t&) override { return count(0); }
  bool key(string_t&) override { return count(0); }
  bool start_object(std::size_t) override { return count(1); }
  bool end_object() override { return count(-1); }
  bool start_array(std::size_t) override { return count(1); }
  bool end_array() override { return count(-1); }
  bool parse_error(std::size_t, const std::string&, const json::exception&) override { return false; }

  int depth() const { return depth_; }

 private:
  bool count(int opened) {
    depth_ += opened;
    return ++events_ < 200;
  }

  int depth_ = 0;
  int events_ = 0;
};

}  // namespace

int unclosed_containers(int format, const std::vector<std::uint8_t>& document) {
  Counter counter;
  return json::sax_parse(document, &counter, static_cast<json::input_format_t>(format)) ? counter.depth() : 0;
}
