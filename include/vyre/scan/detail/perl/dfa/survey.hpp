// Searches samples of the text by the rules' DFAs alone, for their lessons. An attempt with one
// counts as failed.
#pragma once

#include <cstdint>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/parallel/relaxed.hpp>
#include <vyre/scan/detail/perl/dfa/dfa_walk.hpp>
#include <vyre/scan/detail/perl/prefilter/start_cursor.hpp>

namespace vyre::scan::detail::perl {

struct surveyed_rule {
  std::uint64_t rank;
  std::uint64_t sample_starts;
};

/// For `for_each_index`, by rule and then sample.
struct survey {
  /// A sample ends when its walks have read this many.
  static constexpr std::uint32_t sample_bytes = 2048;

  search_space space;
  const attempt_dfa* dfas;  ///< By rank.
  const surveyed_rule* rules;
  std::uint64_t samples;  ///< Of each rule, evenly spaced.
  std::uint64_t round;    ///< Each has other samples.
  span<lesson> lessons;
  std::uint32_t* lessons_met;  ///< There may be no room for some.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t index) const {
    offset memory[attempt_dfa::walk_words];
    const std::uint64_t rank = rules[index / samples].rank;
    const rule_code& rule = space.tables.rules[rank];
    const std::uint64_t starts = space.input.starts();
    const std::uint64_t spacing = starts / samples;
    const std::uint64_t first = index % samples * spacing + vyre::detail::mix_bits(round) % spacing;
    const std::uint64_t end = min(first + rules[index / samples].sample_starts, starts);
    start_cursor<Context> cursor{space, rank, {first, end}};
    // The attempts from within a line are unlike those that a search makes.
    const std::uint64_t line = first != 0 && rule.stays_in_a_line ? cursor.next_line() : end;
    if (line != end) cursor.next = line;
    bool may_be_empty = true;
    VYRE_ROLLED
    for (std::uint32_t read = 0; read < sample_bytes && cursor.find();) {
      const subject<Context> text = cursor.text();
      dfa_walk<Context> walk{dfas[rank], text, rule.groups, memory};
      const bool matches = walk.run(may_be_empty, sample_bytes) == outcome::matched;
      if (walk.has_lesson()) write(ctx, rank, walk);
      read += walk.bytes_read() + (walk.has_lesson() ? lesson::length : 1);
      const offset size = matches ? walk.trace_back(false).size : 1;
      cursor.next += static_cast<std::uint64_t>(size);
      may_be_empty = size != 0;
    }
  }

 private:
  template <class Context>
  VYRE_HOST_DEVICE void write(Context& ctx, std::uint64_t rank,
                              const dfa_walk<Context>& walk) const {
    const std::uint32_t place = vyre::detail::relaxed::add(ctx, lessons_met, 1U);
    if (place >= lessons.size()) return;
    lessons[place].rank = static_cast<std::uint32_t>(rank);
    walk.write_lesson(lessons[place]);
  }
};

}  // namespace vyre::scan::detail::perl
