// One rule's search in time that is linear in the text, for when backtracking is not. A backward
// pass finds which nodes can still match at each start, and a forward one walks only through those.
// Only the chunks' edges are stored, so each forward pass finds its chunk's rows again.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <vyre/core/buffer.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/scan/detail/matches/running_counts.hpp>
#include <vyre/scan/detail/perl/bimachine/end_walk.hpp>
#include <vyre/scan/detail/perl/bimachine/match_walk.hpp>
#include <vyre/scan/detail/perl/bimachine/speculation.hpp>

namespace vyre::scan::detail::perl {

enum class bimachine_pass : std::uint8_t { backward, matches, first_matches, ends };

/// The machine of a `speculation`. Going backward, it counts chunks from the last.
struct bimachine_chunk {
  bimachine_job job;
  std::uint64_t chunks;
  std::byte* caches;
  bimachine_pass pass = bimachine_pass::backward;
  chunk_tries backward{};
  walk_output out{};
  start_range walked{};  ///< For ends.
  end_marks marks{};

  template <class Context>
  VYRE_HOST_DEVICE std::uint64_t operator()(Context& ctx, std::uint64_t chunk,
                                            const std::uint64_t* entry, std::uint64_t* exit) const {
    row_cache cache{};
    cache.place(
        job, reinterpret_cast<std::uintptr_t>(caches) + ctx.global_thread() * cache.place(job, 0));
    liveness<Context> rows{job, cache};
    const bool is_backward = pass == bimachine_pass::backward;
    const std::uint64_t mirrored = chunks - 1 - chunk;
    const std::uint64_t* const first_row = rows.find_rows(
        is_backward ? mirrored : chunk, is_backward ? entry : backward.true_try(mirrored).entry());
    if (is_backward) {
      for (std::uint64_t word = 0; word < job.row_words(); ++word) exit[word] = first_row[word];
    } else if (pass == bimachine_pass::ends) {
      end_walk<Context>{job, rows, cache.node_set}.run(
          ctx, entry, exit, walked, marks.are_wanted() ? marks.row_of(job.rule.id) : mark_row{});
    } else {
      return match_walk<Context>{job, rows, out, chunk, pass == bimachine_pass::first_matches}.run(
          entry, exit);
    }
    return 0;
  }
};

template <class Backend, class Policy>
class bimachine {
 public:
  /// The graph, the code's tables and the input must outlive it.
  bimachine(const Backend& backend, const code_tables& tables, const rule_code& rule,
            const choice_graph& graph, const subjects& input, std::uint64_t forced_chunk_starts)
      : backend_{backend}, machine_{{tables, rule, graph, input, 0, 0, false}, 0, nullptr} {
    divide_text(forced_chunk_starts);
  }

  std::uint64_t count(bool only_first) {
    const buffer<std::byte> caches = settle_backward();
    settle_forward(only_first ? bimachine_pass::first_matches : bimachine_pass::matches, 1);
    running_counts counts = sum_up<Policy>(backend_, machine_.chunks, forward_->tries());
    matches_before_ = std::move(counts.before);
    return counts.total;
  }

  /// The matches that were counted, with their groups if the table has room for groups.
  void write(const table_arrays& table, std::uint64_t first_match, std::uint64_t first_group) {
    bimachine_job& job = machine_.job;
    const std::uint32_t groups = table.group_offsets != nullptr ? job.rule.groups : 0;
    // Tags make rows dear, so counting goes without.
    job.tagged_slots = job.graph.lookahead_nodes != 0 ? 2 * groups : 0;
    const buffer<std::byte> caches = job.tagged_slots != 0 ? settle_backward() : make_caches();
    buffer<group_span> late =
        vyre::detail::filled<group_span>(backend_, machine_.chunks * groups, 0xFF);
    machine_.out = {table, first_match, first_group, groups, matches_before_.data(), late.data()};
    forward_->replay(machine_);
    for_each_index<Policy>(backend_, 2 * late.size(),
                           enter_late_groups{machine_.out, machine_.chunks});
  }

  /// Marks the ends among `starts`. A piece of a stream has a set of nodes at its `edges`.
  void mark_ends(const end_marks& marks, start_range starts, piece_edges<std::uint64_t> edges) {
    const std::uint64_t words = machine_.job.graph.set_words();
    machine_.job.is_open_ended = edges.exit != nullptr;
    machine_.walked = starts;
    const buffer<std::byte> caches = settle_backward();
    settle_forward(bimachine_pass::ends, words, edges.entry);
    machine_.marks = marks;
    forward_->replay(machine_);
    if (edges.exit != nullptr)
      for_each_index<Policy>(backend_, words, copy_last_exit{forward_->tries(), edges.exit});
  }

 private:
  static constexpr std::uint64_t usual_chunk_starts = Backend::lanes == 1 ? 16384 : 1024;
  /// This also keeps a row's number within a transition's key.
  static constexpr std::uint64_t most_chunk_row_bytes = 1U << 24U;
  static constexpr std::uint64_t most_cache_bytes = 1U << 30U;

  // A chunk should dwarf the rows at its edges, but all of its own must fit a worker's cache. Both
  // are sized for tags, so that the chunks stay the same if those are added.
  void divide_text(std::uint64_t forced_chunk_starts) {
    bimachine_job tagged = machine_.job;
    tagged.tagged_slots = 2 * tagged.rule.groups;
    const std::uint64_t row_bytes = tagged.row_words() * sizeof(std::uint64_t);
    const std::uint64_t wanted = forced_chunk_starts != 0
                                     ? min(forced_chunk_starts, usual_chunk_starts)
                                     : max(usual_chunk_starts, 8 * row_bytes);
    const std::uint64_t starts =
        min(min(wanted, ceil_div(most_chunk_row_bytes, row_bytes)), tagged.input.starts());
    machine_.job.chunk_starts = tagged.chunk_starts = static_cast<std::uint32_t>(starts);
    machine_.chunks = ceil_div(tagged.input.starts(), starts);
    const std::uint64_t room =
        min((backend_.budget() - backend_.bytes_in_use()) / 4, most_cache_bytes);
    workers_ = std::clamp(room / row_cache{}.place(tagged, 0), std::uint64_t{1},
                          min(machine_.chunks, resident_threads(backend_)));
  }

  buffer<std::byte> make_caches() {
    auto caches =
        vyre::detail::filled<std::byte>(backend_, workers_ * row_cache{}.place(machine_.job, 0), 0);
    machine_.caches = caches.data();
    return caches;
  }

  // Returns the workers' caches.
  buffer<std::byte> settle_backward() {
    backward_.reset();
    buffer<std::byte> caches = make_caches();
    backward_.emplace(backend_, bimachine_chunk{machine_.job, machine_.chunks, caches.data()},
                      workers_, machine_.chunks, machine_.job.row_words());
    machine_.backward = backward_->tries();
    return caches;
  }

  void settle_forward(bimachine_pass pass, std::uint64_t state_words,
                      const std::uint64_t* first_entry = nullptr) {
    machine_.pass = pass;
    forward_.emplace(backend_, machine_, workers_, machine_.chunks, state_words, first_entry);
  }

  Backend backend_;
  bimachine_chunk machine_;
  std::uint64_t workers_ = 0;
  std::optional<speculation<Backend, Policy>> backward_;
  std::optional<speculation<Backend, Policy>> forward_;
  buffer<std::uint64_t> matches_before_;  // By chunk.
};

}  // namespace vyre::scan::detail::perl
