// nlohmann_json's text reader.
#include <nlohmann/json.hpp>

#include "workload.hpp"

void exercise(std::string_view data) {
  const auto value = nlohmann::json::parse(data, nullptr, /*allow_exceptions=*/false);
}
