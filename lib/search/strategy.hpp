// A strategy chooses the search's next move.
#pragma once

#include <memory>
#include <string_view>

#include "search/search.hpp"

namespace coppice::detail {

class Strategy {
 public:
  virtual ~Strategy() = default;
  virtual void step() = 0;  // Runs a few inputs.
};

// How many mutants follow one choice of parent, so that choosing costs little.
constexpr int batch_size = 16;

using MakeStrategy = std::unique_ptr<Strategy>(Search& search);

MakeStrategy make_random, make_walk, make_anneal;  // wandering.cpp
MakeStrategy make_uniform, make_queue, make_rare;  // corpus_strategies.cpp
MakeStrategy make_portfolio;                       // portfolio.cpp

// Make it before the search loads any input. Throws Error for an unknown name.
std::unique_ptr<Strategy> make_strategy(std::string_view name, Search& search);

}  // namespace coppice::detail
