// Escapes text, and puts elements together.
#include "runner/html/markup.hpp"

#include "base/text.hpp"

namespace coppice::detail {

Html::Html(const std::string& text) {
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': markup_ += "&amp;"; break;
      case '<': markup_ += "&lt;"; break;
      case '>': markup_ += "&gt;"; break;
      case '"': markup_ += "&quot;"; break;
      case '\n': markup_ += "&#10;"; break;  // In Markdown, a blank line would end the HTML.
      default: markup_ += letter;
    }
  }
}

Html Html::literal(std::string_view markup) {
  Html html;
  html.markup_ = markup;
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html operator+(Html first, const Html& second) {
  first += second;
  return first;
}

Html tag(const char* name, const Html& content) { return tag(name, {}, content); }

Html tag(const char* name, const Html::Attributes& attributes, const Html& content) {
  std::string opening = name;
  for (const auto& [key, value] : attributes) opening += concat(' ', key, "=\"", Html(value).markup(), '"');
  return Html::literal(concat('<', opening, '>', content.markup(), "</", name, '>'));
}

Html styled(const char* name, const std::string& style_class, const Html& content) {
  return tag(name, {{"class", style_class}}, content);
}

Html table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows) {
  if (rows.empty()) return {};
  const auto row_of = [](const char* name, const std::vector<Html>& cells) {
    Html row;
    for (const Html& cell : cells) row += tag(name, cell);
    return tag("tr", row);
  };
  Html body = headings.empty() ? Html() : row_of("th", headings);
  for (const std::vector<Html>& cells : rows) body += row_of("td", cells);
  return tag("table", body);
}

}  // namespace coppice::detail
