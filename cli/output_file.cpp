#include "output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <random>
#include <system_error>
#include <tuple>
#include <utility>

#include <vyre/core/error.hpp>

#include "signal_hold.hpp"

namespace vyre::cli {
namespace {

/// Where a chain of links ends, which need not exist. Empty if it passes through an open
/// descriptor, as /dev/fd/3 does: whoever holds that would not see a new file.
std::filesystem::path end_of_links(std::filesystem::path path) {
  for (std::error_code no_link;;) {
    const std::filesystem::path target = std::filesystem::read_symlink(path, no_link);
    if (no_link) return path.has_parent_path() ? path : "." / path;
    const std::filesystem::path folder = path.parent_path();
    if (std::filesystem::canonical(folder, no_link).native().starts_with("/proc/")) return {};
    path = folder / target;
  }
}

std::filesystem::path draft_name_in(const std::filesystem::path& folder) {
  std::random_device random;
  return folder / fmt::format(".vyre-draft-{:08x}{:08x}", random(), random());
}

/// Whether the last call failed because a folder's entries may not be changed. The right to write a
/// file does not bring that right, and a file may be mounted by itself, as in a container.
bool folder_refused() {
  return errno == EACCES || errno == EPERM || errno == EROFS || errno == EBUSY;
}

struct stat status_of(int file) {
  struct stat status{};
  fstat(file, &status);
  return status;
}

bool is_standard_output(const struct stat& file) {
  const struct stat standard = status_of(STDOUT_FILENO);
  return file.st_dev == standard.st_dev && file.st_ino == standard.st_ino;
}

/// As far as the user and the file system allow. Only root may name another owner.
void copy_owner_and_mode(const struct stat& from, int to) {
  std::ignore = fchown(to, static_cast<uid_t>(-1), from.st_gid);
  std::ignore = fchown(to, from.st_uid, static_cast<gid_t>(-1));
  std::ignore = fchmod(to, from.st_mode & ACCESSPERMS);
}

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool copy_contents(int from, int to) {
  std::string part(std::size_t{1} << 20U, '\0');
  for (off_t offset = 0;;) {
    const ssize_t count = pread(from, part.data(), part.size(), offset);
    if (count == 0) return ftruncate(to, offset) == 0 && fsync(to) == 0;
    if (count < 0 || !write_all(to, {part.data(), static_cast<std::size_t>(count)})) return false;
    offset += count;
  }
}

}  // namespace

bool output_file::descriptor::reset(int number) {
  const int cause = errno;
  if (number_ >= 0) close(number_);
  errno = cause;
  number_ = number;
  return number >= 0;
}

output_file::output_file(std::string path) : path_{std::move(path)} {
  if (!old_.reset(open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY))) {
    if (errno != ENOENT || path_.empty()) fail();
    real_path_ = end_of_links(path_);
    if (!open_draft(real_path_.parent_path())) fail();
    return;
  }
  const struct stat old = status_of(old_.get());
  if (!S_ISREG(old.st_mode)) return;
  if (is_standard_output(old)) {
    // Through the same offset, or the two would write over each other.
    if (!old_.reset(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0))) fail();
    return;
  }
  real_path_ = end_of_links(path_);
  if (real_path_.empty() || !open_draft(real_path_.parent_path())) {
    if (!real_path_.empty() && !folder_refused()) fail();
    real_path_.clear();
    std::error_code no_folder;
    if (!open_draft(std::filesystem::temp_directory_path(no_folder))) fail();
  }
  // An empty file has nothing to lose, and its maker may hold it open, as with mkstemp.
  if (old.st_size == 0) real_path_.clear();
}

void output_file::write(std::string_view bytes) {
  if (!write_all(draft_ ? draft_.get() : old_.get(), bytes)) fail();
}

void output_file::finish() {
  if (!draft_) return;
  if (!real_path_.empty() && fsync(draft_.get()) != 0) fail();
  const signal_hold until_whole;
  if (!real_path_.empty()) {
    if (rename_draft()) return;
    if (!old_ || !folder_refused()) fail();
  }
  write_over_old_file();
}

bool output_file::open_draft(const std::filesystem::path& folder) {
  const mode_t mode = old_ ? 0600 : 0666;
  if (draft_.reset(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode))) return true;
  // Some file systems, such as NFS, make no file without a name.
  const std::filesystem::path name = draft_name_in(folder);
  const signal_hold until_unlinked;
  return draft_.reset(open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode)) &&
         unlink(name.c_str()) == 0;
}

bool output_file::rename_draft() {
  const std::filesystem::path name = draft_name_in(real_path_.parent_path());
  if (name_draft(name) && std::rename(name.c_str(), real_path_.c_str()) == 0) return true;
  const int cause = errno;
  unlink(name.c_str());
  errno = cause;
  return false;
}

/// A file that once had a name cannot be linked again, so such a draft is copied.
bool output_file::name_draft(const std::filesystem::path& name) {
  const std::string draft = fmt::format("/proc/self/fd/{}", draft_.get());
  if (old_) copy_owner_and_mode(status_of(old_.get()), draft_.get());
  if (linkat(AT_FDCWD, draft.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  const descriptor copy{open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600)};
  if (!copy) return false;
  copy_owner_and_mode(status_of(draft_.get()), copy.get());
  return copy_contents(draft_.get(), copy.get());
}

/// The room is reserved first, so that a full disk leaves the old contents.
void output_file::write_over_old_file() {
  const bool reserved =
      fallocate(old_.get(), FALLOC_FL_KEEP_SIZE, 0, status_of(draft_.get()).st_size) == 0;
  if (!reserved && (errno == ENOSPC || errno == EDQUOT)) fail();
  if (!copy_contents(draft_.get(), old_.get())) fail();
}

void output_file::fail() const {
  throw error{errc::io, path_, std::generic_category().message(errno),
              "name a file that can be written, on a disk with room"};
}

}  // namespace vyre::cli
