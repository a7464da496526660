// A harness defines `exercise`, which every tool calls through entry.cpp. It judges with `assert`.
#pragma once

#include <cassert>
#include <string_view>

void exercise(std::string_view data);
