#include "scan/block_reader.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <span>
#include <utility>

#include <vyre/io/read_file.hpp>
#include <vyre/runtime/detail/newlines.hpp>

#include "byte_size.hpp"
#include "stopwatch.hpp"

namespace vyre::cli {

std::optional<text_block> block_reader::next() {
  first_ += block_.text.size();
  block_.origin.offset += block_.text.size();
  if (setting_.numbers_lines) block_.origin.line += vyre::detail::count_newlines(block_.text);
  block_.text = {};
  setting_.cuts == line_cuts::none ? read_all() : read_lines();
  const std::string_view all = waiting();
  const bool is_final = has_ended_ && is_last_;
  if (all.empty() && (has_given_ || !is_final)) return std::nullopt;
  const bool is_cut = setting_.cuts != line_cuts::none && (!is_final || all.size() > wanted_);
  std::size_t size = is_cut ? cut_of(all, wanted_) : 0;
  if (size == 0 && !is_final) return std::nullopt;
  if (size == 0) size = all.size();
  has_given_ = true;
  wanted_ = std::min(wanted_ + (wanted_ / 16) + 1, setting_.block_bytes);
  return block_ = {all.substr(0, size), block_.origin,
                   setting_.cuts == line_cuts::between_lines && size < all.size()};
}

bool block_reader::halve() {
  const std::string_view text = block_.text;
  if (setting_.cuts == line_cuts::none || text.empty() || text.find('\n') >= text.size() - 1)
    return false;
  wanted_ = text.size() / 2;
  block_.text = {};
  return true;
}

/// The size of the lines that lie within `most` bytes, or else of the first. 0 if none is whole.
std::size_t block_reader::cut_of(std::string_view text, std::size_t most) const {
  // Only a byte after the newline shows that the input goes on.
  if (setting_.cuts == line_cuts::between_lines) text = text.substr(0, text.size() - 1);
  const std::size_t within = text.substr(0, most).rfind('\n') + 1;
  return within != 0 ? within : text.find('\n', most) + 1;
}

void block_reader::read_all() {
  if (std::exchange(has_ended_, true)) return;
  std::string part = io::detail::read_whole(*from_, "", setting_.most_bytes - bytes_.size());
  read_ = part.size();
  bytes_.empty() ? bytes_ = std::move(part) : bytes_ += part;
}

void block_reader::read_lines() {
  // Small enough that a part is still in the cache when it is overwritten after `resize`.
  constexpr std::size_t part = std::size_t{128} << 10U;
  bool has_line = cut_of(waiting(), 0) != 0;
  const stopwatch reading;
  const auto has_waited = [&] {
    return !from_->size() && reading.elapsed() >= io::source::patience;
  };
  while (!has_ended_ && !(has_line && (waiting().size() >= wanted_ || has_waited()))) {
    if (!has_line && waiting().size() > setting_.most_bytes) {
      throw error{errc::out_of_budget, "",
                  fmt::format("the line at offset {} is longer than the {} that fit in memory",
                              block_.origin.offset, format_byte_size(setting_.most_bytes)),
                  "allow more memory"};
    }
    bytes_.erase(0, std::exchange(first_, 0));
    const std::size_t before = bytes_.size();
    bytes_.resize(before + part);
    const io::source::outcome got = from_->read(read_, std::span{bytes_}.subspan(before));
    bytes_.resize(before + got.bytes);
    read_ += got.bytes;
    has_ended_ = got.ended;
    has_line = has_line || cut_of(waiting().substr(std::max<std::size_t>(before, 1) - 1), 0) != 0;
  }
}

}  // namespace vyre::cli
