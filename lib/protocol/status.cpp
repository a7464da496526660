#include "protocol/status.hpp"

#include "base/text.hpp"

namespace coppice::detail {

std::string describe_discard(const Incident& incident) {
  const std::string_view condition = incident.message.view();
  const std::string place =
      incident.file.view().empty() ? "" : concat(incident.file.view(), ':', incident.line, ": ");
  return condition.empty() ? place + "gen::filter" : concat(place, "COPPICE_ASSUME(", condition, ")");
}

}  // namespace coppice::detail
