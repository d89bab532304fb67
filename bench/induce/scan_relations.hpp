// The baseline: a block for each rule, whose threads take an example each and scan both relations.
#pragma once

#include <cstdint>

#include <vyre/induce.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::bench::rules {

struct scan_relations {
  span<const induce::pairs<>> relations;
  induce::pairs<> examples;
  std::uint32_t* counts;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    const std::uint64_t count = relations.size();
    const auto form = static_cast<induce::shape>(ctx.block() / count / count);
    const induce::pairs<> left = relations[ctx.block() / count % count];
    const induce::pairs<> right = relations[ctx.block() % count];
    const bool left_is_free = form == induce::shape::chain || form == induce::shape::fanout;
    std::uint32_t covered = 0;
    for (std::uint64_t example = ctx.thread(); example < examples.heads.size();
         example += ctx.block_threads()) {
      const std::uint64_t x = examples.heads[example];
      const std::uint64_t y = examples.tails[example];
      bool covers = false;
      for (std::uint64_t i = 0; i < left.heads.size() && !covers; ++i) {
        if (left.heads[i] != x || (!left_is_free && left.tails[i] != y)) continue;
        const std::uint64_t from = form == induce::shape::chain ? left.tails[i] : x;
        for (std::uint64_t j = 0; j < right.heads.size() && !covers; ++j)
          covers = right.tails[j] == y && (form == induce::shape::fanin || right.heads[j] == from);
        if (form != induce::shape::chain) break;
      }
      covered += covers ? 1 : 0;
    }
    detail::relaxed::add_from_warp(ctx, counts + ctx.block(), covered);
  }
};

}  // namespace vyre::bench::rules
