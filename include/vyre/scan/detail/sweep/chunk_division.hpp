// How finely each automaton's text is cut. A scan lasts as long as its slowest chunk, and most
// chunks store two states. So they go to the automata that are small, and awake for much of the
// text.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/parallel/partition_point.hpp>
#include <vyre/parallel/team.hpp>
#include <vyre/scan/detail/sweep/sweep_job.hpp>

namespace vyre::scan::detail {

struct chunk_grid {
  stretch places;
  std::uint32_t count;
  std::uint64_t bytes;
};

/// Where a filtered rule is hard, in regions, once its stretches are widened.
struct hard_extent {
  std::uint32_t first = absent;
  std::uint32_t end = 0;
  std::uint32_t regions = 0;  ///< Some may count twice.

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, region_range more) {
    vyre::detail::relaxed::lower(ctx, &first, more.first);
    vyre::detail::relaxed::raise(ctx, &end, more.end);
    vyre::detail::relaxed::add(ctx, &regions, more.end - more.first);
  }
};

/// An automaton that has some text to sweep in this scan.
struct swept_automaton {
  std::uint32_t automaton;
  std::uint32_t weight;
  std::uint32_t stored_words;
  hard_extent hard;
  tracked_positions tracked;
  chunk_grid chunks;
  std::uint64_t first_word;  ///< Of its states.
  std::uint64_t first_task;  ///< A task is one chunk of one automaton.
};

struct sweep_states {
  swept_automaton* swept;
  std::uint32_t* entries;  ///< Each with its chunk's flags and warm-up. The spill needs them.
  std::uint32_t* exits;    ///< Each with its chunk's transfer.
  std::uint64_t words;     ///< Of either array.

  [[nodiscard]] VYRE_HOST_DEVICE swept_automaton& owner_of(std::uint64_t task,
                                                           std::uint32_t count) const {
    return swept[vyre::detail::partition_point<std::uint32_t>(
        0, count - 1, [&](std::uint32_t index) { return swept[index + 1].first_task <= task; })];
  }
};

struct chunk_limits {
  static constexpr std::uint32_t full_weight = 1024;

  std::uint64_t least_bytes;
  std::uint64_t most_chunks;  ///< Of one automaton.
  std::uint64_t most_tasks;

  /// A block collective: cuts the text for the first `count` of `states.swept`, and returns the
  /// number of tasks.
  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t divide(Context& ctx, const sweep_job& job,
                                        const sweep_states& states, std::uint32_t count) const {
    vyre::detail::block_team<Context> block{ctx};
    const std::uint32_t share = ceil_div(count, block.size());
    swept_automaton* const first = states.swept + min(block.rank() * share, count);
    swept_automaton* const end = states.swept + min((block.rank() + 1) * share, count);
    const auto sum = [&](auto term) {
      std::uint64_t own = 0;
      for (const swept_automaton* each = first; each != end; ++each) own += term(*each);
      return block.scan(own, vyre::detail::plus{});
    };
    for (swept_automaton* each = first; each != end; ++each) weigh<Context>(job, *each);
    const std::uint64_t spare_words =
        states.words - sum([](const auto& each) { return each.stored_words; }).total;
    const std::uint64_t weights = sum([](const auto& each) { return each.weight; }).total;
    const std::uint64_t weighted_words =
        sum([](const auto& each) { return std::uint64_t{each.weight} * each.stored_words; }).total;
    const std::uint64_t at_full_weight =
        min(spare_words * full_weight / weighted_words, most_tasks * full_weight / weights);
    for (swept_automaton* each = first; each != end; ++each) {
      cut(job.data.automata[each->automaton], each->chunks,
          min(at_full_weight * each->weight / full_weight + 1, most_chunks));
    }

    const auto words_of = [](const swept_automaton& each) {
      return std::uint64_t{each.chunks.count} * each.stored_words;
    };
    std::uint64_t word = sum(words_of).before;
    auto tasks = sum([](const auto& each) { return each.chunks.count; });
    for (swept_automaton* each = first; each != end; ++each) {
      each->first_word = word;
      each->first_task = tasks.before;
      word += words_of(*each);
      tasks.before += each->chunks.count;
    }
    return tasks.total;
  }

 private:
  // Gives it its places and its weight. A guess that it sleeps throughout may be wrong, and hard
  // regions may lie together, so the weight for those has a floor.
  template <class Context>
  VYRE_HOST_DEVICE static void weigh(const sweep_job& job, swept_automaton& own) {
    const sweep_automaton& tables = job.data.automata[own.automaton];
    own.chunks.places = {job.out.text.from, job.out.text.to};
    own.stored_words = tables.stored_words();
    own.weight = full_weight;
    if (own.automaton < job.data.filtered_count) {
      const hard_regions& hard = job.hard;
      own.chunks.places = {max(hard.begin_of(own.hard.first), job.out.text.from),
                           min(hard.begin_of(own.hard.end), job.out.text.to)};
      const std::uint32_t extent = own.hard.end - own.hard.first;
      const std::uint64_t regions = min(max(own.hard.regions, extent / 3), extent);
      own.weight = static_cast<std::uint32_t>(
          ceil_div(regions * full_weight, std::uint64_t{hard.last - hard.first} + 1));
    } else if (tables.mostly_sleeps) {
      own.weight = min(max(woken_share<Context>(job, tables), own.weight / 16), own.weight);
    }
    // A chunk costs the memory of its states.
    if (!tables.hands_states_over()) own.weight *= 2;
    for (std::uint32_t rest = own.stored_words / 64; rest != 0; rest /= 8)
      own.weight = ceil_div(own.weight, 2U);
  }

  VYRE_HOST_DEVICE void cut(const sweep_automaton& tables, chunk_grid& chunks,
                            std::uint64_t wanted) const {
    const std::uint64_t places = max(chunks.places.end - chunks.places.begin, std::uint64_t{1});
    chunks.bytes = max(ceil_div(places, wanted), least_bytes);
    // Such a warm-up must stay within the chunk before, and should be a small part of the work.
    if (!tables.hands_states_over())
      chunks.bytes = max(chunks.bytes, std::uint64_t{4} * tables.head_length);
    chunks.count = static_cast<std::uint32_t>(ceil_div(places, chunks.bytes));
  }

  // In parts of `full_weight`.
  template <class Context>
  VYRE_HOST_DEVICE static std::uint32_t woken_share(const sweep_job& job,
                                                    const sweep_automaton& own) {
    const wake_source* sources = job.data.sources + own.first_source;
    std::uint32_t moot = 0;
    for (std::uint32_t index = 0; index < own.sources; ++index) moot |= sources[index].moot_sources;
    std::uint32_t share = 0;
    for (std::uint32_t index = 0; index < own.sources; ++index) {
      if ((moot >> index & 1U) == 0)
        share +=
            job.wakes.sample<full_weight, Context>(sources[index].literal_row, job.out.text.end);
    }
    return share;
  }
};

}  // namespace vyre::scan::detail
