// Interactive tests: the body draws values as it goes, from a finite stream.
#pragma once

#include <string_view>

#include "coppice/detail/scopes.hpp"
#include "coppice/gen.hpp"

namespace coppice {

namespace detail {

class Stream;

Stream& open_stream(const Node& tree);
bool start_step(Stream& stream);
const Node& start_draw(Stream& stream, std::string_view label, const Spec& generator);
void finish_draw(Stream& stream, std::string_view label, const Spec& generator, const Node& tree);

}  // namespace detail

// Valid for one execution, and for one thread at a time. Copies share the stream.
class Source {
 public:
  explicit Source(detail::Stream& stream) : stream_(&stream) {}

  // The next value under `label`. Once more() has been false, it is the generator's simplest.
  template <class T>
  T draw(std::string_view label, const Gen<T>& generator) const {
    const detail::EngineScope scope;
    const detail::Spec& spec = detail::Access::spec(generator);
    const detail::Node& tree = start_draw(*stream_, label, spec);
    T value = detail::Access::build(generator, tree);
    finish_draw(*stream_, label, spec, tree);
    return value;
  }

  // Whether the stream goes on. Each call starts a step: the draws of a step are mutated and shrunk together.
  bool more() const {
    const detail::EngineScope scope;
    return start_step(*stream_);
  }

 private:
  friend detail::Stream& stream_of(const Source& source) { return *source.stream_; }

  detail::Stream* stream_;
};

namespace gen {

// Only as a whole argument of a property.
template <class T = Source>
Gen<T> source() {
  const detail::SpecHandle spec;
  define_source(*spec);
  return detail::Access::make<T>(spec, [](const detail::Node& tree) { return T(open_stream(tree)); });
}

}  // namespace gen
}  // namespace coppice
