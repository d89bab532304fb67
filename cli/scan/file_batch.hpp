// Small files side by side, as the records of one column, so that one scan serves them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/backends/cpu/worker_pool.hpp>
#include <vyre/io/read_file.hpp>

#include "inputs.hpp"

namespace vyre::cli {

class file_batch {
 public:
  file_batch(std::uint64_t capacity, unsigned threads) : capacity_{capacity}, readers_{threads} {}

  /// Reads in some of the first `files`, and returns how many. None if the first is large, or could
  /// not be read again, as a pipe cannot. If reading the first throws, the batch is as it was.
  std::size_t add(std::span<const input> files, io::decoding decoding);

  [[nodiscard]] bool is_full() const { return is_full(offsets_.back(), size()); }

  /// The next batch may have another capacity.
  void clear(std::uint64_t capacity);

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] std::string_view bytes() const { return {bytes_.get(), offsets_.back()}; }
  [[nodiscard]] std::span<const std::uint64_t> offsets() const { return offsets_; }
  [[nodiscard]] const std::string& path(std::size_t index) const { return files_[index]->path; }

  [[nodiscard]] std::string_view text(std::size_t index) const {
    return bytes().substr(offsets_[index], offsets_[index + 1] - offsets_[index]);
  }

 private:
  [[nodiscard]] std::uint64_t most_file_bytes() const { return capacity_ / 8; }

  [[nodiscard]] bool is_full(std::uint64_t bytes, std::size_t files) const {
    return bytes + (files * sizeof(std::uint64_t)) >= capacity_;
  }

  [[nodiscard]] bool is_small(const input& file) const {
    return !file.fault && file.size && *file.size < most_file_bytes();
  }

  std::size_t add_as_listed(std::span<const input> files, io::decoding decoding);

  std::uint64_t capacity_;
  std::unique_ptr<char[]> bytes_;  // Past the last offset lies what a failed attempt left.
  std::vector<std::uint64_t> offsets_{0};
  std::vector<const input*> files_;
  vyre::detail::cpu::worker_pool readers_;
  std::size_t lookahead_ = 256;  // In files. It is short where few have their listed sizes.
};

}  // namespace vyre::cli
