// One rank's share of a file that all of them can open.
#pragma once

#include <mpi.h>
#include <cstdint>
#include <memory>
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
      file_ = io::detail::open_seekable(path);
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
  std::unique_ptr<io::source> file_;
  std::optional<io::detail::source_slice> share_;
  std::uint64_t offset_ = 0;
};

}  // namespace vyre::mpi
