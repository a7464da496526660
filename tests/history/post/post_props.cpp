#include <coppice/coppice.hpp>

#include "post.hpp"

namespace gen = coppice::gen;

COPPICE_PROPERTY(heavier_costs_more, (grams, gen::integer(0, 30000)), (express, gen::boolean())) {
  COPPICE_LABEL("express", express);
  COPPICE_LABEL("letter", grams < 100);
  COPPICE_KEYFRAME("weighed", true);
  COPPICE_KEYFRAME("surcharged", postage_cents(grams, false) > 300);
  COPPICE_CHECK(postage_cents(grams, express) <= postage_cents(grams + 1, express));
}

COPPICE_PROPERTY(districts_are_small, (postcode, gen::string())) {
  COPPICE_CHECK(district_of(postcode.c_str()) < 100);
}
