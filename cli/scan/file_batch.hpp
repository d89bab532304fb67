// Small files side by side, as the records of one column, so that one scan serves them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/read_file.hpp>

#include "inputs.hpp"

namespace vyre::cli {

class file_batch {
 public:
  explicit file_batch(std::uint64_t capacity) : capacity_{capacity} {}

  /// Reads the file in, unless it is large or could not be read again, as a pipe cannot. If it is
  /// not added, or reading it throws, the batch is as it was.
  bool try_add(const input& file, io::decoding decoding) {
    const std::uint64_t most = capacity_ / least_files;
    if (!file.size || *file.size >= most) return false;
    bytes_.reserve(capacity_ + most);
    bytes_.resize(offsets_.back());
    if (!io::detail::append_from(*io::open_file(file.path, decoding), bytes_, most)) return false;
    files_.push_back(&file);
    offsets_.push_back(bytes_.size());
    return true;
  }

  [[nodiscard]] bool is_full() const {
    return offsets_.back() + (size() * sizeof(std::uint64_t)) >= capacity_;
  }

  void clear() {
    files_.clear();
    offsets_.resize(1);
  }

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), offsets_.back()}; }
  [[nodiscard]] std::span<const std::uint64_t> offsets() const { return offsets_; }
  [[nodiscard]] const std::string& path(std::size_t index) const { return files_[index]->path; }

  [[nodiscard]] std::string_view text(std::size_t index) const {
    return bytes().substr(offsets_[index], offsets_[index + 1] - offsets_[index]);
  }

 private:
  static constexpr std::uint64_t least_files = 8;

  std::uint64_t capacity_;
  std::string bytes_;  // Past the last offset lies what a failed attempt left.
  std::vector<std::uint64_t> offsets_{0};
  std::vector<const input*> files_;
};

}  // namespace vyre::cli
