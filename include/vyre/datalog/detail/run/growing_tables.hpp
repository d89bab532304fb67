// The memory of a stratum's growing relations and of their indexes. Between launches it replaces
// whatever the kernel has found too small.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <vyre/datalog/detail/kernels/bucket_index.hpp>
#include <vyre/datalog/detail/run/host_work.hpp>
#include <vyre/datalog/detail/run/table_store.hpp>
#include <vyre/parallel/arrays.hpp>

namespace vyre::datalog::detail {

template <class Backend>
class growing_tables {
 public:
  /// Each relation starts with room for `words`.
  growing_tables(const Backend& backend, const schedule& program, const stratum_code& code,
                 const measures& measured, const key_field* fields, bool is_recursive,
                 std::uint32_t words, std::uint64_t roomy_bytes)
      : backend_{backend},
        program_{program},
        code_{code},
        roomy_bytes_{roomy_bytes},
        relations_(code.growing.size()),
        indexes_(code.buckets.size()),
        counts_(relations_.size()),
        index_counts_(indexes_.size()),
        relation_views_(relations_.size()),
        index_views_(indexes_.size()),
        device_counts_{filled<relation_counts>(backend, relations_.size(), 0)},
        device_index_counts_{filled<bucket_counts>(backend, indexes_.size(), 0)},
        device_relations_{backend, relations_.size()},
        device_indexes_{backend, indexes_.size()} {
    for (std::uint32_t number = 0; number < relations_.size(); ++number) {
      const growing_layout& layout = code.growing[number];
      growing_relation& view = relation_views_[number];
      view.fields = fields + layout.key.first_field;
      view.bit_column = program.relations[layout.relation].bit_column;
      view.counts = device_counts_.data() + number;
      for_relation(number, [&] {
        grow_fresh(number, words);
        if (layout.demand != none) {
          relations_[number].totals =
              filled<std::uint64_t>(backend, measured.rows[layout.demand], 0);
        } else if (layout.has_totals && !is_recursive) {
          relations_[number].totals = filled<std::uint64_t>(backend, 1, 0);
        }
        view.totals = relations_[number].totals.data();
        view.known_room = unlimited;
        if (!is_recursive) return;
        grow_known(number, words / 2);
        grow_delta(number, words);
      });
    }
    for (std::uint32_t number = 0; number < indexes_.size(); ++number) {
      const bucket_layout& layout = code.buckets[number];
      bucket_index& view = index_views_[number];
      view.relation = layout.growing;
      view.key_fields = fields + layout.key.first_field;
      view.entry_fields = fields + layout.first_column;
      view.columns = layout.columns;
      view.bits = layout.bits;
      view.counts = device_index_counts_.data() + number;
      for_relation(layout.growing, [&] {
        grow_keys(number, words);
        grow_arena(number, std::uint64_t{4} * words);
      });
    }
    upload();
  }

  [[nodiscard]] const growing_relation* relations() const { return device_relations_.data(); }
  [[nodiscard]] const bucket_index* indexes() const { return device_indexes_.data(); }

  /// Synchronises, and returns the rows that are known.
  std::uint64_t read_counts() {
    backend_.copy_to_host_async(device_index_counts_.view(), index_counts_);
    backend_.copy_to_host(device_counts_.view(), counts_);
    std::uint64_t rows = 0;
    for (const relation_counts& each : counts_) rows += each.rows;
    return rows;
  }

  // These follow `read_counts`. `parity` is the round's.

  /// For a join that overflowed, or one that is to be merged. Marks from before stay if
  /// `are_marked`.
  void make_room_for_words(const stage& own, std::uint32_t parity, bool is_to_merge,
                           bool are_marked) {
    for (std::uint32_t number = own.relations.first; number < own.relations.end; ++number) {
      growing_relation& view = relation_views_[number];
      relation_counts& counted = counts_[number];
      const std::uint64_t fresh = counted.fresh[parity];
      const bool is_full = std::exchange(counted.is_full, 0) != 0;
      const bool outgrows_delta = is_to_merge && fresh > view.delta.rows;
      view.is_regrown = (view.is_regrown && are_marked) || is_full || outgrows_delta;
      for_relation(number, [&] {
        // The join starts again, so while memory is cheap the steps are long.
        if (is_full)
          grow_fresh(number,
                     max<std::uint64_t>(fresh, view.fresh_room) * (fresh >> 22U == 0 ? 4 : 2));
        if (outgrows_delta) grow_delta(number, fresh + fresh / 2);
        if (is_to_merge && counted.known + fresh > view.known_room)
          grow_known(number, counted.known + fresh);
      });
    }
    backend_.copy_to_device(counts_, device_counts_.view());
    upload();
  }

  /// For an overflow in counting a delta's entries, or in adding their chunks.
  void make_room_for_entries(const stage& own) {
    for (std::uint32_t number = own.bucket_indexes.first; number < own.bucket_indexes.end;
         ++number) {
      bucket_index& view = index_views_[number];
      bucket_counts& counted = index_counts_[number];
      view.is_regrown = std::exchange(counted.is_full, 0) != 0;
      for_relation(view.relation, [&] {
        if (view.is_regrown) {
          counted.outgrown = 0;
          grow_keys(number, 3 * view.key_room);
        }
        // The chunks that found no room asked for less than all.
        if (counted.cells > view.arena_room)
          grow_arena(number, view.arena_room + std::exchange(counted.cells, view.arena_room));
      });
    }
    backend_.copy_to_device(index_counts_, device_index_counts_.view());
    upload();
  }

  /// Frees all but each relation's words, and returns those.
  [[nodiscard]] std::vector<table_store> take_words() {
    std::vector<table_store> words;
    words.reserve(relations_.size());
    for (relation_memory& each : relations_)
      words.push_back(std::move(each.known.view.slots != 0 ? each.known : each.fresh));
    relations_.clear();
    indexes_.clear();
    return words;
  }

 private:
  struct relation_memory {
    table_store known;
    table_store fresh;
    buffer<std::uint32_t> fresh_slots;
    column_store delta;
    buffer<std::uint64_t> totals;
  };

  struct index_memory {
    table_store keys;
    buffer<std::uint32_t> outgrown_slots;
    buffer<std::uint32_t> arena;
  };

  template <class Work>
  void for_relation(std::uint32_t number, Work work) const {
    const relation_counts& counted = counts_[number];
    on_behalf_of(program_, code_.growing[number].relation,
                 max<std::uint64_t>(counted.rows, max(counted.fresh[0], counted.fresh[1])), work);
  }

  void grow_fresh(std::uint32_t number, std::uint64_t words) {
    const table_shape shape = shape_for(code_.growing[number].key, 1, words, counts_[number].rows);
    relations_[number].fresh.reshape(backend_, shape, 1);
    relation_views_[number].fresh = relations_[number].fresh.view;
    relation_views_[number].fresh_room =
        static_cast<std::uint32_t>(min<std::uint64_t>(shape.room, shape.slots));
  }

  void grow_known(std::uint32_t number, std::uint64_t words) {
    const table_shape shape =
        shape_for_known(code_.growing[number].key, words, counts_[number].rows, roomy_bytes_);
    relations_[number].known.reshape(backend_, shape, 1);
    relation_views_[number].known = relations_[number].known.view;
    relation_views_[number].known_room = shape.room;
  }

  /// Every rule has read the old delta by the time that a new one is merged.
  void grow_delta(std::uint32_t number, std::uint64_t words) {
    const growing_layout& layout = code_.growing[number];
    relation_memory& own = relations_[number];
    growing_relation& view = relation_views_[number];
    const auto rows = static_cast<std::uint32_t>(min<std::uint64_t>(words, view.fresh_room));
    own.delta = {};
    own.delta = {backend_, rows, program_.relations[layout.relation].arity() + 1};
    view.delta = own.delta.view();
    view.fresh_slots = grow(backend_, own.fresh_slots, rows).data();
    if (layout.has_totals) view.totals = grow(backend_, own.totals, rows).data();
  }

  void grow_keys(std::uint32_t number, std::uint64_t keys) {
    const table_shape shape =
        shape_for(code_.buckets[number].key, bucket_index::payload_cells, keys, 0);
    index_memory& own = indexes_[number];
    bucket_index& view = index_views_[number];
    own.keys.reshape(backend_, shape, bucket_index::incoming);
    view.keys = own.keys.view;
    view.key_room = shape.room;
    view.outgrown_slots =
        grow(backend_, own.outgrown_slots, min<std::uint64_t>(shape.room, shape.slots)).data();
  }

  void grow_arena(std::uint32_t number, std::uint64_t cells) {
    bucket_index& view = index_views_[number];
    buffer<std::uint32_t>& arena = indexes_[number].arena;
    enlarge(backend_, arena, arena.size(), checked_rows(cells));
    view.arena = arena.data();
    view.arena_room = static_cast<std::uint32_t>(cells);
  }

  void upload() {
    backend_.copy_to_device(relation_views_, device_relations_.view());
    backend_.copy_to_device(index_views_, device_indexes_.view());
  }

  Backend backend_;
  const schedule& program_;
  const stratum_code& code_;
  std::uint64_t roomy_bytes_;
  std::vector<relation_memory> relations_;
  std::vector<index_memory> indexes_;
  std::vector<relation_counts> counts_;
  std::vector<bucket_counts> index_counts_;
  std::vector<growing_relation> relation_views_;
  std::vector<bucket_index> index_views_;
  buffer<relation_counts> device_counts_;
  buffer<bucket_counts> device_index_counts_;
  buffer<growing_relation> device_relations_;
  buffer<bucket_index> device_indexes_;
};

}  // namespace vyre::datalog::detail
