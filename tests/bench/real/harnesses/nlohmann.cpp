// The first byte chooses one of nlohmann_json's binary formats. What it reads survives being written as CBOR.
#include <nlohmann/json.hpp>

#include "../harness.hpp"

using nlohmann::json;

namespace {

// A few bytes can announce billions of elements, so the reader first runs without building them.
struct Measure final : json::json_sax_t {
  int left = 256;

  bool null() override { return --left > 0; }
  bool boolean(bool /*value*/) override { return null(); }
  bool number_integer(json::number_integer_t /*value*/) override { return null(); }
  bool number_unsigned(json::number_unsigned_t /*value*/) override { return null(); }
  bool number_float(json::number_float_t /*value*/, const std::string& /*text*/) override { return null(); }
  bool string(std::string& /*value*/) override { return null(); }
  bool binary(json::binary_t& /*value*/) override { return null(); }
  bool key(std::string& /*value*/) override { return null(); }
  bool start_object(std::size_t /*size*/) override { return null(); }
  bool start_array(std::size_t /*size*/) override { return null(); }
  bool end_object() override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const json::exception& /*error*/) override {
    return false;
  }
};

}  // namespace

void exercise(std::string_view data) {
  using Format = json::input_format_t;
  constexpr Format formats[] = {Format::cbor, Format::ubjson, Format::bson, Format::bjdata};
  if (data.empty()) return;
  const Format format = formats[static_cast<unsigned char>(data[0]) % std::size(formats)];
  data.remove_prefix(1);
  if (Measure measure; !json::sax_parse(data, &measure, format)) return;
  const json value = format == Format::cbor     ? json::from_cbor(data)
                     : format == Format::ubjson ? json::from_ubjson(data)
                     : format == Format::bson   ? json::from_bson(data)
                                                : json::from_bjdata(data);
  const std::vector<std::uint8_t> written = json::to_cbor(value);
  const json again = json::from_cbor(written, true, true, json::cbor_tag_handler_t::store);
  const auto text_of = [](const json& any) {
    return any.dump(-1, ' ', true, json::error_handler_t::replace);
  };
  assert(text_of(again) == text_of(value));
  json::to_ubjson(value, true, true);
}
