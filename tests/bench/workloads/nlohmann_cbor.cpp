// nlohmann_json's CBOR reader.
#include <nlohmann/json.hpp>

#include "workload.hpp"

void exercise(std::string_view data) {
  try {
    const auto value = nlohmann::json::from_cbor(data, /*strict=*/true, /*allow_exceptions=*/false);
  } catch (const nlohmann::json::out_of_range&) {
    // An absurd container size throws whatever allow_exceptions says.
  }
}
