// Finds how the true sequence of tokens enters each chunk. Every chunk is lexed from each column in
// which it can be entered, which gives a *hop*: the column in which it is left, and the tokens on
// the way. A tree of composed hops then gives each chunk its column and its place in the list.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/match_span.hpp>
#include <vyre/scan/spans/chunk_lexer.hpp>
#include <vyre/scan/spans/reach_table.hpp>

namespace vyre::scan::detail::spans {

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
/// The last has one row. They lie one after another.
struct hop_tree {
  std::uint64_t* hops;
  std::uint64_t chunks;
  std::uint32_t columns;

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
    return {hops[row * columns + column]};
  }
  VYRE_HOST_DEVICE void set(std::uint64_t row, std::uint32_t column, hop value) const {
    hops[row * columns + column] = value.bits;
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
 public:
  struct sighting {
    std::uint64_t start;
    hop before;  ///< The column in which the path entered, and its tokens before `start`.
  };

  static constexpr unsigned part_count_bits = 4;

  VYRE_HOST_DEVICE path_memo(unsigned chunk_bits, sighting* parts)
      : parts_{parts}, part_bits_{max(chunk_bits, 2 * part_count_bits) - part_count_bits} {}

  /// Whether another path has been at `own.start`. If so, `own` becomes that one's sighting.
  VYRE_HOST_DEVICE bool meets(std::uint64_t place, sighting& own) {
    const unsigned part = (place >> part_bits_) % (1U << part_count_bits);
    if (part == last_part_ && own.before.column() == last_column_) return false;
    last_part_ = part;
    last_column_ = own.before.column();
    if ((filled_ >> part & 1U) != 0 && parts_[part].start == own.start &&
        parts_[part].before.column() != last_column_) {
      own = parts_[part];
      return true;
    }
    parts_[part] = own;
    filled_ |= 1U << part;
    return false;
  }

 private:
  sighting* parts_;
  unsigned part_bits_;
  std::uint32_t filled_ = 0;
  unsigned last_part_ = ~0U;
  std::uint32_t last_column_ = 0;
};

template <walker_kind Kind>
struct hop_job {
  static constexpr walker_kind kind = Kind;
  static constexpr bool reads_text = true;

  lexer_input input;
  hop_tree tree;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t chunk) const {
    chunk_lexer<Kind, Context, no_sink> lexer{ctx, memory, input, chunk, {}};
    path_memo::sighting sightings[1U << path_memo::part_count_bits];
    path_memo memo{input.table.chunk_bits, sightings};
    std::uint32_t column = chunk < tree.chunks ? tree.columns : 0;
    bool open = false;  // Whether `column` still needs its hop.
    const auto settle = [&] {
      path_memo::sighting seen{lexer.start(), hop::of(column, lexer.count())};
      if (!lexer.running()) {
        tree.set(chunk, column, hop::of(lexer.exit(), lexer.count()));
      } else if (memo.meets(lexer.place(), seen)) {
        const hop whole = tree.get(chunk, seen.before.column());
        const std::uint64_t rest = whole.tokens() - seen.before.tokens();
        tree.set(chunk, column, hop::of(whole.column(), lexer.count() + rest));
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
          settle();
        } else {
          tree.set(chunk, column, hop::of(entry == 0 ? 0 : column_of(chunk, entry), 0));
        }
      }
      if (open) {
        lexer.turn();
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
  static constexpr walker_kind kind = walker_kind::table;
  static constexpr bool reads_text = false;

  hop_tree tree;
  unsigned level;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, const thread_memory& /*memory*/,
                                   std::uint64_t task) const {
    const std::uint64_t row = task / tree.columns;
    const auto column = static_cast<std::uint32_t>(task % tree.columns);
    if (row >= tree.rows(level)) return;
    const std::uint64_t end = min((row + 1) * fan_in, tree.rows(level - 1));
    tree.set(tree.first_row(level) + row, column,
             tree.follow(hop::of(column, 0), level - 1, row * fan_in, end));
  }
};

struct token_sink {
  static constexpr bool takes_tokens = true;

  match_span* list;
  const std::uint32_t* ids;
  std::uint64_t text_begin;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, std::uint64_t start, std::uint64_t end,
                                   std::uint32_t rank) const {
    list[index] = {start - text_begin, end - text_begin, ids[rank]};
  }
};

template <walker_kind Kind>
struct emit_job {
  static constexpr walker_kind kind = Kind;
  static constexpr bool reads_text = true;

  lexer_input input;
  hop_tree tree;
  match_span* list;
  const std::uint32_t* ids;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t chunk) const {
    const bool wanted = chunk < tree.chunks;
    const hop before = tree.to(wanted ? chunk : 0);
    chunk_lexer<Kind, Context, token_sink> lexer{
        ctx, memory, input, chunk, {list + before.tokens(), ids, input.text.begin}};
    if (wanted) lexer.begin_at(place_of(input.entry(chunk, before.column())));
    while (ctx.any(lexer.running())) {
      if (lexer.running()) lexer.turn();
    }
  }
};

}  // namespace vyre::scan::detail::spans
