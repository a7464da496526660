// What a team shares of its databases, and on which terms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace coppice::detail {

// Each is a database of its own, so that the corpus can be public while the failures are not.
enum class Share : std::uint8_t { corpus, failures };

constexpr std::size_t max_share_bytes = std::size_t{48} << 20;  // Below the size at which GitHub warns.

// A folder for a transfer's files, which goes with all that is in it.
class TransferFolder {
 public:
  TransferFolder();  // Throws Error.
  TransferFolder(const TransferFolder&) = delete;
  TransferFolder& operator=(const TransferFolder&) = delete;
  ~TransferFolder();

  std::string operator/(const char* name) const { return path_ + '/' + name; }

 private:
  std::string path_;
};

}  // namespace coppice::detail
