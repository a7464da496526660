// Owns a shape and all the shapes within it.
#pragma once

#include <memory>
#include <vector>

#include "base/json.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

class ShapeGraph {
 public:
  // The first shape added is the root.
  Shape& add(const Domain& domain);

  // Works out the derived fields. Returns false if some shape has no finite tree.
  [[nodiscard]] bool finish();

  const Shape& root() const { return *shapes_.front(); }

  Json to_json() const;
  static ShapeGraph from_json(const Json& json);

 private:
  std::vector<std::unique_ptr<Shape>> shapes_;
};

std::uint64_t hash_domain(const Domain& domain);

}  // namespace coppice::detail
