// HTML that is safe by construction: a string becomes markup only by being escaped.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coppice::detail {

class Html {
 public:
  using Attributes = std::vector<std::pair<const char*, std::string>>;

  Html() = default;
  Html(const std::string& text);  // Control characters and invalid UTF-8 are shown as \xNN.
  Html(const char* text) : Html(std::string(text)) {}

  // For our own constants.
  static Html literal(std::string_view markup);

  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }

  Html& operator+=(const Html& more);

 private:
  std::string markup_;
};

Html operator+(Html first, const Html& second);

Html tag(const char* name, const Html& content);
Html tag(const char* name, const Html::Attributes& attributes, const Html& content);
Html styled(const char* name, const std::string& style_class, const Html& content);

// Nothing when there are no rows. It is one line long, so that Markdown leaves its cells alone.
Html table(const std::vector<Html>& headings, const std::vector<std::vector<Html>>& rows);

}  // namespace coppice::detail
