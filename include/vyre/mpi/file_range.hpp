// One rank's share of a file that all of them can open.
#pragma once

#include <mpi.h>
#include <strings.h>
#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/detail/source_slice.hpp>
#include <vyre/io/source.hpp>
#include <vyre/mpi/detail/peers.hpp>

namespace vyre::mpi {

/// The shares follow each other in the order of the ranks, and differ by a byte at most.
class file_range final : public io::source {
 public:
  /// Collective. The file is a regular one, and of one size on every rank. Its bytes are read as
  /// they are stored, so a name that says they are compressed is refused.
  file_range(MPI_Comm communicator, const std::string& path) {
    const detail::peers ranks{communicator};
    ranks.guard([&] {
      open(path);
      const std::uint64_t bytes = file_->size().value_or(0);
      if (ranks.greatest(bytes) != bytes) {
        throw error{errc::io, path, "another rank sees it longer",
                    "give every rank the same file, and do not change it meanwhile"};
      }
      offset_ = detail::share_start(bytes, ranks.rank(), ranks.size());
      share_.emplace(*file_, offset_,
                     detail::share_start(bytes, ranks.rank() + 1, ranks.size()) - offset_);
    });
  }

  /// Where the share begins in the file.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return share_->size(); }

  outcome read(std::uint64_t offset, std::span<char> into) override {
    return share_->read(offset, into);
  }

 private:
  static bool is_named_as_compressed(const std::string& path) {
    const std::string extension = std::filesystem::path{path}.extension();
    return std::ranges::any_of(std::array{".gz", ".xz", ".bz2", ".zst"}, [&](const char* known) {
      return strcasecmp(extension.c_str(), known) == 0;
    });
  }

  void open(const std::string& path) {
    const auto refuse = [&] {
      throw error{errc::unsupported, path, "it can only be read from its start",
                  "name a regular file that is not compressed, or scan it on one rank"};
    };
    if (path == io::detail::standard_input || is_named_as_compressed(path)) refuse();
    std::error_code cause;
    const std::filesystem::file_status kind = std::filesystem::status(path, cause);
    if (cause) throw io::detail::file_error(path, cause);
    // Before opening, which would wait for a pipe's writer.
    if (!std::filesystem::is_regular_file(kind)) refuse();
    file_.emplace(path);
    // The files of /proc claim to be empty.
    if (char first = 0; !file_->size() && !file_->read(0, {&first, 1}).ended) refuse();
  }

  std::optional<io::detail::file_source> file_;
  std::optional<io::detail::source_slice> share_;
  std::uint64_t offset_ = 0;
};

}  // namespace vyre::mpi
