// Checks a column's offsets on the device, and then builds what the kernels read instead of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <vyre/core/buffer.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/scan/column.hpp>
#include <vyre/scan/detail/execute/executor.hpp>
#include <vyre/scan/detail/matches/grids.hpp>
#include <vyre/scan/detail/matches/match_sink.hpp>
#include <vyre/scan/detail/text/column_view.hpp>

namespace vyre::scan::detail {

inline constexpr std::uint64_t max_records = UINT32_MAX;

struct offset_verdict {
  static constexpr std::uint64_t sound = ~std::uint64_t{0};

  std::uint64_t first_fault;
  std::uint64_t first;  ///< The values of the first offset and the last.
  std::uint64_t last;
};

struct check_offset {
  offset_array offsets;
  std::uint64_t records;
  std::uint64_t bytes;
  offset_verdict* verdict;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    const std::uint64_t own = offsets[index];
    const std::uint64_t previous = offsets[index == 0 ? 0 : index - 1];
    if (offsets.is_negative(own) || own > bytes || own < previous) {
      lower_to(ctx, &verdict->first_fault, index);
    }
    if (index == 0) verdict->first = own;
    if (index == records) verdict->last = own;
  }
};

/// Puts a record before the caller's and one after, so that together they hold all the bytes. If an
/// offset is bad, the caller's records are all empty.
struct pad_offsets {
  offset_array offsets;
  std::uint64_t records;
  std::uint64_t bytes;
  const offset_verdict* verdict;
  std::uint64_t* padded;
  std::uint64_t* bad_offset;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t index) const {
    if (index == 0) *bad_offset = verdict->first_fault;
    const bool is_given = index != 0 && verdict->first_fault == offset_verdict::sound;
    padded[index] = index == records + 2 ? bytes : is_given ? offsets[index - 1] : 0;
  }
};

struct fill_index {
  column_view column;
  std::uint32_t* index;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t entry) const {
    index[entry] = column.search(entry * column_view::index_stride, 0, column.records - 1);
  }
};

/// Writes one vector of the bitmap. Setting bits record by record, with atomics, takes far longer.
struct mark_boundaries {
  static constexpr std::uint64_t places = 8 * sizeof(vector16);

  column_view column;
  vector16* bitmap;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t vector) const {
    const std::uint64_t first = vector * places;
    const std::uint32_t* near = column.index + first / column_view::index_stride;
    const std::uint32_t last = near[1] + 1;
    const auto first_offset_at = [&](std::uint64_t place, std::uint32_t low) {
      return vyre::detail::partition_point<std::uint32_t>(
          low, last, [&](std::uint32_t at) { return column.begin_of(at) < place; });
    };
    vector16 bits{};
    std::uint32_t at = first_offset_at(first, near[0]);
    for (std::uint64_t place = column.begin_of(at); place - first < places;
         place = column.begin_of(at)) {
      const auto bit = static_cast<unsigned>(place - first);
      VYRE_UNROLL
      for (unsigned word = 0; word < 4; ++word)
        bits.word[word] |= bit / 32 == word ? 1U << bit % 32 : 0;
      if (at == last) break;
      // A run of empty records may be of any length.
      if (column.begin_of(++at) == place) at = first_offset_at(place + 1, at);
    }
    bitmap[vector] = bits;
  }
};

template <class Backend, class Policy>
class column_index {
 public:
  explicit column_index(const Backend& backend) : backend_{backend}, verdict_{backend, 1} {}

  /// The records, end to end, as one text whose ends come out as places. It leaves out the end at
  /// its first place. Synchronises once, and the result holds until the next call.
  [[nodiscard]] scan_input build(const column& input) {
    require_countable(input.size());
    if (input.offset_count_ == 0) return {};
    check(input);
    offset_verdict verdict{};
    backend_.copy_to_host(verdict_.view(), {&verdict, 1});
    if (verdict.first_fault != offset_verdict::sound) refuse(input, verdict.first_fault);
    if (input.size() == 0) return {};
    return index(input, input.offsets_, input.size(), verdict.first, verdict.last);
  }

  void reserve(const limits& most) {
    require_countable(most.records);
    require_countable(most.records + 2);
    grow_for(vyre::detail::checked_add(most.text_bytes, Policy::row_bytes, "text size"));
    vyre::detail::grow(backend_, padded_, most.records + 3);
  }

  [[nodiscard]] bool has_room_for(const limits& most) const {
    const std::uint64_t vectors = bitmap_vectors(most.text_bytes + Policy::row_bytes);
    return most.records + 3 <= padded_.size() && vectors <= bitmap_.size() &&
           index_entries(vectors) <= index_.size();
  }

  /// As `build`, but without the host, which then cannot know where the records lie. The text is
  /// therefore all the bytes, and the caller's records begin at the second. Needs `reserve` and a
  /// record.
  [[nodiscard]] scan_input build_padded(const column& input, std::uint64_t* bad_offset) {
    check(input);
    for_each_index<Policy>(backend_, input.size() + 3,
                           pad_offsets{input.offsets_, input.size(), input.bytes_.size(),
                                       verdict_.data(), padded_.data(), bad_offset});
    return index(input, {padded_.data(), sizeof(std::uint64_t), false}, input.size() + 2, 0,
                 input.bytes_.size());
  }

  [[nodiscard]] static std::uint64_t bytes_of(const column& input) { return input.bytes_.size(); }

  [[nodiscard]] static column slice_of(column input, std::uint64_t first, std::uint64_t records) {
    input.offsets_.data =
        static_cast<const std::byte*>(input.offsets_.data) + first * input.offsets_.width;
    input.offset_count_ = records + 1;
    return input;
  }

 private:
  static void require_countable(std::uint64_t records) {
    if (records <= max_records) return;
    throw error{errc::limit_exceeded, "the column",
                "it has more than " + std::to_string(max_records) + " records",
                "scan it in slices, each with a part of the offsets"};
  }

  // One vector more, because an engine reads a word past its place.
  static std::uint64_t bitmap_vectors(std::uint64_t end) {
    return end / mark_boundaries::places + 2;
  }
  static std::uint64_t index_entries(std::uint64_t vectors) {
    return vectors * mark_boundaries::places / column_view::index_stride + 2;
  }

  std::pair<span<vector16>, span<std::uint32_t>> grow_for(std::uint64_t end) {
    const span<vector16> bitmap = vyre::detail::grow(backend_, bitmap_, bitmap_vectors(end));
    return {bitmap, vyre::detail::grow(backend_, index_, index_entries(bitmap.size()))};
  }

  scan_input index(const column& input, const offset_array& offsets, std::uint64_t records,
                   std::uint64_t first, std::uint64_t last) {
    text_view text = text_view::of(static_cast<const std::byte*>(input.bytes_.data()) + first,
                                   last - first, Policy::row_bytes);
    ++text.from;
    const auto [bitmap, index] = grow_for(text.end);
    const column_view view{
        text.origin,        offsets,
        text.begin - first, static_cast<std::uint32_t>(records),
        index.data(),       reinterpret_cast<const std::uint32_t*>(bitmap.data())};
    for_each_index<Policy>(backend_, index.size(), fill_index{view, index.data()});
    for_each_index<Policy>(backend_, bitmap.size(), mark_boundaries{view, bitmap.data()});
    return {text, text.begin, {}, view};
  }

  void check(const column& input) {
    const offset_array& offsets = input.offsets_;
    backend_.require_reachable(input.bytes_.data(), input.bytes_.size(), "the column's bytes");
    backend_.require_reachable(offsets.data, input.offset_count_ * offsets.width,
                               "the column's offsets");
    backend_.fill_bytes(verdict_.view(), 0xFF);
    for_each_index<Policy>(
        backend_, input.offset_count_,
        check_offset{offsets, input.size(), input.bytes_.size(), verdict_.data()});
  }

  [[nodiscard]] std::uint64_t fetch(const offset_array& offsets, std::uint64_t index) const {
    std::uint64_t value = 0;  // Every supported machine puts the low bytes first.
    backend_.copy_to_host(
        span<const std::byte>{static_cast<const std::byte*>(offsets.data) + index * offsets.width,
                              offsets.width},
        {reinterpret_cast<std::byte*>(&value), offsets.width});
    return value;
  }

  [[noreturn]] void refuse(const column& input, std::uint64_t index) const {
    const std::uint64_t value = fetch(input.offsets_, index);
    std::string cause = "it is " + std::to_string(value);
    if (input.offsets_.is_negative(value)) {
      cause = "it is negative";
    } else if (value > input.bytes_.size()) {
      cause += ", past the end of the " + std::to_string(input.bytes_.size()) + " bytes";
    } else {
      cause += ", less than the " + std::to_string(fetch(input.offsets_, index - 1)) + " before it";
    }
    throw error{errc::invalid_argument, "offset " + std::to_string(index), cause,
                "give n + 1 offsets for n records, which never decrease and stay within the bytes"}
        .at_item(index);
  }

  Backend backend_;
  buffer<offset_verdict> verdict_;
  buffer<vector16> bitmap_;
  buffer<std::uint32_t> index_;
  buffer<std::uint64_t> padded_;
};

}  // namespace vyre::scan::detail
