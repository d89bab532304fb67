// The facts of some relations, indexed once on the device for any number of scorings. Building one
// sorts, so the file that does it also includes its backend's bulk header.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/bulk.hpp>
#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/error.hpp>
#include <vyre/induce/detail/index_kernels.hpp>

namespace vyre::induce {

inline constexpr std::uint64_t max_relations = 65535;
inline constexpr std::uint64_t max_facts = (std::uint64_t{1} << 30U) - 1;

/// A relation or a set of examples: two columns of one length in device memory. Values are any
/// integers of 32 or 64 bits, and are compared as C++ converts them to `std::uint64_t`.
template <std::integral Value = std::uint64_t>
  requires(sizeof(Value) >= 4)
struct pairs {
  using value_type = Value;

  span<const Value> heads{};
  span<const Value> tails{};
};

namespace detail {

template <class Backend, class Value>
void require_pairs(const Backend& backend, const pairs<Value>& columns, const std::string& name) {
  if (columns.heads.size() != columns.tails.size()) {
    throw error{errc::invalid_argument, name,
                "its columns are of unequal length: " + std::to_string(columns.heads.size()) +
                    " heads and " + std::to_string(columns.tails.size()) + " tails",
                "give each head a tail"};
  }
  require_on_device(backend, columns.heads, name);
  require_on_device(backend, columns.tails, name);
}

}  // namespace detail

/// Move-only and immutable. Its type names no backend, and any number of threads may read it.
class fact_index {
 public:
  /// `relations` is a host array of `pairs`, at least one. A relation may be empty, and a repeated
  /// fact counts once. Does not synchronise: the columns must last until the stream gets this far.
  template <backend Backend, class Relations>
  fact_index(const Backend& backend, const Relations& relations) {
    const trace_range range = backend.trace("vyre::induce::fact_index");
    using value = typename detail::element_of<const Relations>::value_type;
    const auto columns = describe<value>(backend, relations);
    const buffer<detail::relation_columns<value>> on_device = to_device(backend, columns);
    values_ = {backend, edges_};
    buffer<std::uint32_t> atoms{backend, edges_};
    detail::for_each_index(
        backend, edges_ / 2,
        detail::gather_facts<value>{on_device, edges_ / 2, values_.data(), atoms.data()});
    build(backend, atoms);
  }

  [[nodiscard]] std::uint32_t relations() const { return relations_; }

  /// For the library's own use.
  [[nodiscard]] detail::index_view view() const {
    return {.relations = relations_,
            .most_edges = static_cast<std::uint32_t>(edges_),
            .totals = totals_.data(),
            .table = {const_cast<std::uint64_t*>(slots_.data()), slots_.size()},
            .values = values_.data(),
            .entity_at = array(entity_at),
            .edge_offsets = array(edge_offsets),
            .pair_others = array(pair_others),
            .pair_atoms = array(pair_atoms),
            .others = array(others),
            .groups = array(groups),
            .group_offsets = array(group_offsets),
            .group_entities = array(group_entities),
            .group_atoms = array(group_atoms),
            .group_edges = array(group_edges)};
  }

 private:
  enum array_name : std::uint8_t {
    entity_at,
    edge_offsets,
    pair_others,
    pair_atoms,
    others,
    groups,
    group_offsets,
    group_entities,
    group_atoms,
    group_edges,
    array_count
  };

  [[nodiscard]] const std::uint32_t* array(array_name name) const {
    return arrays_.data() + name * (edges_ + 1);
  }
  [[nodiscard]] std::uint32_t* array(array_name name) {
    return arrays_.data() + name * (edges_ + 1);
  }

  template <class Value, class Backend>
  std::vector<detail::relation_columns<Value>> describe(const Backend& backend,
                                                        span<const pairs<Value>> relations) {
    if (relations.empty())
      throw error{errc::invalid_argument, "relations", "there are no candidates",
                  "pass at least one relation"};
    if (relations.size() > max_relations) {
      throw error{errc::limit_exceeded, "relations",
                  "there are " + std::to_string(relations.size()),
                  "pass at most " + std::to_string(max_relations)};
    }
    detail::require_on_host(backend, relations, "relations");
    std::vector<detail::relation_columns<Value>> columns;
    std::uint64_t facts = 0;
    for (const pairs<Value>& relation : relations) {
      try {
        detail::require_pairs(backend, relation, "relation " + std::to_string(columns.size()));
      } catch (const error& refusal) {
        throw refusal.at_item(columns.size());
      }
      if (relation.heads.size() > max_facts - facts) {
        throw error{errc::limit_exceeded, "relations",
                    "they have more than " + std::to_string(max_facts) + " facts",
                    "index part of them at a time"};
      }
      columns.push_back({relation.heads.data(), relation.tails.data(), facts});
      facts += relation.heads.size();
    }
    relations_ = static_cast<std::uint32_t>(relations.size());
    edges_ = 2 * facts;
    return columns;
  }

  template <class Backend>
  void build(const Backend& backend, const buffer<std::uint32_t>& atoms) {
    using detail::for_each_index;
    const unsigned entity_bits = detail::key_bits_for(edges_);
    const unsigned atom_bits = detail::key_bits_for(2 * relations_);
    slots_ = {backend, detail::hash_index::size_for(edges_)};
    arrays_ = {backend, array_count * (edges_ + 1)};
    totals_ = {backend, 1};
    buffer<std::uint64_t> keys{backend, edges_};
    buffer<std::uint64_t> sorted{backend, edges_};
    buffer<std::uint32_t> sorted_atoms{backend, edges_};
    buffer<std::uint32_t> counts{backend, edges_ + 1};
    bulk primitives{backend};
    const auto whole = [&](array_name name) { return span{array(name), edges_}; };
    backend.fill_bytes(slots_.view(), 0xFF);
    backend.fill_bytes(totals_.view(), 0);

    for_each_index(
        backend, edges_,
        detail::intern_values{
            {slots_.data(), slots_.size()}, values_.data(), counts.data(), array(entity_at)});
    primitives.exclusive_scan(whole(entity_at), whole(entity_at));
    for_each_index(backend, edges_ / 2,
                   detail::write_pair_keys{counts.data(), array(entity_at), edges_ / 2, entity_bits,
                                           keys.data()});

    primitives.sort_by_key(keys, atoms, sorted.view(), sorted_atoms.view(), 2 * entity_bits);
    for_each_index(backend, counts.size(),
                   detail::flag_runs{sorted, sorted_atoms.data(), counts.data()});
    primitives.exclusive_scan(counts, counts.view());
    for_each_index(backend, edges_,
                   detail::write_pairs{sorted, sorted_atoms.data(), counts.data(), entity_bits,
                                       atom_bits, array(edge_offsets), array(pair_others),
                                       array(pair_atoms), keys.data(), totals_.data()});

    primitives.sort_by_key(keys, whole(pair_others), sorted.view(), whole(others),
                           entity_bits + atom_bits);
    for_each_index(backend, counts.size(), detail::flag_runs{sorted, nullptr, counts.data()});
    primitives.exclusive_scan(counts, counts.view());
    for_each_index(backend, edges_,
                   detail::write_groups{sorted.data(), counts.data(), atom_bits, array(groups),
                                        array(group_offsets), array(group_entities),
                                        array(group_atoms), array(group_edges), totals_.data()});
  }

  std::uint32_t relations_ = 0;
  std::uint64_t edges_ = 0;  ///< With those of repeated facts.
  buffer<std::uint64_t> values_;
  buffer<std::uint64_t> slots_;
  buffer<std::uint32_t> arrays_;
  buffer<detail::index_totals> totals_;
};

}  // namespace vyre::induce
