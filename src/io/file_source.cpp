#include <vyre/io/detail/file_source.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <utility>

#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io::detail {
namespace {

error errno_error(std::string_view path) {
  return file_error(path, {errno, std::generic_category()});
}

/// Without waiting for a named pipe's writer. Only a file server's lease is waited for.
int open_descriptor(const std::string& path) {
  if (path == standard_input) return STDIN_FILENO;
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY;
  const int file = ::open(path.c_str(), flags | O_NONBLOCK);
  return file < 0 && errno == EWOULDBLOCK ? ::open(path.c_str(), flags) : file;
}

/// 0 for all but a regular file.
std::uint64_t stored_size(int file) {
  struct stat status{};
  return fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/// As `::read`, but it gives up after a while. A pipe that has yet to get a writer would read as
/// ended, and does not poll as ready.
ssize_t read_when_ready(int file, std::span<char> into) {
  pollfd arrival{.fd = file, .events = POLLIN, .revents = 0};
  const int ready = poll(&arrival, 1, static_cast<int>(source::patience.count()));
  if (ready == 0) errno = EAGAIN;
  return ready > 0 ? ::read(file, into.data(), into.size()) : -1;
}

}  // namespace

error file_error(std::string_view path, std::error_code cause) {
  std::string_view remedy = "check the path and the device that it is on";
  if (cause == std::errc::no_such_file_or_directory) remedy = "check the path";
  if (cause == std::errc::permission_denied) remedy = "run as a user who may read it";
  if (cause == std::errc::is_a_directory) remedy = "name a file in it";
  return {errc::io, path.empty() ? "''" : path, cause.message(), remedy};
}

std::string_view compression_extension(std::string_view path) {
  const std::string lower = lower_case(path);
  for (const std::string_view extension : compression_extensions) {
    if (lower.ends_with(extension)) return extension;
  }
  return {};
}

file_source::file_source(std::string path) : path_{std::move(path)}, file_{open_descriptor(path_)} {
  if (file_ < 0) throw errno_error(path_);
  opened_size_ = stored_size(file_);
  // Standard input has a position that others share, and the files of /proc claim to be empty.
  seekable_ = path_ != standard_input && opened_size_ > 0;
}

file_source::~file_source() {
  if (path_ != standard_input) ::close(file_);
}

void file_source::skip(std::uint64_t bytes) {
  skipped_ = std::min(skipped_ + bytes, opened_size_);
}

source::outcome file_source::read(std::uint64_t offset, std::span<char> into) {
  offset += skipped_;
  const ssize_t count = seekable_
                            ? pread(file_, into.data(), into.size(), static_cast<off_t>(offset))
                            : read_when_ready(file_, into);
  if (count < 0) {
    if (errno != EINTR && errno != EAGAIN) throw errno_error(path_);
    return {};
  }
  const auto bytes = static_cast<std::size_t>(count);
  if (bytes == 0) {
    const std::uint64_t end = seekable_ ? offset : lseek(file_, 0, SEEK_CUR);
    // The files of /sys end before their size too, but that size never changes.
    if (end < opened_size_ && stored_size(file_) != opened_size_) {
      throw error{errc::io, path_, "the file shrank while it was read",
                  "read it again once nothing shortens it"};
    }
  }
  // A read that stops short at the expected size spares a small file one more call.
  const bool at_size = seekable_ && bytes < into.size() && offset + bytes == opened_size_;
  return {bytes, bytes == 0 || at_size};
}

std::unique_ptr<source> open_seekable(const std::string& path) {
  if (path != standard_input && compression_extension(path).empty()) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) throw errno_error(path);
    if (S_ISREG(status.st_mode)) {
      auto file = std::make_unique<file_source>(path);
      // The files of /proc claim to be empty.
      if (char first = 0; file->size() || file->read(0, {&first, 1}).ended) return file;
    }
  }
  throw error{errc::unsupported, path, "it can only be read from its start",
              "name a regular file that is not compressed, or scan it on one rank"};
}

}  // namespace vyre::io::detail
