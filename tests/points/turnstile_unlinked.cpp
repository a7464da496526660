int spare_key() { return 1; }
