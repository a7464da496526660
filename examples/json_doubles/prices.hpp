// Two services exchange a price as JSON, each with its own library.
#pragma once

#include <string>

std::string write_price(double price);       // With nlohmann_json.
double read_price(const std::string& json);  // With RapidJSON. Throws std::invalid_argument.
