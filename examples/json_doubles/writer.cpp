#include <nlohmann/json.hpp>

#include "prices.hpp"

std::string write_price(double price) { return nlohmann::json(price).dump(); }
