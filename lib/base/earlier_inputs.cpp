#include "base/earlier_inputs.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {

std::vector<Json> inputs_in_order(const Json& input) {
  const Json* earlier = input.find(earlier_key);
  if (earlier == nullptr) return {input};
  if (!earlier->is_array())
    throw Error(concat('"', earlier_key, "\" is ", earlier->kind_name(), "; write an array of inputs"));
  std::vector<Json> inputs = earlier->items();
  std::vector<Json::Member> last = input.members();
  std::erase_if(last, [](const Json::Member& member) { return member.first == earlier_key; });
  inputs.push_back(Json::object(std::move(last)));
  return inputs;
}

Json as_one_input(std::vector<Json> inputs) {
  std::vector<Json::Member> members = inputs.back().members();
  inputs.pop_back();
  members.emplace(members.begin(), earlier_key, Json::array(std::move(inputs)));
  return Json::object(std::move(members));
}

}  // namespace coppice::detail
