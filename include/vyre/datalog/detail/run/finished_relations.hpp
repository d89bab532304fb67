// The relations that no longer grow, as sorted rows. The other orders that joins ask for are made
// on demand, and all are dropped after their last reader.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include <vyre/core/bulk.hpp>
#include <vyre/datalog/detail/kernels/word_rows.hpp>
#include <vyre/datalog/detail/run/host_work.hpp>
#include <vyre/datalog/detail/run/table_store.hpp>
#include <vyre/datalog/options.hpp>
#include <vyre/parallel/sorted_relation.hpp>

namespace vyre::datalog::detail {

template <class Backend>
class finished_relations {
 public:
  finished_relations(const Backend& backend, const schedule& program, measures& measured,
                     const tuning& tuned, bool sizes_only)
      : backend_{backend},
        program_{program},
        measured_{measured},
        piece_rows_{tuned.piece_rows},
        sizes_only_{sizes_only},
        relations_(program.relations.size()) {
    measured.rows.assign(program.relations.size(), 0);
  }

  [[nodiscard]] bool is_result(std::uint32_t relation) const {
    return !sizes_only_ && relation < program_.declarations.size() &&
           !program_.declarations[relation].outputs.empty();
  }

  void add_facts(std::uint32_t relation, column_store rows) {
    relations_[relation].rows = on_behalf_of(program_, relation, rows.view().rows, [&] {
      bulk primitives{backend_};
      return distinct_rows(backend_, primitives, std::move(rows), bits_of(relation));
    });
    measured_.rows[relation] = relations_[relation].rows.view().rows;
  }

  /// Lays out a table of words as sorted rows, or only counts them if nothing will read them.
  void add_words(std::uint32_t relation, table_store words, const key_field* fields) {
    const stored_relation& own = program_.relations[relation];
    auto extent = filled<code_extent>(backend_, 1, 0);
    expand_words job{words.view, fields, own.bit_column, 0, UINT32_MAX, nullptr, extent.data(), {}};
    buffer<std::uint64_t> tile_rows{backend_, job.tiles() + 1};
    job.tile_rows = tile_rows.data();
    const std::uint64_t total = measured_.rows[relation] = count(job);
    if (!is_result(relation) && own.last_reader == none) return;
    job.extent = nullptr;
    on_behalf_of(program_, relation, total, [&] {
      bool is_in_order = words.view.units == 0;
      if (!is_in_order && checked_rows(total) / 3 > words.view.slots) {
        words.sort_slots(backend_);
        job.words = words.view;
        count(job);
        is_in_order = true;
      }
      // Words are in the order of the other columns, and then of the bit column.
      std::vector<unsigned> bits = bits_of(relation);
      if (is_in_order)
        bits.resize(std::uint64_t{own.bit_column} + 1 < own.arity() ? own.bit_column + 1 : 0);
      relations_[relation].rows = {backend_, checked_rows(total), own.arity()};
      lay_out(job, extent.data(), bits, relations_[relation].rows.view());
    });
  }

  [[nodiscard]] sorted_relation sorted(const sorted_request& request) {
    return on_behalf_of(program_, request.relation, measured_.rows[request.relation], [&] {
      auto& indexes = relations_[request.relation].indexes;
      if (const auto known = indexes.find(request); known != indexes.end())
        return known->second.view;
      index made;
      column_set rows = request.bit_column == none ? relations_[request.relation].rows.view()
                                                   : words_of(request.relation, request.bit_column);
      if (!std::ranges::is_sorted(request.order)) {
        made.rows = reordered(request.relation, rows, request.order);
        rows = made.rows.view();
      }
      const std::vector<std::uint32_t>& domains = program_.relations[request.relation].domains;
      const bool has_bound = !domains.empty() && request.order[0] < domains.size();
      made.view = index_rows(backend_, rows, made.starts,
                             has_bound ? measured_.codes[domains[request.order[0]]] : unlimited);
      return indexes.emplace(request, std::move(made)).first->second.view;
    });
  }

  /// Keeps only the rows of a result.
  void release(std::uint32_t relation) {
    column_store rows = take(relation);
    if (is_result(relation)) relations_[relation].rows = std::move(rows);
  }

  [[nodiscard]] column_store take(std::uint32_t relation) {
    return std::exchange(relations_[relation], {}).rows;
  }

 private:
  struct index {
    column_store rows;
    buffer<std::uint32_t> starts;
    sorted_relation view;
  };

  struct forms {
    column_store rows;
    std::map<std::uint32_t, column_store> words;  ///< By bit column.
    std::map<sorted_request, index> indexes;
  };

  [[nodiscard]] std::vector<unsigned> bits_of(std::uint32_t relation) const {
    std::vector<unsigned> bits;
    for (const std::uint32_t each : program_.relations[relation].domains)
      bits.push_back(key_bits_for(max<std::uint64_t>(measured_.codes[each], 1) - 1));
    return bits;
  }

  void launch(const expand_words& job) const {
    backend_.launch(striding_grid(backend_, std::uint64_t{job.tiles()} * Backend::lanes), job);
  }

  std::uint64_t count(expand_words job) const {
    job.rows = {};
    const span<std::uint64_t> counts{job.tile_rows, job.tiles() + 1};
    backend_.fill_bytes(counts.subspan(job.tiles()), 0);
    launch(job);
    bulk{backend_}.exclusive_scan(counts, counts);
    return read_element(backend_, job.tile_rows + job.tiles());
  }

  /// A piece is a range of the first column, so that a sort's scratch memory is that of one.
  void lay_out(expand_words job, const code_extent* extent, const std::vector<unsigned>& bits,
               column_set all) const {
    if (all.rows == 0 || all.columns == 0) return;
    bulk primitives{backend_};
    // Each takes two passes over the words, which pays only where those are large too.
    const std::uint64_t most_pieces =
        std::uint64_t{job.words.slots} * job.words.width < all.rows ? 4 : 8;
    const std::uint64_t pieces =
        bits.empty() ? 1 : min(ceil_div(std::uint64_t{all.rows}, piece_rows_), most_pieces);
    const code_extent codes = pieces > 1 ? read_element(backend_, extent) : code_extent{~0U, ~0U};
    const std::uint64_t least = ~codes.inverted_least;
    const std::uint64_t step = ceil_div(codes.most - least + 1, pieces);
    std::uint32_t done = 0;
    for (std::uint64_t low = least; low <= codes.most; low += step) {
      job.low = static_cast<std::uint32_t>(low);
      job.high = static_cast<std::uint32_t>(min<std::uint64_t>(low + step - 1, UINT32_MAX));
      const auto rows = static_cast<std::uint32_t>(pieces > 1 ? count(job) : all.rows);
      job.rows = all.part(done, rows);
      if (rows != 0) launch(job);
      sort_rows(backend_, primitives, job.rows, bits);
      done += rows;
    }
  }

  /// `rows` are sorted, so the columns that end `order` in their own order need no pass.
  column_store reordered(std::uint32_t relation, column_set rows,
                         const std::vector<std::uint32_t>& order) const {
    column_store copy{backend_, rows.rows, rows.columns};
    std::vector<unsigned> own_bits = bits_of(relation);
    own_bits.push_back(bits_in_word);
    std::vector<unsigned> bits;
    for (std::uint32_t column = 0; column < rows.columns; ++column) {
      backend_.copy_on_device(rows.column(order[column]), copy.view().column(column));
      if (!std::is_sorted(order.begin() + column, order.end()))
        bits.push_back(own_bits[order[column]]);
    }
    bulk primitives{backend_};
    sort_rows(backend_, primitives, copy.view(), bits);
    return copy;
  }

  /// Sorted as rows are, but for the masks.
  column_set words_of(std::uint32_t relation, std::uint32_t bit_column) {
    column_store& words = relations_[relation].words[bit_column];
    column_set rows = relations_[relation].rows.view();
    if (words.view().columns != 0) return words.view();
    if (rows.rows == 0) return {nullptr, 0, 0, rows.columns + 1};
    column_store copy;
    if (bit_column + 1 != rows.columns) {
      std::vector<std::uint32_t> order(rows.columns);
      std::iota(order.begin(), order.end(), 0);
      std::rotate(order.begin() + bit_column, order.begin() + bit_column + 1, order.end());
      copy = reordered(relation, rows, order);
      rows = copy.view();
    }
    bulk primitives{backend_};
    const buffer<std::uint32_t> runs = number_runs(backend_, primitives, rows, bits_in_word - 1);
    column_store made{backend_, read_element(backend_, runs.data() + rows.rows), rows.columns + 1};
    for_each_index(backend_, rows.rows, pack_words{rows, runs.data(), bit_column, made.view()});
    std::vector<unsigned> bits = bits_of(relation);
    bits.resize(bit_column + 1 != rows.columns ? bit_column + 1 : 0);
    sort_rows(backend_, primitives, made.view(), bits);
    words = std::move(made);
    return words.view();
  }

  Backend backend_;
  const schedule& program_;
  measures& measured_;
  std::uint64_t piece_rows_;
  bool sizes_only_;
  std::vector<forms> relations_;
};

}  // namespace vyre::datalog::detail
