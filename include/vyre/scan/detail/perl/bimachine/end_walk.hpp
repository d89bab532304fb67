// The forward half of a bimachine, for a scanner: every end from every start. It takes both ways of
// a fork that is in no scope. Its state between chunks is a set of nodes.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/perl/bimachine/liveness.hpp>
#include <vyre/scan/detail/perl/results/end_marks.hpp>

namespace vyre::scan::detail::perl {

template <class Context>
class end_walk {
 public:
  /// `rows` has the chunk's. `spare` has room for a state.
  VYRE_HOST_DEVICE end_walk(const bimachine_job& job, const liveness<Context>& rows,
                            std::uint64_t* spare)
      : job_{job}, rows_{rows}, words_{job.graph.set_words()}, current_{spare} {}

  /// Takes the chunk's part of `starts`. It sets the ends in `marks`, if that has any words.
  VYRE_HOST_DEVICE void run(Context& ctx, const std::uint64_t* entry, std::uint64_t* exit,
                            start_range starts, mark_row marks) {
    next_ = exit;
    for (std::uint64_t word = 0; word < words_; ++word) next_[word] = entry[word];
    rows_.for_each_place([&](const record_view& record, const graph_place<Context>& here) {
      const std::uint64_t start = record.first_start + here.position;
      if (start < starts.from || start >= starts.end) return;
      for (std::uint64_t word = 0; word < words_; ++word) {
        current_[word] = here.position == 0 ? 0 : next_[word];
        next_[word] = 0;
      }
      if (rows_.begins_match(job_.graph.entry, here)) add(current_, job_.graph.entry);
      if (walk_past(here) && marks.words != nullptr) marks.set(ctx, start);
    });
  }

 private:
  static constexpr std::uint32_t word_bits = 64;

  VYRE_HOST_DEVICE static void add(std::uint64_t* set, std::uint32_t node) {
    set[node / word_bits] |= std::uint64_t{1} << node % word_bits;
  }

  // Returns whether a match ends here. From the highest node down, so each is visited once.
  VYRE_HOST_DEVICE bool walk_past(const graph_place<Context>& here) {
    for (auto word = static_cast<std::uint32_t>(words_); word-- != 0;) {
      VYRE_ROLLED
      while (current_[word] != 0) {
        const unsigned bit = word_bits - 1 - Context::countl_zero(current_[word]);
        current_[word] ^= std::uint64_t{1} << bit;
        const std::uint32_t number = word * word_bits + bit;
        if (number == graph_node::accept) return true;
        if (here.level(number) == 0) continue;
        const graph_node own = rows_.node(number);
        const graph_edge way = rows_.edge_from(number, own, here);
        add(way.reads ? next_ : current_, way.target);
        if (own.kind == node_kind::fork && !own.in_scope) add(current_, own.second);
      }
    }
    return false;
  }

  const bimachine_job& job_;
  const liveness<Context>& rows_;
  std::uint64_t words_;
  std::uint64_t* current_;
  std::uint64_t* next_ = nullptr;
};

}  // namespace vyre::scan::detail::perl
