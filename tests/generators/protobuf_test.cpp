// Messages by reflection, against protobuf's own checks.
#include <coppice/protobuf.hpp>

#include "generators/laws.hpp"
#include "messages3.pb.h"
#include "support/check_error.hpp"

BOOST_AUTO_TEST_SUITE(protobuf_messages)

// Parsing refuses a missing required field, and text that is not UTF-8.
BOOST_AUTO_TEST_CASE(each_survives_the_wire) {
  laws(gen::any<shop::Basket>(),
       [](const shop::Basket& basket) {
         shop::Basket parsed;
         return parsed.ParseFromString(basket.SerializeAsString()) &&
                stored_form(parsed) == stored_form(basket);
       },
       {200});
}

BOOST_AUTO_TEST_CASE(fields_are_stored_by_name) {
  shop::Basket basket;
  basket.set_weight(0);
  basket.set_cash(false);
  shop::Item& item = (*basket.mutable_items())["k"];
  item.set_name("");
  item.set_size(shop::LARGE);
  item.SetExtension(shop::gift, true);
  check_form(basket,
             R"({"weight":0.0,"items":[["k",{"name":"","size":"LARGE","shop.gift":true}]],"cash":false})");
  const auto baskets = gen::any<shop::Basket>();
  CHECK_ERROR(load(baskets, R"({"cash": true, "token": "a"})"), "are in the oneof payment");
  CHECK_ERROR(load(baskets, R"({"swap": {"idd": 1}})"), "x.swap: unknown key \"idd\"");
}

BOOST_AUTO_TEST_CASE(shrinking_unsets_what_does_not_matter) {
  BOOST_TEST(minima(gen::any<shop::Basket>(), [](const shop::Basket& basket) {
               return basket.swap().id() > 9;
             }) == R"({"swap":{"id":10}})");
  BOOST_TEST(minima(gen::any<shop::Item>(), [](const shop::Item& item) { return item.has_price(); }) ==
             R"({"name":"","size":"SMALL","price":{"cents":0}})");
}

BOOST_AUTO_TEST_SUITE_END()
