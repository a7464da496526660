// A test binary with no property.
