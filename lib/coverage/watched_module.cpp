// Packs addresses as they lie in memory: the runner and its workers share a machine.
#include "coverage/watched_module.hpp"

#include <algorithm>

#include "protocol/channel.hpp"

namespace coppice::detail {
namespace {

template <class T>
Json pack_items(const std::vector<T>& items) {
  return pack({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
}

template <class T>
std::vector<T> unpack_items(const Json& json) {
  const std::string bytes = unpack(json);
  std::vector<T> items(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
  return items;
}

}  // namespace

Json WatchedModule::to_json() const {
  return Json::object({{"path", path}, {"blocks", pack_items(blocks)}, {"code", pack_items(code)}});
}

WatchedModule WatchedModule::from_json(const Json& json) {
  return {json.at("path").text(), unpack_items<std::uint64_t>(json.at("blocks")),
          unpack_items<AddressRange>(json.at("code"))};
}

}  // namespace coppice::detail
