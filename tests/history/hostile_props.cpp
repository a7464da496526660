// Takes the place of post/post_props.cpp. Its text tries to become markup, Markdown or a command wherever
// it is shown.
#include <coppice/coppice.hpp>
#include <cstdio>
#include <stdexcept>

const std::string hostile =
    "</pre></td><script>alert(1)</script><img src=x onerror=\"alert('2')\"> ]]> &amp; 100%0A \x1b[31m\a\r"
    "\n\n# heading\n::error::injected\n##[group]injected <!-- end of coppice -->\n";

COPPICE_PROPERTY(throws, (text, coppice::gen::just(hostile))) {
  std::printf("%s\xff", text.c_str());
  throw std::runtime_error(text);
}

COPPICE_PROPERTY(passes, (number, coppice::gen::integer(0, 9))) {
  COPPICE_LABEL("<script>alert(3)</script>", number > 4);
}
