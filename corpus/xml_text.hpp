// The text of a test report in XML, as from `ctest --output-junit`.
#pragma once

#include <string>
#include <string_view>

namespace coppice::detail {

bool is_xml_report(std::string_view text);

// Undoes the escapes and opens the CDATA sections. Tags stay, since they do no harm in a log.
std::string without_xml_escapes(std::string_view xml);

}  // namespace coppice::detail
