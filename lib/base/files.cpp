// Whole-file reading and writing on POSIX calls.
#include "base/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace coppice::detail {
namespace {

[[noreturn]] void throw_file_error(std::string_view action, const std::string& path) {
  const std::string reason = std::generic_category().message(errno);
  throw Error(concat("cannot ", action, ' ', printable(path), ": ", reason));
}

struct StreamCloser {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
  void operator()(DIR* folder) const { closedir(folder); }
};

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, StreamCloser> file(std::fopen(path.c_str(), "re"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) throw_file_error("read", path);
  const auto require_within_limit = [&](std::size_t size) {
    if (size <= max_bytes) return;
    throw Error(concat(printable(path), " is larger than ", format_size(max_bytes), ", which is the limit"));
  };
  require_within_limit(static_cast<std::size_t>(status.st_size));
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 16384> chunk{};
  while (std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0 && errno != EINTR) throw_file_error("read", path);
    if (std::feof(file.get()) == 0) std::clearerr(file.get());
    require_within_limit(bytes.size());
  }
  return bytes;
}

std::optional<std::string> read_small_text(const std::string& path) try {
  return std::string(trimmed(read_file(path, std::size_t{16} << 20)));
} catch (const Error&) {
  return std::nullopt;
}

void write_file_atomically(const std::string& path, std::string_view bytes) {
  const StagedFile staged(path);
  staged.write(bytes);
  staged.replace_destination();
}

bool create_file_atomically(const std::string& path, std::string_view bytes) {
  const StagedFile staged(path);
  staged.write(bytes);
  return staged.create_destination();
}

StagedFile::StagedFile(const std::string& destination)
    : destination_(destination),
      path_(concat(destination.substr(0, destination.rfind('/') + 1), ".coppice-", gettid(), '-',
                   Clock::now().time_since_epoch().count(), ".tmp")) {
  make_parent_folders(destination);
}

StagedFile::~StagedFile() { unlink(path_.c_str()); }

void StagedFile::write(std::string_view bytes) const {
  const std::unique_ptr<std::FILE, StreamCloser> file(std::fopen(path_.c_str(), "wxe"));
  if (!file || (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file.get()) != 1) ||
      std::fflush(file.get()) != 0) {
    throw_file_error("write", destination_);
  }
}

void StagedFile::flush_to_disk() const {
  const std::unique_ptr<std::FILE, StreamCloser> file(std::fopen(path_.c_str(), "re"));
  if (!file || fsync(fileno(file.get())) != 0) throw_file_error("write", destination_);
}

void StagedFile::replace_destination() const {
  flush_to_disk();
  if (std::rename(path_.c_str(), destination_.c_str()) != 0) throw_file_error("write", destination_);
}

bool StagedFile::create_destination() const {
  flush_to_disk();
  // Some file systems lack this kind of rename (NFS), and others lack hard links (FAT).
  if (renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, destination_.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno != EEXIST && link(path_.c_str(), destination_.c_str()) == 0) return true;
  if (errno != EEXIST) throw_file_error("write", destination_);
  return false;
}

void make_parent_folders(const std::string& path) {
  for (std::size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash);
    if (access(folder.c_str(), F_OK) != 0 && mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
      throw_file_error("create the folder", folder);
    }
  }
}

std::vector<std::string> names_in_folder(const std::string& path) {
  const std::unique_ptr<DIR, StreamCloser> folder(opendir(path.c_str()));
  if (!folder && (errno == ENOENT || errno == ENOTDIR)) return {};
  if (!folder) throw_file_error("list", path);
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder.get())) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace coppice::detail
