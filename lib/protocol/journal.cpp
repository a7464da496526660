#include "protocol/journal.hpp"

#include <algorithm>

namespace coppice::detail {

void Journal::add(std::string_view tree) {
  const std::size_t start = count_ == 0 ? 0 : ends_[count_ - 1];
  is_full_ = count_ == ends_.size() || tree.size() > bytes_.size() - start;
  if (is_full_) return;
  std::ranges::copy(tree, bytes_.begin() + start);
  ends_[count_] = static_cast<std::uint32_t>(start + tree.size());
  ++count_;
}

std::vector<std::string> Journal::trees() const {
  std::vector<std::string> all;
  std::size_t start = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(count_, ends_.size()); ++i) {
    const std::size_t end = ends_[i];
    if (end < start || end > bytes_.size()) break;
    all.emplace_back(bytes_.data() + start, end - start);
    start = end;
  }
  return all;
}

}  // namespace coppice::detail
