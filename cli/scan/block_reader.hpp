// Hands on an input as blocks of whole lines, or else as one block, for searches that keep no state
// from one call to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>
#include <vyre/scan/detail/tables/rule_properties.hpp>

#include "memory_errors.hpp"
#include "scan/match_writer.hpp"

namespace vyre::cli {

using scan::detail::line_cuts;

struct text_block {
  std::string_view text;
  text_origin origin{};
  /// Whether the offset just past the text is left to the next block. Only `between_lines` does.
  bool is_continued = false;
};

struct block_setting {
  line_cuts cuts;
  std::uint64_t block_bytes;  ///< A longer line is a block of its own.
  std::uint64_t most_bytes;   ///< Of a line, or of an input that is not cut.
  text_origin origin{};
  bool numbers_lines = false;
};

class block_reader {
 public:
  explicit block_reader(const block_setting& setting)
      : setting_{setting}, wanted_{setting.block_bytes}, block_{{}, setting.origin} {}

  /// The input's next part. Unless it `is_last`, what it leaves of a block waits for the next.
  void read_from(io::source& from, bool is_last) {
    from_ = &from;
    is_last_ = is_last;
    has_ended_ = false;
    read_ = 0;
  }

  /// Of that part.
  [[nodiscard]] std::uint64_t bytes_read() const { return read_; }

  /// It lasts until the next call. An empty input is one empty block. A slow pipe gives the lines
  /// that it has. Past `most_bytes` it throws errc::out_of_budget.
  std::optional<text_block> next();

  /// Puts the latest block back, to come again in smaller ones. Returns false if it cannot be cut.
  bool halve();

 private:
  [[nodiscard]] std::string_view waiting() const { return std::string_view{bytes_}.substr(first_); }
  [[nodiscard]] std::size_t cut_of(std::string_view text, std::size_t most) const;
  void read_lines();
  void read_all();

  io::source* from_ = nullptr;
  block_setting setting_;
  std::uint64_t wanted_;  // Less than `block_bytes` for a while after a block was halved.
  std::string bytes_;
  std::size_t first_ = 0;  // Of the latest block, in those.
  std::uint64_t read_ = 0;
  bool is_last_ = false;
  bool has_ended_ = false;  // The part.
  bool has_given_ = false;
  text_block block_;
};

/// Calls `take(block, search(block))` for each block until that returns false. A block for whose
/// search memory is lacking is halved, so a search that throws must have changed nothing.
template <class Search, class Take>
void for_each_block(block_reader& blocks, const Search& search, const Take& take) {
  while (const std::optional<text_block> block = blocks.next()) {
    std::optional<decltype(search(*block))> found;
    try {
      found = search(*block);
    } catch (const error& failure) {
      if (!is_lack_of_memory(failure) || !blocks.halve()) throw;
    }
    if (found && !take(*block, *found)) return;
  }
}

}  // namespace vyre::cli
