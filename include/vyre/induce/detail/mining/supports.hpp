// The first half of mining: each fact is an example of its relation, so scoring gives the support
// of every rule. Heads go in waves, and only the rules with enough support are kept.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/macros.hpp>
#include <vyre/core/span.hpp>
#include <vyre/induce/detail/coverage.hpp>
#include <vyre/induce/detail/mining/body_counts.hpp>
#include <vyre/induce/detail/mining/head_facts.hpp>
#include <vyre/induce/mined_rule.hpp>
#include <vyre/parallel/arrays.hpp>
#include <vyre/parallel/relaxed.hpp>

namespace vyre::induce::detail {

/// The facts from `first` on, as examples. `counts.counter_of(head, fact)` gives each its counter.
template <class Counts>
struct fact_examples {
  index_view index;
  const std::uint32_t* edges;
  std::uint32_t first;
  Counts counts;

  template <class Context>
  VYRE_HOST_DEVICE example<typename Counts::counter> operator()(Context& /*ctx*/,
                                                                std::uint64_t number) const {
    const auto fact = static_cast<std::uint32_t>(first + number);
    const std::uint32_t group = index.groups[edges[fact]];
    return {index.group_entities[group], index.others[edges[fact]],
            counts.counter_of(index.group_atoms[group], fact)};
  }
};

// Two ways to count the supports of some heads' rules. A table has a count for every body. A list
// has a witness for each way in which a body covers a fact, and so costs nothing for other bodies.
// Both give `support_at` and `key_at` for each index below `size`.

struct support_table {
  using counter = slot_counts;

  span<std::uint32_t> counts;
  std::uint32_t first_head;
  std::uint32_t bodies;

  [[nodiscard]] VYRE_HOST_DEVICE counter counter_of(std::uint32_t head,
                                                    std::uint32_t /*fact*/) const {
    return {counts.data() + std::uint64_t{head - first_head} * bodies};
  }

  [[nodiscard]] std::uint64_t size() const { return counts.size(); }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t support_at(std::uint64_t slot) const {
    return counts[slot];
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t key_at(std::uint64_t slot) const {
    return std::uint64_t{first_head} * bodies + slot;
  }
};

/// A witness is a body above a fact, with the fact's head beside it. A list is its own counter.
struct witness_list {
  using counter = witness_list;
  static constexpr bool takes_repeats = true;

  std::uint64_t* sizes;                ///< Of each head's witnesses, or of the one list.
  std::uint64_t* witnesses = nullptr;  ///< Null while they are only counted.
  std::uint32_t* heads = nullptr;
  unsigned fact_bits = 0;
  std::uint32_t own_head = 0;
  std::uint32_t own_fact = 0;

  [[nodiscard]] VYRE_HOST_DEVICE counter counter_of(std::uint32_t head, std::uint32_t fact) const {
    return {sizes, witnesses, heads, fact_bits, head, fact};
  }

  template <class Context>
  VYRE_HOST_DEVICE void add(Context& ctx, std::uint64_t body) const {
    const std::uint64_t place = relaxed::add(ctx, sizes + (witnesses == nullptr ? own_head : 0), 1);
    if (witnesses == nullptr) return;
    witnesses[place] = body << fact_bits | own_fact;
    heads[place] = own_head;
  }
};

/// Facts are numbered head by head, so a rule's witnesses lie together. The first has its support.
struct sorted_witnesses {
  span<const std::uint64_t> witnesses;
  const std::uint32_t* heads;
  const std::uint32_t* distinct_before;  ///< Of each witness, and of one more.
  unsigned fact_bits;
  std::uint32_t bodies;

  [[nodiscard]] std::uint64_t size() const { return witnesses.size(); }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t support_at(std::uint64_t first) const {
    const std::uint64_t key = key_at(first);
    if (first != 0 && key_at(first - 1) == key) return 0;
    const std::uint64_t end = partition_point(first + 1, witnesses.size(),
                                              [&](std::uint64_t at) { return key_at(at) == key; });
    return distinct_before[end] - distinct_before[first];
  }
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t key_at(std::uint64_t at) const {
    return std::uint64_t{heads[at]} * bodies + (witnesses[at] >> fact_bits);
  }
};

/// Rules with enough support. A key is `head * bodies + body`.
struct candidate_list {
  buffer<std::uint64_t> keys;
  buffer<std::uint32_t> supports;
};

/// Counts the rules of a wave that have enough support, and lists them if there is room for it.
template <class Counts>
struct select_supported {
  Counts counts;
  body_code code;
  const std::uint32_t* fact_offsets;
  std::uint64_t min_support;
  double min_head_coverage;
  std::uint64_t* found;
  std::uint64_t* keys = nullptr;
  std::uint32_t* supports = nullptr;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx, std::uint64_t slot) const {
    mined_rule rule;
    rule.support = counts.support_at(slot);
    if (rule.support == 0 || rule.support < min_support) return;
    const std::uint64_t key = counts.key_at(slot);
    const auto head = static_cast<std::uint32_t>(key / code.count());
    const body_code::parts body = code.split(static_cast<std::uint32_t>(key % code.count()));
    if (body.is_star && (body.left > body.right || body.left == head || body.right == head)) return;
    rule.head_pairs = fact_offsets[head + 1] - fact_offsets[head];
    if (rule.head_coverage() < min_head_coverage) return;
    const std::uint64_t place = relaxed::add(ctx, found, 1);
    if (keys == nullptr) return;
    keys[place] = key;
    supports[place] = static_cast<std::uint32_t>(rule.support);
  }
};

template <class Policy, class Backend>
class support_counter {
 public:
  support_counter(const Backend& backend, bulk<Backend>& primitives, const index_view& index,
                  const head_facts& facts, const mining_options& options)
      : backend_{backend},
        primitives_{primitives},
        index_{index},
        facts_{facts},
        options_{options},
        code_{2 * index.relations},
        offsets_{to_host(backend, facts.offsets)},
        found_{backend, 1} {}

  /// Sorted by key. Synchronises once for each wave.
  candidate_list find() && {
    const std::uint32_t first = options_.head.value_or(0);
    const std::uint32_t end = options_.head ? first + 1 : index_.relations;
    if (std::uint64_t{end - first} * code_.count() <=
        Policy::rules_per_fact * facts_of(first, end)) {
      count_in_tables(first, end);
    } else {
      count_by_witnesses(first, end);
    }
    candidate_list sorted{{backend_, size_}, {backend_, size_}};
    primitives_.sort_by_key(listed_.keys.view().first(size_), listed_.supports.view().first(size_),
                            sorted.keys.view(), sorted.supports.view(),
                            key_bits_for(std::uint64_t{index_.relations} * code_.count()));
    return sorted;
  }

 private:
  using witness_coverage = coverage<Policy, witness_list>;

  static constexpr std::uint64_t bytes_for_witness = 40;

  [[nodiscard]] std::uint64_t facts_of(std::uint32_t first, std::uint32_t end) const {
    return offsets_[end] - offsets_[first];
  }

  template <class Scratch, class Counts>
  void cover(Scratch& scratch, std::uint32_t first, std::uint32_t end, const Counts& counts) {
    if (options_.checkpoint != nullptr) options_.checkpoint();
    scratch.count(backend_,
                  fact_examples<Counts>{index_, facts_.edges.data(), offsets_[first], counts},
                  facts_of(first, end));
  }

  void count_in_tables(std::uint32_t first, std::uint32_t last) {
    const auto wave = static_cast<std::uint32_t>(min<std::uint64_t>(
        wave_bytes<Policy>(backend_) / sizeof(std::uint32_t) / code_.count() + 1, last - first));
    buffer<std::uint32_t> counts{backend_, std::uint64_t{wave} * code_.count()};
    coverage<Policy> scratch{
        backend_, index_, {code_.atoms, /*has_fans=*/false}, facts_of(first, last)};
    for (std::uint32_t head = first; head < last; head += wave) {
      const std::uint32_t end = min(head + wave, last);
      if (facts_of(head, end) == 0) continue;
      const support_table table{counts.view().first(std::uint64_t{end - head} * code_.count()),
                                head, code_.count()};
      backend_.fill_bytes(table.counts, 0);
      cover(scratch, head, end, table);
      keep_supported(table);
    }
  }

  /// A head whose list would be larger than its table gets the table.
  void count_by_witnesses(std::uint32_t first, std::uint32_t last) {
    witness_coverage scratch{
        backend_, index_, {code_.atoms, /*has_fans=*/false}, facts_of(first, last)};
    auto sizes = filled<std::uint64_t>(backend_, index_.relations, 0);
    cover(scratch, first, last, witness_list{sizes.data()});
    const std::vector<std::uint64_t> witnesses = to_host(backend_, sizes);
    const auto fills_table = [&](std::uint32_t head) {
      return witnesses[head] * Policy::bodies_per_witness >= code_.count();
    };
    const std::uint64_t limit = min<std::uint64_t>(wave_bytes<Policy>(backend_) / bytes_for_witness,
                                                   std::uint64_t{1} << 30U);
    for (std::uint32_t head = first, end = first + 1; head < last; head = end++) {
      if (fills_table(head)) {
        while (end < last && fills_table(end)) ++end;
        count_in_tables(head, end);
        continue;
      }
      std::uint64_t size = witnesses[head];
      while (end < last && !fills_table(end) && size + witnesses[end] <= limit) {
        size += witnesses[end++];
      }
      if (size != 0) count_in_list(scratch, head, end, size);
    }
  }

  void count_in_list(witness_coverage& scratch, std::uint32_t first, std::uint32_t end,
                     std::uint64_t size) {
    const unsigned fact_bits = key_bits_for(offsets_[end]);
    buffer<std::uint64_t> unsorted{backend_, size};
    buffer<std::uint64_t> witnesses{backend_, size};
    buffer<std::uint32_t> heads{backend_, size};
    buffer<std::uint32_t> before{backend_, size + 1};  // Holds the unsorted heads first.
    backend_.fill_bytes(found_.view(), 0);
    cover(scratch, first, end,
          witness_list{found_.data(), unsorted.data(), before.data(), fact_bits});
    primitives_.sort_by_key(unsorted, before.view().first(size), witnesses.view(), heads.view(),
                            fact_bits + key_bits_for(code_.count()));
    for_each_index(backend_, size + 1, flag_runs{witnesses, nullptr, before.data()});
    primitives_.exclusive_scan(before, before.view());
    keep_supported(
        sorted_witnesses{witnesses, heads.data(), before.data(), fact_bits, code_.count()});
  }

  template <class Counts>
  void keep_supported(const Counts& counts) {
    select_supported<Counts> select{counts,
                                    code_,
                                    facts_.offsets.data(),
                                    options_.min_support,
                                    options_.min_head_coverage,
                                    found_.data()};
    backend_.fill_bytes(found_.view(), 0);
    for_each_index(backend_, counts.size(), select);
    const std::uint64_t more = read_element(backend_, found_.data());
    if (more == 0) return;
    select.keys = room_in(listed_.keys, more);
    select.supports = room_in(listed_.supports, more);
    backend_.fill_bytes(found_.view(), 0);
    for_each_index(backend_, counts.size(), select);
    size_ += more;
  }

  template <class T>
  T* room_in(buffer<T>& list, std::uint64_t more) {
    if (size_ + more > list.size()) {
      enlarge(backend_, list, size_, size_ + size_ / 2 + more);
    }
    return list.data() + size_;
  }

  Backend backend_;
  bulk<Backend>& primitives_;
  index_view index_;
  const head_facts& facts_;
  mining_options options_;
  body_code code_;
  std::vector<std::uint32_t> offsets_;
  buffer<std::uint64_t> found_;
  candidate_list listed_;
  std::uint64_t size_ = 0;  ///< Of what is listed.
};

}  // namespace vyre::induce::detail
