#pragma once

int postage_cents(int grams, bool express);

// The district of a postcode such as "AB12 3CD", or -1.
int district_of(const char* postcode);
