// A file, a pipe or standard input as a source.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io::detail {

inline constexpr std::string_view standard_input = "-";

/// What the system said of `path`, with the remedy that goes with it.
[[nodiscard]] error file_error(std::string_view path, std::error_code cause);

/// The ends of the names of gzip, xz, bzip2 and Zstandard files.
inline constexpr std::string_view compression_extensions[]{".gz", ".xz", ".bz2", ".zst"};

/// The one of those that `path` ends in, in any letter case, or else nothing.
[[nodiscard]] std::string_view compression_extension(std::string_view path);

class file_source final : public source {
 public:
  /// Throws errc::io.
  explicit file_source(std::string path);
  ~file_source() override;

  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] std::optional<std::uint64_t> size() const override {
    return seekable_ ? std::optional{opened_size_ - skipped_} : std::nullopt;
  }

  /// Makes a file with a `size` start this much later.
  void skip(std::uint64_t bytes);

  outcome read(std::uint64_t offset, std::span<char> into) override;

 private:
  std::string path_;
  int file_;
  std::uint64_t opened_size_ = 0;
  std::uint64_t skipped_ = 0;
  bool seekable_ = false;
};

/// A file that has a `size`, or is empty. Throws errc::unsupported for any other kind of file, and
/// for a name that says it is compressed.
[[nodiscard]] std::unique_ptr<source> open_seekable(const std::string& path);

}  // namespace vyre::io::detail
