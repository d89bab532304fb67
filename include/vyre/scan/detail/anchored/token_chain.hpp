// Finds how the true sequence of tokens enters each chunk. Every chunk is lexed from each column in
// which it can be entered, which gives a *hop*: the column in which it is left, and the tokens on
// the way. A tree of composed hops then gives each chunk its column and its place in the list.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/anchored/chunk_lexer.hpp>
#include <vyre/scan/detail/anchored/reach_table.hpp>
#include <vyre/scan/detail/anchored/span_writer.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail::anchored {

struct hop {
  static constexpr unsigned column_bits = 24;

  std::uint64_t bits;

  VYRE_HOST_DEVICE static hop of(std::uint32_t column, std::uint64_t tokens) {
    return {tokens << column_bits | column};
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t column() const {
    return static_cast<std::uint32_t>(bits) & ((1U << column_bits) - 1);
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t tokens() const { return bits >> column_bits; }
};

/// Level 0 has a row for each chunk, and each further level one for `fan_in` rows of the one below.
/// The last has one row. They lie one after another, and the whole column by column.
struct hop_tree {
  std::uint64_t* hops;
  std::uint64_t chunks;
  std::uint32_t columns;
  std::uint64_t all_rows;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t rows(unsigned level) const {
    return ((chunks - 1) >> (level * fan_in_bits)) + 1;
  }

  [[nodiscard]] VYRE_HOST_DEVICE unsigned levels() const {
    unsigned count = 1;
    while (rows(count - 1) > 1) ++count;
    return count;
  }

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t first_row(unsigned level) const {
    std::uint64_t first = 0;
    while (level > 0) first += rows(--level);
    return first;
  }

  [[nodiscard]] VYRE_HOST_DEVICE hop get(std::uint64_t row, std::uint32_t column) const {
    return {hops[column * all_rows + row]};
  }
  VYRE_HOST_DEVICE void set(std::uint64_t row, std::uint32_t column, hop value) const {
    hops[column * all_rows + row] = value.bits;
  }

  /// `from`, continued through the rows of `level` from `first` up to `end`.
  [[nodiscard]] VYRE_HOST_DEVICE hop follow(hop from, unsigned level, std::uint64_t first,
                                            std::uint64_t end) const {
    const std::uint64_t base = first_row(level);
    for (std::uint64_t row = base + first; row < base + end; ++row) {
      const hop next = get(row, from.column());
      from = hop::of(next.column(), from.tokens() + next.tokens());
    }
    return from;
  }

  /// From the text's beginning, which is entered in the last column, to `chunk`.
  [[nodiscard]] VYRE_HOST_DEVICE hop to(std::uint64_t chunk) const {
    hop so_far = hop::of(columns - 1, 0);
    for (unsigned level = levels(); level-- > 0;) {
      const std::uint64_t row = chunk >> (level * fan_in_bits);
      so_far = follow(so_far, level, row - row % fan_in, row);
    }
    return so_far;
  }
};

/// Paths through a chunk soon meet, and are the same from then on. This remembers where one was in
/// each part of the chunk, so that the next can stop there.
class path_memo {
  static constexpr unsigned part_count_bits = 4;
  /// So that a sighting fits a word, only this much of a chunk is watched.
  static constexpr unsigned watched_bits = 20;
  static constexpr std::uint64_t offset_mask = (1U << watched_bits) - 1;

 public:
  static constexpr unsigned part_count = 1U << part_count_bits;

  VYRE_HOST_DEVICE path_memo(lane_array<std::uint64_t> parts, std::uint64_t chunk,
                             unsigned chunk_bits)
      : parts_{parts},
        first_place_{chunk << chunk_bits},
        part_bits_{min(max(chunk_bits, 2 * part_count_bits), watched_bits) - part_count_bits} {}

  /// `own` is the column in which a path entered, and its tokens before `start`. Returns whether
  /// another path has been there, and if so makes `own` the same for that one.
  VYRE_HOST_DEVICE bool meets(std::uint64_t start, std::uint64_t place, hop& own) {
    if (place - first_place_ > offset_mask) return false;
    const auto part = static_cast<unsigned>(place - first_place_) >> part_bits_;
    if (part == last_part_ && own.column() == last_column_) return false;
    last_part_ = part;
    last_column_ = own.column();
    const std::uint64_t offset = start - first_place_;
    if ((filled_ >> part & 1U) != 0 && (parts_[part] & offset_mask) == offset) {
      own = {parts_[part] >> watched_bits};
      return true;
    }
    parts_[part] = own.bits << watched_bits | offset;
    filled_ |= 1U << part;
    return false;
  }

 private:
  lane_array<std::uint64_t> parts_;
  std::uint64_t first_place_;
  unsigned part_bits_;
  std::uint32_t filled_ = 0;
  unsigned last_part_ = ~0U;
  std::uint32_t last_column_ = 0;
};

template <matcher_kind Kind>
struct hop_job {
  static constexpr matcher_kind kind = Kind;
  static constexpr bool stages = true;
  static constexpr std::size_t shared_bytes_for_each_thread =
      path_memo::part_count * sizeof(std::uint64_t);

  lexer_input input;
  hop_tree tree;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t chunk) const {
    chunk_lexer<Kind, Context> lexer{ctx, memory, input, chunk, {}};
    path_memo memo{interleaved<std::uint64_t>(ctx, memory.shared, path_memo::part_count), chunk,
                   input.table.chunk_bits};
    std::uint32_t column = chunk < tree.chunks ? tree.columns : 0;
    bool open = false;  // Whether `column` still needs its hop.
    std::uint64_t count = 0;
    const auto settle = [&] {
      hop seen = hop::of(column, count);
      if (!lexer.running()) {
        tree.set(chunk, column, hop::of(lexer.exit(), count));
      } else if (memo.meets(lexer.start(), lexer.place(), seen)) {
        const hop whole = tree.get(chunk, seen.column());
        const std::uint64_t rest = whole.tokens() - seen.tokens();
        tree.set(chunk, column, hop::of(whole.column(), count + rest));
      } else {
        return;
      }
      open = false;
    };
    // One loop for all the columns, so that a lane goes on to its next path without waiting.
    while (ctx.any(open || column > 0)) {
      while (!open && column > 0) {
        const reach entry = input.entry(chunk, --column);
        open = entry != 0 && place_of(entry) < input.table.boundary(chunk);
        if (open) {
          lexer.begin_at(place_of(entry));
          count = 0;
          settle();
        } else {
          tree.set(chunk, column, hop::of(entry == 0 ? 0 : column_of(chunk, entry), 0));
        }
      }
      if (open) {
        count += lexer.turn().size();
        settle();
      }
    }
  }

 private:
  /// A column in which a token that covers the whole chunk leaves it.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t column_of(std::uint64_t chunk, reach token) const {
    std::uint32_t column = 0;
    while (column < input.no_token() && input.table.at(chunk, column) != token) ++column;
    return column;
  }
};

/// Fills a level of the tree from the one below.
struct compose_job {
  static constexpr matcher_kind kind = matcher_kind::table;
  static constexpr bool stages = false;

  hop_tree tree;
  unsigned level;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, const thread_memory& /*memory*/,
                                   std::uint64_t task) const {
    const std::uint64_t row = task % tree.rows(level);
    const auto column = static_cast<std::uint32_t>(task / tree.rows(level));
    if (column >= tree.columns) return;
    const std::uint64_t end = min((row + 1) * fan_in, tree.rows(level - 1));
    tree.set(tree.first_row(level) + row, column,
             tree.follow(hop::of(column, 0), level - 1, row * fan_in, end));
  }
};

template <matcher_kind Kind>
struct emit_job {
  static constexpr matcher_kind kind = Kind;
  static constexpr bool stages = true;
  static constexpr std::size_t shared_bytes_for_each_thread =
      span_writer::shared_bytes + window_bytes * cell_bytes;

  lexer_input input;
  hop_tree tree;
  match_span* list;
  const std::uint32_t* ids;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t chunk) const {
    const bool wanted = chunk < tree.chunks;
    const hop before = tree.to(wanted ? chunk : 0);
    std::byte* cells = memory.shared + ctx.block_threads() * span_writer::shared_bytes;
    chunk_lexer<Kind, Context> lexer{ctx, memory, input, chunk,
                                     interleaved<std::uint32_t>(ctx, cells, window_bytes)};
    span_writer writer{ctx, memory.shared, list + before.tokens()};
    if (wanted) lexer.begin_at(place_of(input.entry(chunk, before.column())));
    while (ctx.any(lexer.running())) {
      turn_tokens<Context> found;
      if (lexer.running()) found = lexer.turn();
      for (unsigned left = found.size(); ctx.any(left != 0); writer.write_full(ctx)) {
        for (; left != 0 && !writer.full(); --left) {
          const token next = lexer.take_first(found);
          writer.push({next.start - input.text.begin, next.end - input.text.begin, ids[next.rank]});
        }
      }
    }
    writer.write_all(ctx);
  }
};

}  // namespace vyre::scan::detail::anchored
