// The distinct pairs of the wanted chains. A step is an edge L(x, z) with a group R(z, ...), and a
// run is the steps with one x, L and R. A run of one step has its group's size. Only the others are
// expanded to their ends, which a hash table tells apart, and not their anchors: the largest group
// of a run, if it is a hub's, is counted whole, and the other steps' ends are looked up in it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/induce/detail/coverage.hpp>
#include <vyre/induce/detail/index_kernels.hpp>
#include <vyre/induce/detail/mining/body_counts.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/expand.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

/// Whole units of work that follow one another, and the parts and items that they consist of.
struct work_wave {
  std::uint64_t end;
  std::uint64_t first_part;
  std::uint64_t parts;
  std::uint64_t first_item;
  std::uint64_t items;
};

/// The longest wave from unit `first` with no more than `limit` items, but of one unit at least.
struct find_wave {
  span<const std::uint32_t> first_parts;  ///< Of each unit, and of one more.
  const std::uint64_t* first_items;       ///< Of each part, and of one more.
  std::uint64_t first;
  std::uint64_t limit;
  work_wave* wave;

  VYRE_HOST_DEVICE void operator()(std::uint64_t /*only index*/) const {
    const std::uint64_t start = first_items[first_parts[first]];
    const std::uint64_t end =
        partition_point(
            first + 2, first_parts.size(),
            [&](std::uint64_t unit) { return first_items[first_parts[unit]] - start <= limit; }) -
        1;
    *wave = {end, first_parts[first], first_parts[end] - first_parts[first], start,
             first_items[first_parts[end]] - start};
  }
};

/// The steps of an edge L(x, z) are found from the groups of z, or from the rules that ask for a
/// chain which starts with L if those are fewer. So a hub's many relations cost only where wanted.
struct step_choices {
  const body_counts& counted;
  std::uint32_t left;
  range groups;
  range rules;

  VYRE_HOST_DEVICE step_choices(const body_counts& of, std::uint64_t edge)
      : counted{of},
        left{of.index.group_atoms[of.index.groups[edge]]},
        groups{of.index.groups_of(of.index.others[edge])},
        rules{of.rules_of(of.code.chain(left, 0), of.code.atoms)} {}

  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t size() const { return min(groups.size, rules.size); }

  /// A group of z that ends a wanted chain, or `no_id`. No two ranks give the same group.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t second_group(std::uint32_t rank) const {
    if (groups.size <= rules.size) {
      const std::uint32_t right = counted.index.group_atoms[groups.first + rank];
      return counted.rules_of(counted.code.chain(left, right)).size != 0 ? groups.first + rank
                                                                         : no_id;
    }
    const std::uint64_t* const body = counted.bodies.data() + rules.first + rank;
    if (rank != 0 && body[-1] == *body) return no_id;
    return counted.index.find_group(
        groups, static_cast<std::uint32_t>(*body) - counted.code.chain(left, 0));
  }
};

/// For one index more than there are edges.
struct count_steps {
  body_counts counted;
  std::uint64_t* counts;

  VYRE_HOST_DEVICE void operator()(std::uint64_t edge) const {
    counts[edge] = edge == counted.index.totals->edges ? 0 : step_choices{counted, edge}.size();
  }
};

/// A wave's steps. A key is the first group, counted from the wave's, above the second atom. Steps
/// of unwanted chains have the key of the group after the wave.
struct step_list {
  body_counts counted;
  std::uint64_t first_group;
  std::uint64_t end_group;
  unsigned atom_bits;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t unwanted() const {
    return (end_group - first_group) << atom_bits;
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t size_of(std::uint32_t group) const {
    return counted.index.edges_of({group, 1}).size;
  }
};

struct write_steps : step_list {
  work_wave wave;
  const std::uint64_t* first_steps;
  std::uint64_t* keys;
  std::uint32_t* second_groups;

  VYRE_HOST_DEVICE void operator()(std::uint64_t step) const {
    const index_view& index = counted.index;
    const std::uint64_t number = wave.first_item + step;
    const std::uint64_t edge =
        partition_point(wave.first_part + 1, wave.first_part + wave.parts,
                        [&](std::uint64_t at) { return first_steps[at] <= number; }) -
        1;
    const std::uint32_t first = index.groups[edge];
    const std::uint32_t second = step_choices{counted, edge}.second_group(
        static_cast<std::uint32_t>(number - first_steps[edge]));
    keys[step] = second != no_id ? (first - first_group) << atom_bits | index.group_atoms[second]
                                 : unwanted();
    second_groups[step] = second != no_id ? second : first;  // Any group will do if unwanted.
  }
};

struct sorted_steps : step_list {
  span<const std::uint64_t> keys;
  const std::uint32_t* second_groups;
  const std::uint32_t* runs_before;
};

struct choose_anchors : sorted_steps {
  std::uint32_t hub_size;
  std::uint32_t* anchors;  ///< For each run, a group or `no_id`.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t step) const {
    if (keys[step] == unwanted()) return;
    const std::uint32_t group = second_groups[step];
    const std::uint32_t size = size_of(group);
    if (size <= hub_size) return;
    std::uint32_t* const anchor = anchors + (runs_before[step + 1] - 1);
    for (std::uint32_t current = relaxed::load(ctx, anchor);
         current == no_id || size_of(current) < size; current = relaxed::load(ctx, anchor)) {
      ctx.atomic_compare_exchange(anchor, current, group, memory_order::relaxed,
                                  memory_scope::device);
    }
  }
};

/// For one index more than there are steps: where the runs start, and the ends to be told apart.
struct write_runs : sorted_steps {
  const std::uint32_t* anchors;
  std::uint32_t* run_steps;
  std::uint64_t* ends;

  VYRE_HOST_DEVICE void operator()(std::uint64_t step) const {
    const bool exists = step < keys.size();
    const bool starts = !exists || runs_before[step] != runs_before[step + 1];
    if (starts) run_steps[runs_before[step]] = static_cast<std::uint32_t>(step);
    const bool has_company = !starts || (step + 1 < keys.size() && keys[step + 1] == keys[step]);
    const bool expands = has_company && keys[step] != unwanted() &&
                         anchors[runs_before[step + 1] - 1] != second_groups[step];
    ends[step] = expands ? size_of(second_groups[step]) : 0;
  }
};

/// An entry of the table is exact: the run is its tag, and the end its id.
struct distinct_ends_job {
  struct cursor {
    std::uint32_t first_edge;
    std::uint32_t run;
  };
  struct item {
    std::uint32_t run = no_id;
    std::uint32_t end = 0;
  };

  index_view index;
  const std::uint32_t* second_groups;  ///< These three start at the wave's first step.
  const std::uint32_t* runs_before;
  const std::uint64_t* first_ends;
  hash_index seen;
  const std::uint32_t* anchors;
  std::uint32_t* distinct;  ///< Of each run, but for those of its anchor.

  template <class Context>
  VYRE_HOST_DEVICE segment<cursor, std::uint32_t> segment_of(Context& /*ctx*/,
                                                             std::uint32_t step) const {
    return {{index.group_edges[second_groups[step]], runs_before[step + 1] - 1},
            static_cast<std::uint32_t>(first_ends[step + 1] - first_ends[step])};
  }

  template <class Context>
  VYRE_HOST_DEVICE item load(Context& /*ctx*/, cursor from, std::uint32_t rank) const {
    return {from.run, index.others[from.first_edge + rank]};
  }

  template <class Context>
  VYRE_HOST_DEVICE void test(Context& ctx, item& at) const {
    if (at.run != no_id && anchors[at.run] != no_id && index.leads_to(anchors[at.run], at.end))
      at.run = no_id;
    if (at.run == no_id) return;
    hash_index::probe probe{seen.start(std::uint64_t{at.run} << 32U | at.end).slot, at.run};
    std::uint32_t other = no_id;
    do {
      other = seen.next(ctx, probe);
    } while (other == no_id ? !seen.try_insert(ctx, probe, at.end) : other != at.end);
    if (other != no_id) at.run = no_id;
  }

  // Neighbouring lanes mostly share a run, so the first lane's run takes one atomic for them all.
  template <class Context>
  VYRE_HOST_DEVICE void take(Context& ctx, item at) const {
    const auto adding = ctx.ballot(at.run != no_id);
    if (adding == 0) return;
    const std::uint32_t common = ctx.shuffle(at.run, Context::countr_zero(adding));
    relaxed::add_from_warp(ctx, distinct + common, at.run == common ? 1U : 0U);
    if (at.run != no_id && at.run != common) relaxed::add(ctx, distinct + at.run, 1);
  }
};

/// Marks the runs that lead back to their first entity.
struct mark_returns : sorted_steps {
  std::uint32_t* returns;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t step) const {
    if (keys[step] == unwanted()) return;
    const index_view& index = counted.index;
    const std::uint32_t start = index.group_entities[first_group + (keys[step] >> atom_bits)];
    if (index.leads_to(second_groups[step], start))
      relaxed::store(ctx, returns + (runs_before[step + 1] - 1), 1);
  }
};

struct count_runs : sorted_steps {
  const std::uint32_t* run_steps;
  const std::uint32_t* anchors;
  const std::uint32_t* distinct;
  const std::uint32_t* returns;  ///< Null if a pair of an entity with itself counts.

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t run) const {
    const index_view& index = counted.index;
    const std::uint32_t step = run_steps[run];
    if (keys[step] == unwanted()) return;
    const std::uint64_t first = first_group + (keys[step] >> atom_bits);
    const std::uint32_t body =
        counted.code.chain(index.group_atoms[first], index.group_atoms[second_groups[step]]);
    const std::uint32_t whole = run_steps[run + 1] == step + 1 ? second_groups[step] : anchors[run];
    counted.add(ctx, body, index.group_entities[first],
                distinct[run] + (whole == no_id ? 0 : size_of(whole)) -
                    (returns == nullptr ? 0 : returns[run]));
  }
};

/// A wave is at least one group's steps, or one run's ends. Neither outnumbers the index's edges.
template <class Policy, class Backend>
class chain_counter {
  using balancer_type = expansion<Policy::warp_items>;

 public:
  chain_counter(const Backend& backend, bulk<Backend>& primitives, const body_counts& counted,
                const mining_options& options)
      : backend_{backend},
        primitives_{primitives},
        counted_{counted},
        ends_differ_{options.object_identity},
        checkpoint_{options.checkpoint},
        wave_{backend, 1},
        records_{backend, phase_scratch_bytes} {}

  void count(index_totals totals) {
    buffer<std::uint64_t> first_steps{backend_, std::uint64_t{totals.edges} + 1};
    for_each_index(backend_, first_steps.size(), count_steps{counted_, first_steps.data()});
    primitives_.exclusive_scan(first_steps, first_steps.view());
    const std::uint64_t bytes = wave_bytes<Policy>(backend_);
    for (std::uint64_t group = 0; group < totals.groups;) {
      const work_wave wave =
          next_wave({counted_.index.group_edges, std::uint64_t{totals.groups} + 1},
                    first_steps.data(), group, bytes / bytes_for_step);
      count_wave({counted_, group, wave.end, key_bits_for(counted_.code.atoms)}, wave,
                 first_steps.data(), bytes / bytes_for_end);
      group = wave.end;
    }
  }

 private:
  static constexpr std::uint64_t bytes_for_step = 48;
  static constexpr std::uint64_t bytes_for_end = 32;

  work_wave next_wave(span<const std::uint32_t> first_parts, const std::uint64_t* first_items,
                      std::uint64_t first, std::uint64_t limit) {
    if (checkpoint_ != nullptr) checkpoint_();
    for_each_index(backend_, 1,
                   find_wave{first_parts, first_items, first,
                             min<std::uint64_t>(limit, std::uint64_t{1} << 30U), wave_.data()});
    return read_element(backend_, wave_.data());
  }

  void count_wave(const step_list& list, const work_wave& wave, const std::uint64_t* first_steps,
                  std::uint64_t end_limit) {
    const std::uint64_t steps = wave.items;
    if (steps == 0) return;
    buffer<std::uint64_t> keys{backend_, steps};
    buffer<std::uint32_t> second_groups{backend_, steps};
    buffer<std::uint64_t> first_ends{backend_, steps + 1};
    buffer<std::uint32_t> runs_before{backend_, steps + 1};
    // These two hold the unsorted steps first.
    for_each_index(backend_, steps,
                   write_steps{list, wave, first_steps, first_ends.data(), runs_before.data()});
    primitives_.sort_by_key(first_ends.view().first(steps), runs_before.view().first(steps),
                            keys.view(), second_groups.view(), key_bits_for(list.unwanted()));
    for_each_index(backend_, steps + 1, flag_runs{keys, nullptr, runs_before.data()});
    primitives_.exclusive_scan(runs_before, runs_before.view());

    const sorted_steps sorted{list, keys, second_groups.data(), runs_before.data()};
    const std::uint64_t runs = read_element(backend_, runs_before.data() + steps);
    buffer<std::uint32_t> run_steps{backend_, runs + 1};
    buffer<std::uint32_t> distinct{backend_, runs};
    auto anchors = filled<std::uint32_t>(backend_, runs, 0xFF);
    for_each_index(backend_, steps, choose_anchors{sorted, Policy::warp_items, anchors.data()});
    for_each_index(backend_, steps + 1,
                   write_runs{sorted, anchors.data(), run_steps.data(), first_ends.data()});
    primitives_.exclusive_scan(first_ends, first_ends.view());
    backend_.fill_bytes(distinct.view(), 0);
    for (std::uint64_t run = 0; run < runs;) {
      const work_wave ends = next_wave(run_steps, first_ends.data(), run, end_limit);
      run = ends.end;
      if (ends.items == 0) continue;
      const span<std::uint64_t> slots = grow(backend_, slots_, hash_index::size_for(ends.items));
      const distinct_ends_job job{counted_.index,
                                  second_groups.data() + ends.first_part,
                                  runs_before.data() + ends.first_part,
                                  first_ends.data() + ends.first_part,
                                  {slots.data(), slots.size()},
                                  anchors.data(),
                                  distinct.data()};
      const balancer_type balancer{
          grow(backend_, list_, balancer_type::list_room(ends.parts, ends.items)).data()};
      backend_.fill_bytes(slots, 0xFF);
      run_phases<Policy::block_threads>(backend_, Policy::max_blocks,
                                        expand_all<balancer_type, distinct_ends_job>{
                                            balancer, job, static_cast<std::uint32_t>(ends.parts)},
                                        records_.data());
    }
    auto returns = filled<std::uint32_t>(backend_, ends_differ_ ? runs : 0, 0);
    if (ends_differ_) {
      for_each_index(backend_, steps, mark_returns{sorted, returns.data()});
    }
    for_each_index(
        backend_, runs,
        count_runs{sorted, run_steps.data(), anchors.data(), distinct.data(), returns.data()});
  }

  Backend backend_;
  bulk<Backend>& primitives_;
  body_counts counted_;
  bool ends_differ_;
  void (*checkpoint_)();
  buffer<work_wave> wave_;
  buffer<std::byte> records_;
  buffer<std::uint64_t> slots_;
  buffer<long_segment> list_;
};

}  // namespace vyre::induce::detail
