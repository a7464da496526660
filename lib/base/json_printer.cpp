// Writes JSON values as text.
#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t pretty_columns = 100;

void write_json_escape(std::string& out, char32_t code) {
  switch (code) {
    case '\n': out += "\\n"; break;
    case '\r': out += "\\r"; break;
    case '\t': out += "\\t"; break;
    default: out += "\\u" + to_hex(concat(static_cast<char>(code >> 8), static_cast<char>(code)));
  }
}

// Nothing that needs an escape begins with one of these. Megabytes of hex pass between the processes.
bool is_plain_letter(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z');
}

void write_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (true) {
    const auto plain =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain_letter) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::size_t length = utf8_sequence_length(text);
    if (length == 0) {
      append_utf8(out, U'\uFFFD');
    } else if (starts_with_control(text) || text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
      write_json_escape(out, first_code_point(text));  // A JUnit file cannot hold the last two.
    } else {
      if (text[0] == '"' || text[0] == '\\') out += '\\';
      out += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  out += '"';
}

struct JsonLine {
  std::string& out;
  std::string_view comma;
  std::string_view colon;
  std::size_t limit;  // Giving up once `out` is this long keeps pretty printing linear.

  bool write(const Json& value) {
    if (out.size() > limit) return false;
    switch (value.kind()) {
      case Json::Kind::null: out += "null"; break;
      case Json::Kind::boolean: out += value.as_bool() ? "true" : "false"; break;
      case Json::Kind::number: out += value.spelling(); break;
      case Json::Kind::string: write_json_string(out, value.text()); break;
      case Json::Kind::array:
        out += '[';
        for (const Json& item : value.items()) {
          if (&item != value.items().data()) out += comma;
          if (!write(item)) return false;
        }
        out += ']';
        break;
      case Json::Kind::object:
        out += '{';
        for (const Json::Member& member : value.members()) {
          if (&member != value.members().data()) out += comma;
          write_json_string(out, member.first);
          out += colon;
          if (!write(member.second)) return false;
        }
        out += '}';
        break;
    }
    return out.size() <= limit;
  }
};

class JsonPage {
 public:
  void write(const Json& value, std::size_t depth) {
    const std::size_t start = out_.size();
    if (write_on_this_line(value) || !has_parts(value)) return;
    out_.resize(start);
    if (value.is_array()) {
      write_items(value.items(), depth);
    } else {
      write_members(value.members(), depth);
    }
  }

  std::string take() { return std::move(out_); }

 private:
  static bool has_parts(const Json& value) {
    return (value.is_array() && !value.items().empty()) || (value.is_object() && !value.members().empty());
  }

  bool write_on_this_line(const Json& value) {
    const std::size_t last_column = line_start_ + pretty_columns - 1;  // A comma may follow.
    JsonLine{out_, ", ", ": ", has_parts(value) ? last_column : std::string::npos}.write(value);
    return out_.size() <= last_column;
  }

  // Numbers fill their lines, so that a long list of them does not take a line each.
  void write_items(const std::vector<Json>& items, std::size_t depth) {
    out_ += '[';
    const Json* previous = nullptr;
    for (const Json& item : items) {
      if (previous != nullptr) out_ += ',';
      if (previous != nullptr && previous->is_number() && item.is_number() &&
          out_.size() + item.spelling().size() + 2 <= line_start_ + pretty_columns) {
        out_ += ' ';
      } else {
        start_line(depth + 1);
      }
      write(item, depth + 1);
      previous = &item;
    }
    start_line(depth);
    out_ += ']';
  }

  void write_members(const std::vector<Json::Member>& members, std::size_t depth) {
    out_ += '{';
    for (const Json::Member& member : members) {
      if (&member != members.data()) out_ += ',';
      start_line(depth + 1);
      write_json_string(out_, member.first);
      out_ += ": ";
      write(member.second, depth + 1);
    }
    start_line(depth);
    out_ += '}';
  }

  void start_line(std::size_t depth) {
    out_ += '\n';
    line_start_ = out_.size();
    out_.append(2 * depth, ' ');
  }

  std::string out_;
  std::size_t line_start_ = 0;
};

}  // namespace

std::string Json::compact() const {
  std::string out;
  JsonLine{out, ",", ":", std::string::npos}.write(*this);
  return out;
}

std::string Json::pretty() const {
  JsonPage page;
  page.write(*this, 0);
  return page.take();
}

}  // namespace coppice::detail
