// From the matrix of fired rules to their sorted list.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/parallel/bit_rows.hpp>
#include <vyre/parallel/prefix_sum.hpp>
#include <vyre/scan/match.hpp>

namespace vyre::scan::detail {

struct clear_if_bad {
  const column_status* status;
  std::uint32_t* words;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& /*ctx*/, std::uint64_t word) const {
    if (status->bad_offset != column_status::none) words[word] = 0;
  }
};

/// A device-side loop of two steps over the matrix's words. It writes the list only if that fits.
struct list_fired_rules {
  vyre::detail::bit_rows matrix;
  vyre::detail::prefix_sum sum;
  const std::uint32_t* ids;
  std::uint32_t first_record;
  span<fired_rule> list;
  bool is_matrix_wanted;  ///< In place of the list, so that everything counts as written.
  column_status* status;

  template <class Context>
  VYRE_HOST_DEVICE bool operator()(Context& ctx, std::uint64_t step) const {
    const auto count_of = [&](std::uint64_t word) { return Context::popcount(matrix.words[word]); };
    if (step == 0) {
      sum.reduce(ctx, count_of);
      return true;
    }
    std::uint64_t total = 0;
    for (std::uint64_t block = 0; block < ctx.blocks(); ++block) total += sum.block_sums[block];
    if (ctx.global_thread() == 0) {
      status->needed = total;
      status->written = is_matrix_wanted || total <= list.size() ? total : 0;
    }
    if (total == 0 || total > list.size()) return false;
    sum.distribute(ctx, count_of, [&](std::uint64_t word, std::uint64_t next) {
      for (std::uint32_t bits = matrix.words[word]; bits != 0; bits &= bits - 1) {
        const std::uint64_t rank = word % matrix.row_words * 32 + Context::countr_zero(bits);
        list[next++] = {first_record + static_cast<std::uint32_t>(word / matrix.row_words),
                        ids[rank]};
      }
    });
    return false;
  }
};

}  // namespace vyre::scan::detail
