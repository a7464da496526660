// A git remote that holds a team's shares, one for each ref under refs/coppice/.
#pragma once

#include <optional>
#include <string>

#include "corpus/repository.hpp"
#include "corpus/store.hpp"

namespace coppice::detail {

class Remote {
 public:
  // `name` is a remote's or a URL. Everything here throws Error, and then has changed neither side.
  Remote(Repository repository, std::string name);

  bool push(Share share, const Store& store) const;  // False when there was nothing new to send.
  bool pull(Share share, Store& store) const;        // False when the remote has no such share.

 private:
  std::string ask(const std::vector<std::string>& words, std::string_view input = {}) const;
  std::string tip_of(const std::string& ref) const;  // Empty when it has no such ref.
  std::string download(Share share, Store& theirs) const;
  std::string store_in_pieces(const std::string& path) const;
  [[noreturn]] void refuse(const std::string& ref, std::string_view reason) const;

  Repository repository_;
  std::string name_;
};

}  // namespace coppice::detail
