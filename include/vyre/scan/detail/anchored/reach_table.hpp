// What keeps long searches linear and parallel: for each boundary between chunks and each state,
// the best match that a search finds from there on. A search that comes to a boundary looks the
// rest up.
//
// A thread searches one chunk from one state, and leaves its best match and *links* to the states
// in which it came to the next boundary. A scan then follows the links.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <vyre/core/buffer.hpp>
#include <vyre/core/context.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/anchored/launcher.hpp>
#include <vyre/scan/detail/anchored/matchers.hpp>
#include <vyre/scan/detail/anchored/search.hpp>

namespace vyre::scan::detail::anchored {

/// Each level of a scan joins this many rows of the one below.
inline constexpr unsigned fan_in_bits = 4;
inline constexpr std::uint64_t fan_in = 1U << fan_in_bits;

/// The chunk size for a text, if the caller asked for `wanted` or, with 0, for none.
inline std::uint64_t chunk_bytes_for(const matcher_image& image, std::uint64_t text_bytes,
                                     std::uint64_t wanted) {
  constexpr std::uint64_t spare_bytes = std::uint64_t{64} << 20U;
  const std::uint64_t natural = natural_chunk_bytes(image);
  if (wanted == 0) return natural;
  std::uint64_t chunk = usable_chunk_bytes(wanted);
  while (chunk < natural && text_bytes / chunk > max(text_bytes, spare_bytes) / natural) chunk *= 2;
  return chunk;
}

/// A match that runs past a boundary, and the column in which the table has it.
struct crossing {
  reach found = 0;
  std::uint32_t column = 0;
};

/// Row r is for the boundary at the end of chunk r. The last chunk, which holds the text's last
/// place, has none. Entries lie column by column, since the lanes of a warp take neighbouring rows.
struct reach_table {
  reach* entries = nullptr;
  std::uint64_t rows = 0;
  std::uint32_t columns = 0;
  unsigned chunk_bits = 0;
  /// If set, column c is not for a state but for the search that began c + 1 bytes before the
  /// boundary. That needs no links, and holds unless an older search sets this flag.
  std::uint64_t* outlived = nullptr;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t boundary(std::uint64_t row) const {
    return (row + 1) << chunk_bits;
  }

  [[nodiscard]] VYRE_HOST_DEVICE reach& at(std::uint64_t row, std::uint32_t column) const {
    return entries[column * rows + row];
  }

  template <class Context>
  VYRE_HOST_DEVICE void note_outlived(Context& ctx) const {
    vyre::detail::relaxed::store(ctx, outlived, std::uint64_t{1});
  }

  /// For a matcher that began at `origin` and has come to the end of that chunk, or died.
  template <class Context, class Matcher>
  VYRE_HOST_DEVICE crossing look_up(Context& ctx, const Matcher& matcher,
                                    std::uint64_t origin) const {
    const std::uint64_t row = origin >> chunk_bits;
    crossing best;
    const auto consider = [&](std::uint32_t column) {
      if (at(row, column) > best.found) best = {at(row, column), column};
    };
    if (outlived == nullptr) {
      matcher.for_each_column(consider);
    } else if (matcher.alive()) {
      const std::uint64_t age = boundary(row) - origin;
      if (age > columns) note_outlived(ctx);
      if (age <= columns) consider(static_cast<std::uint32_t>(age - 1));
    }
    return best;
  }
};

/// The links of all the entries.
struct link_table {
  std::uint32_t* words;
  std::uint32_t entry_words;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t* of(const reach_table& table, std::uint64_t row,
                                                   std::uint32_t column) const {
    return words + (column * table.rows + row) * entry_words;
  }
};

template <matcher_kind Kind, class Text>
struct entry_job {
  static constexpr matcher_kind kind = Kind;
  static constexpr bool stages = std::is_same_v<Text, forward_text>;

  Text text;
  matcher_image image;
  reach_table table;
  link_table links;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t task) const {
    // The lanes of a warp share a column, since some states live far longer than others.
    const std::uint64_t row = task % table.rows;
    const auto column = static_cast<std::uint32_t>(task / table.rows);
    if (column >= table.columns) return;
    const std::uint64_t boundary = table.boundary(row);
    matcher<Kind, Context> run{memory, image};
    std::uint64_t origin = boundary;
    if (table.outlived == nullptr) {
      run.resume(text.symbol_before(boundary), column);
    } else if (boundary - text.begin > column) {
      origin -= column + 1;
      run.start(text.symbol_before(origin));
    }
    const reach found = search<Context>(run, text, origin, table.boundary(row + 1));
    table.at(row, column) = place_of(found) < boundary ? 0 : found;
    if (table.outlived == nullptr) {
      store_links(run, links.of(table, row, column));
    } else if (run.alive()) {
      table.note_outlived(ctx);
    }
  }

 private:
  template <class Matcher>
  VYRE_HOST_DEVICE void store_links(const Matcher& run, std::uint32_t* own) const {
    for (std::uint32_t word = 0; word < links.entry_words; ++word) own[word] = 0;
    run.for_each_column([&](std::uint32_t column) {
      if constexpr (Matcher::deterministic) {
        *own = column + 1;
      } else {
        own[column / 32] |= 1U << column % 32;
      }
    });
  }
};

/// The links that a thread is following: one for a DFA.
class single_link {
 public:
  VYRE_HOST_DEVICE single_link(const thread_memory& /*memory*/, const std::uint32_t* links,
                               std::uint32_t /*words*/)
      : link_{*links} {}

  /// Replaces each column with `links_of(column)`. Returns whether there was one.
  template <class Links>
  VYRE_HOST_DEVICE bool advance(Links links_of) {
    if (link_ == 0) return false;
    link_ = *links_of(link_ - 1);
    return true;
  }

  VYRE_HOST_DEVICE void store(std::uint32_t* links) const { *links = link_; }

 private:
  std::uint32_t link_;
};

template <class Context>
class link_set {
 public:
  VYRE_HOST_DEVICE link_set(const thread_memory& memory, const std::uint32_t* links,
                            std::uint32_t words)
      : set_{memory.array(1)}, previous_{memory.array(2)}, words_{words} {
    for (std::uint32_t word = 0; word < words_; ++word) set_[word] = links[word];
  }

  template <class Links>
  VYRE_HOST_DEVICE bool advance(Links links_of) {
    for (std::uint32_t word = 0; word < words_; ++word) {
      previous_[word] = set_[word];
      set_[word] = 0;
    }
    bool any = false;
    for (std::uint32_t from = 0; from < words_; ++from) {
      for (std::uint32_t bits = previous_[from]; bits != 0; bits &= bits - 1) {
        const std::uint32_t* links = links_of(from * 32 + Context::countr_zero(bits));
        for (std::uint32_t word = 0; word < words_; ++word) set_[word] |= links[word];
        any = true;
      }
    }
    return any;
  }

  VYRE_HOST_DEVICE void store(std::uint32_t* links) const {
    for (std::uint32_t word = 0; word < words_; ++word) links[word] = set_[word];
  }

 private:
  lane_words set_;
  lane_words previous_;
  std::uint32_t words_;
};

/// The scan, in place. A row spans as many chunks as the greatest power of `fan_in` that divides
/// its number, up to `widest`. A pass either makes rows of the next width, or follows the links of
/// all the rows to their ends, which then takes a few steps for each width.
template <matcher_kind Kind>
struct link_job {
  static constexpr matcher_kind kind = Kind;
  static constexpr bool stages = false;

  reach_table table;
  link_table links;
  std::uint64_t widest;
  bool widens;
  std::uint64_t rows;  ///< Those that this pass writes.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, const thread_memory& memory,
                                   std::uint64_t task) const {
    const std::uint64_t row = task % rows * (widens ? widest * fan_in : 1);
    const auto column = static_cast<std::uint32_t>(task / rows);
    if (column >= table.columns) return;
    std::conditional_t<Kind == matcher_kind::table, single_link, link_set<Context>> followed{
        memory, links.of(table, row, column), links.entry_words};
    const std::uint64_t end = widens ? row + widest * fan_in : table.rows;
    reach best = 0;
    // An entry that its own thread has already finished is as good to read as one that it has not.
    std::uint64_t next = row + width_of<Context>(row);
    const auto visit = [&](std::uint32_t linked) {
      best = max(best, vyre::detail::relaxed::load(ctx, &table.at(next, linked)));
      return links.of(table, next, linked);
    };
    while (next < end && followed.advance(visit)) next += width_of<Context>(next);
    if (best != 0) vyre::detail::relaxed::store(ctx, &table.at(row, column), best);
    if (widens) followed.store(links.of(table, row, column));
  }

 private:
  template <class Context>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t width_of(std::uint64_t row) const {
    return std::uint64_t{1} << (Context::countr_zero(row | widest) / fan_in_bits * fan_in_bits);
  }
};

/// The memory of one table at a time.
class reach_storage {
 public:
  /// A table with a column for each of `image`'s.
  template <matcher_kind Kind, class Backend, class Text>
  reach_table by_state(launcher<Backend>& device, const matcher_image& image, const Text& text,
                       std::uint64_t chunk_bytes) {
    const reach_table table = allocate(device.backend(), text, chunk_bytes, image.columns);
    const std::uint64_t entries = table.rows * table.columns;
    const link_table links{
        vyre::detail::grow(device.backend(), links_, entries * link_words(image)).data(),
        link_words(image)};
    device.run(entries, entry_job<Kind, Text>{text, image, table, links});
    std::uint64_t widest = 1;
    for (; widest * fan_in < table.rows; widest *= fan_in) {
      const std::uint64_t rows = ceil_div(table.rows, widest * fan_in);
      device.run(rows * table.columns, link_job<Kind>{table, links, widest, true, rows});
    }
    device.run(entries, link_job<Kind>{table, links, widest, false, table.rows});
    return table;
  }

  /// A table for searches that are no older than `ages` at any boundary. `*outlived` must be 0.
  template <matcher_kind Kind, class Backend, class Text>
  reach_table by_age(launcher<Backend>& device, const matcher_image& image, const Text& text,
                     std::uint64_t chunk_bytes, std::uint32_t ages, std::uint64_t* outlived) {
    reach_table table = allocate(device.backend(), text, chunk_bytes, ages);
    table.outlived = outlived;
    device.run(table.rows * ages, entry_job<Kind, Text>{text, image, table, {}});
    return table;
  }

 private:
  template <class Backend, class Text>
  reach_table allocate(const Backend& backend, const Text& text, std::uint64_t chunk_bytes,
                       std::uint32_t columns) {
    const std::uint64_t rows = text.end / chunk_bytes;
    return {vyre::detail::grow(backend, entries_, rows * columns).data(), rows, columns,
            static_cast<unsigned>(std::countr_zero(chunk_bytes))};
  }

  buffer<reach> entries_;
  buffer<std::uint32_t> links_;
};

}  // namespace vyre::scan::detail::anchored
