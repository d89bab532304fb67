#include "egraph/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <system_error>
#include <tuple>
#include <utility>

#include <vyre/core/error.hpp>

namespace vyre::cli {

output_file::output_file(std::string path) : path_{std::move(path)} {
  if (path_.ends_with(".zst")) {
    compressor_.reset(ZSTD_createCCtx());
    if (!compressor_) throw std::bad_alloc{};
  }
  constexpr int flags = O_WRONLY | O_CREAT | O_CLOEXEC;
  constexpr mode_t anyone = 0666;
  descriptor_ = open(path_.c_str(), flags | O_EXCL, anyone);
  is_new_ = descriptor_ >= 0;
  if (!is_new_) descriptor_ = open(path_.c_str(), flags, anyone);
  if (descriptor_ < 0) fail();
}

output_file::~output_file() {
  if (descriptor_ >= 0) close(descriptor_);
  if (is_new_) unlink(path_.c_str());
  if (!draft_path_.empty()) unlink(draft_path_.c_str());
}

void output_file::write(std::string_view text) {
  constexpr std::size_t batch = std::size_t{256} << 10U;
  if (pending_.append(text).size() >= batch) drain(ZSTD_e_continue);
}

void output_file::finish() {
  drain(ZSTD_e_end);
  const bool is_draft = !draft_path_.empty();
  if (is_draft && fsync(descriptor_) != 0) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (is_draft) replace_old_contents();
  is_new_ = false;
}

/// Sends the results to a draft beside the file, unless it has nothing to lose.
void output_file::spare_old_contents() {
  struct stat old{};
  if (fstat(descriptor_, &old) != 0) fail();
  if (!S_ISREG(old.st_mode) || old.st_size == 0) return;

  std::error_code has_no_name;
  const std::filesystem::path real = std::filesystem::canonical(path_, has_no_name);
  std::string name = real.parent_path() / ".vyre-draft-XXXXXX";
  const int draft = has_no_name ? -1 : mkostemp(name.data(), O_CLOEXEC);
  if (draft < 0) {
    // The right to write a file does not bring the right to add to its folder.
    const bool has_no_folder = has_no_name || errno == EACCES || errno == EPERM || errno == EROFS;
    if (!has_no_folder || ftruncate(descriptor_, 0) != 0) fail();
    return;
  }
  close(std::exchange(descriptor_, draft));
  real_path_ = real;
  draft_path_ = std::move(name);
  // As far as the user and the file system allow. Only root may name another owner.
  std::ignore = fchown(draft, static_cast<uid_t>(-1), old.st_gid);
  std::ignore = fchown(draft, old.st_uid, static_cast<gid_t>(-1));
  std::ignore = fchmod(draft, old.st_mode & ACCESSPERMS);
}

void output_file::replace_old_contents() {
  if (std::rename(draft_path_.c_str(), real_path_.c_str()) == 0) {
    draft_path_.clear();
    return;
  }
  // A file that is mounted by itself, as in a container, can only be written over.
  std::error_code failure;
  std::filesystem::copy_file(draft_path_, real_path_,
                             std::filesystem::copy_options::overwrite_existing, failure);
  if (!failure) return;
  throw error{errc::io, path_, failure.message(),
              "take the results from " + std::exchange(draft_path_, {})};
}

void output_file::drain(ZSTD_EndDirective directive) {
  if (!std::exchange(has_begun_, true)) spare_old_contents();
  if (!compressor_) {
    put(pending_);
  } else {
    std::string packed(ZSTD_CStreamOutSize(), '\0');
    ZSTD_inBuffer from{pending_.data(), pending_.size(), 0};
    for (bool more = true; more;) {
      ZSTD_outBuffer to{packed.data(), packed.size(), 0};
      const std::size_t held = ZSTD_compressStream2(compressor_.get(), &to, &from, directive);
      if (ZSTD_isError(held) != 0) {
        throw error{errc::io, path_, ZSTD_getErrorName(held), "write it without .zst"};
      }
      put({packed.data(), to.pos});
      more = directive == ZSTD_e_end ? held != 0 : from.pos != from.size;
    }
  }
  pending_.clear();
}

void output_file::put(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void output_file::fail() const {
  throw error{errc::io, path_, std::generic_category().message(errno),
              "name a file that can be written, on a disk with room"};
}

}  // namespace vyre::cli
