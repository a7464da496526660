#include "protocol/status.hpp"

#include "base/text.hpp"

namespace coppice::detail {
namespace {

std::string place_of(const Incident& incident) {
  return incident.file.view().empty() ? "" : concat(incident.file.view(), ':', incident.line, ": ");
}

}  // namespace

std::string describe_discard(const Incident& incident) {
  const std::string_view condition = incident.message.view();
  return place_of(incident) + (condition.empty() ? "gen::filter" : concat("COPPICE_ASSUME(", condition, ")"));
}

std::string describe_skip(const Incident& incident) {
  const std::string_view reason = incident.message.view();
  return concat(place_of(incident), reason.empty() ? "no reason is given" : reason);
}

}  // namespace coppice::detail
