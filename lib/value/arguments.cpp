#include "value/arguments.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"
#include "value/building.hpp"
#include "value/stream.hpp"

namespace coppice::detail {
namespace {

bool draws_from_stream(const Spec& argument) { return underlying(argument).role == Role::source; }

void require_calls(const Json& calls, const std::string& path) {
  for (std::size_t i = 0; i < calls.items().size(); ++i) {
    const Json& call = calls.items()[i];
    if (!call.is_object() || call.members().size() != 1 || !call.members()[0].second.is_object())
      throw Error(concat(path, '[', i, R"(]: expected a call, as in {"rule": {"argument": 1}})"));
  }
}

void require_lists_of_draws(const Json& source, const std::string& path) {
  if (!source.is_object())
    throw Error(concat(path, ": expected an object with a list of draws for each label"));
  for (const auto& [label, draws] : source.members()) {
    if (label != steps_key) {
      if (!draws.is_array())
        throw Error(concat(path, '.', label, ": expected an array of draws, found ", draws.kind_name()));
      if (label == calls_key) require_calls(draws, concat(path, '.', label));
    } else if (!draws.is_number() || draws.spelling().size() > 6 ||
               draws.spelling().find_first_not_of("0123456789") != std::string::npos) {
      throw Error(concat(path, '.', label, ": expected a count of steps"));
    }
  }
}

// Whether a generator tree builds the same values as a stored one.
bool rebuilds(const Spec& arguments, const Node& tree, const Node& stored) {
  try {
    const Override<Filling> as_stored(building.filling, Filling::stored);
    const Json wanted = write_arguments(arguments, stored, UserCode::run);
    building.filling = Filling::simplest;
    return write_arguments(arguments, tree, UserCode::run) == wanted;
  } catch (...) {
    return false;  // The run itself will meet whatever a function of the user's threw.
  }
}

}  // namespace

void require_sources_at_top(const Spec& arguments) {
  std::vector<const Spec*> seen;
  for (const Spec* argument : arguments.parts) {
    if (!draws_from_stream(*argument)) seen.push_back(argument);
  }
  for (std::size_t next = 0; next < seen.size(); ++next) {
    if (seen[next]->role == Role::source)
      throw Error("gen::source() is inside another generator; make it an argument of its own");
    for (const Spec* part : seen[next]->parts) {
      if (!part->is_type && std::ranges::find(seen, part) == seen.end()) seen.push_back(part);
    }
  }
}

Json write_arguments(const Spec& arguments, const Node& tree, UserCode user_code) {
  Json input = Json::object();
  for (std::size_t i = 0; i < arguments.parts.size(); ++i) {
    const Spec& argument = *arguments.parts[i];
    input.set(arguments.names[i], draws_from_stream(argument)
                                      ? Json::object()
                                      : write_value_json(argument, tree.items[i], user_code));
  }
  return input;
}

StoredInput read_arguments(const Spec& arguments, const Json& input, std::string_view tree_hint,
                           bool follows_renames) {
  static const Json no_draws = Json::object();
  StoredInput stored;
  stored.reading.follows_renames = follows_renames;
  const std::vector<const Json*> members = members_by_name(input, arguments.names, "input", &stored.reading);
  stored.inversion.fit = Fit::exact;
  Node* values = new_items(members.size());
  Node* trees = new_items(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Spec& argument = *arguments.parts[i];
    const std::string path = concat("input.", arguments.names[i]);
    if (members[i] == nullptr)
      stored.reading.notices.push_back(path + " is not in the stored value, so it takes its simplest value");
    if (draws_from_stream(argument)) {
      stored.sources.push_back(members[i] != nullptr ? members[i] : &no_draws);
      require_lists_of_draws(*stored.sources.back(), path);
      values[i] = trees[i] = *shape_of(argument).simplest;
    } else if (members[i] == nullptr) {
      values[i] = trees[i] = simplest_built(argument);
    } else {
      values[i] = read_value_json(argument, *members[i], path, stored.reading);
      const Inversion inversion = invert(argument, values[i]);
      trees[i] = inversion.tree;
      stored.inversion.fit = std::max(stored.inversion.fit, inversion.fit);
    }
  }
  stored.tree = list_node(values, members.size());

  const Shape& shape = shape_of(arguments);
  if (stored.inversion.has_tree()) stored.inversion.tree = list_node(trees, members.size());
  if (stored.inversion.fit != Fit::exact && stored.inversion.fit != Fit::excluded && !tree_hint.empty()) {
    const Node hint = thaw(without_held(decode_tree(tree_hint, shape), shape), shape);
    if (rebuilds(arguments, hint, stored.tree)) stored.inversion = {Fit::exact, hint};
  }
  return stored;
}

}  // namespace coppice::detail
