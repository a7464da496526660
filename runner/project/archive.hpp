// The database and the repository as a run sees them: either may be missing or broken, and the run goes on.
// With `--db none` it touches neither.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "corpus/history.hpp"
#include "corpus/store.hpp"
#include "runner/project/database_choice.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

class Archive {
 public:
  Archive(const DatabaseChoice& choice, const TestBinary& binary);

  // Each returns whether `action` ran to its end. An Error from it becomes one of the problems.
  bool read(const std::function<void(Store&)>& action);
  bool write(const std::function<void(Store&)>& action);

  std::vector<std::string> take_problems();  // Those since the last call. Each is given once.

  // Whether there is a database that could not be read, and whose failures may have gone unreplayed.
  bool is_unreadable() const { return unreadable_; }

  bool is_switched_off() const { return is_switched_off_; }  // By `--db none`.

  const Repository& repository() const { return repository_; }
  const Revision& revision() const { return revision_; }
  const Build& build() const { return build_; }
  const History& history();

  // What follows a printed command, so that it finds this database and this binary wherever it is pasted.
  // Absent when nothing here leads to the binary.
  const std::optional<std::vector<std::string>>& command_flags() const { return command_flags_; }

 private:
  bool attempt(const std::function<void()>& action, std::string_view consequence);

  bool is_switched_off_;
  Repository repository_;
  Revision revision_;
  Build build_;
  std::optional<History> history_;
  std::optional<Store> store_;
  bool unreadable_ = false;
  std::optional<std::vector<std::string>> command_flags_;
  std::vector<std::string> problems_;
  std::size_t problems_taken_ = 0;
};

}  // namespace coppice::detail
