// Whole-file reading and writing. Every function throws Error, naming the path and the reason.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

// Refuses more than `max_bytes`, without reading them where the size is known. Pipes work too.
std::string read_file(const std::string& path, std::size_t max_bytes);

std::optional<std::string> read_small_text(const std::string& path);  // Trimmed. It never throws.

// A reader sees the old content or the new, also after a power cut. Missing folders are made.
void write_file_atomically(const std::string& path, std::string_view bytes);

// Likewise, but returns false and changes nothing when `path` exists.
bool create_file_atomically(const std::string& path, std::string_view bytes);

// A file that is made under a hidden name beside its destination, and is removed unless it is moved there.
class StagedFile {
 public:
  explicit StagedFile(const std::string& destination);  // Makes missing folders.
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  const std::string& path() const { return path_; }
  void write(std::string_view bytes) const;

  void replace_destination() const;
  bool create_destination() const;  // False when it exists.

 private:
  void flush_to_disk() const;

  std::string destination_;
  std::string path_;
};

void make_parent_folders(const std::string& path);

// The sorted names in a folder, without the hidden ones. Empty when there is no such folder.
std::vector<std::string> names_in_folder(const std::string& path);

}  // namespace coppice::detail
