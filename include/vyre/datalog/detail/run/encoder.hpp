// Turns the caller's facts into relations of codes, making each closed domain's dictionary on the
// way, and at the end turns the results back into values.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <vyre/core/bulk.hpp>
#include <vyre/datalog/detail/kernels/encoding.hpp>
#include <vyre/datalog/detail/run/host_work.hpp>

namespace vyre::datalog::detail {

template <class Backend>
class encoder {
 public:
  encoder(const Backend& backend, const program& rules, const facts& given, measures& measured)
      : backend_{backend},
        program_{rules.schedule()},
        measured_{measured},
        batches_{sort_batches(rules, given)},
        has_texts_{given.symbols.has_value()} {
    symbol_order symbols = order_symbols(program_, given);
    symbol_ordinals_ = to_device(backend, symbols.ordinals);
    symbols_ = to_device(backend, symbols.by_ordinal);
    measured.symbol_ordinals = std::move(symbols.program_ordinals);
  }

  /// For each relation, its facts in no order. Fills in what `measures` has on the domains.
  std::vector<column_store> encode_facts() {
    std::vector<column_store> relations(program_.relations.size());
    std::vector<std::vector<span<std::uint32_t>>> by_domain(program_.domains.size());
    for (std::uint32_t number = 0; number < relations.size(); ++number) {
      const stored_relation& each = program_.relations[number];
      if (each.facts_of == none || !each.is_needed) continue;
      relations[number] = read(number);
      for (std::uint32_t column = 0; column < each.arity(); ++column)
        by_domain[each.domains[column]].push_back(relations[number].view().column(column));
    }
    dictionaries_.resize(by_domain.size());
    views_.resize(by_domain.size());
    measured_.codes.assign(by_domain.size(), std::uint64_t{1} << 32U);
    measured_.constants.resize(by_domain.size());
    for (std::uint32_t number = 0; number < by_domain.size(); ++number)
      if (program_.domains[number].is_closed) close(number, std::move(by_domain[number]));
    on_device_ = to_device(backend_, views_);
    return relations;
  }

  [[nodiscard]] const sorted_relation* dictionaries() const { return on_device_.data(); }

  /// In place.
  void decode(const stored_relation& relation, column_set rows) const {
    for (std::uint32_t column = 0; column < rows.columns; ++column) {
      const std::uint32_t number = relation.domains[column];
      const column_type type = program_.domains[number].type;
      for_each_index(
          backend_, ceil_div(rows.rows, 4U),
          decode_values{views_[number].rows.values,
                        type == column_type::symbol ? symbols_.data() : nullptr,
                        type == column_type::number ? sign_bit : 0, rows.column(column)});
    }
  }

 private:
  struct dictionary {
    column_store ordinals;
    buffer<std::uint32_t> starts;
  };

  column_store read(std::uint32_t number) const {
    const stored_relation& relation = program_.relations[number];
    const declaration& declared = program_.declarations[relation.facts_of];
    std::uint64_t total = relation.written_rows;
    for (const facts::batch* batch : batches_[relation.facts_of]) total += batch->rows;
    column_store store = on_behalf_of(program_, number, total, [&] {
      return column_store{backend_, checked_rows(total), relation.arity()};
    });
    for (std::uint32_t column = 0; column < relation.arity(); ++column) {
      const column_type type = declared.column_types[column];
      std::vector<std::uint32_t> written(relation.written_rows);
      for (std::size_t row = 0; row < written.size(); ++row)
        written[row] =
            ordinal_of(relation.written[row * relation.arity() + column], type, measured_);
      backend_.copy_to_device(written, store.view().column(column).first(written.size()));

      const bool has_text = type == column_type::symbol && has_texts_;
      const std::int64_t least = type == column_type::number ? INT32_MIN : 0;
      const std::int64_t most =
          least + (has_text ? static_cast<std::int64_t>(symbol_ordinals_.size()) - 1 : UINT32_MAX);
      std::uint32_t* ordinals = store.view()[column] + written.size();
      for (const facts::batch* batch : batches_[relation.facts_of]) {
        const datalog::column& values = batch->columns[column];
        require_on_device(backend_, values.bytes(), declared.name);
        const inspection found =
            inspect(backend_, batch->rows,
                    read_ordinals{values, least, most, has_text ? symbol_ordinals_.data() : nullptr,
                                  ordinals});
        if (found.any_bad()) throw_bad_value(declared, column, found.first_bad, most);
        ordinals += batch->rows;
      }
    }
    return store;
  }

  /// Makes a domain's dictionary from its columns and constants, and turns them into codes.
  void close(std::uint32_t number, std::vector<span<std::uint32_t>> columns) {
    const domain& own = program_.domains[number];
    std::vector<std::uint32_t> ordinals;
    ordinals.reserve(own.constants.size());
    for (const std::uint32_t constant : own.constants)
      ordinals.push_back(ordinal_of(constant, own.type, measured_));
    buffer<std::uint32_t> constants = to_device(backend_, ordinals);
    columns.push_back(constants.view());

    std::uint64_t total = 0;
    for (const span<std::uint32_t> each : columns) total += each.size();
    column_store all{backend_, checked_rows(total), 1};
    std::uint32_t* end = all.view().values;
    for (const span<std::uint32_t> each : columns) {
      backend_.copy_on_device(each, span{end, each.size()});
      end += each.size();
    }
    dictionary& made = dictionaries_[number];
    bulk primitives{backend_};
    made.ordinals = distinct_rows(backend_, primitives, std::move(all), {32});
    views_[number] = index_rows(backend_, made.ordinals.view(), made.starts);
    for (const span<std::uint32_t> each : columns)
      for_each_index(backend_, each.size(), encode_ordinals{views_[number], each.data()});
    made.starts = {};
    measured_.codes[number] = made.ordinals.view().rows;
    measured_.constants[number] = to_host(backend_, constants);
  }

  Backend backend_;
  const schedule& program_;
  measures& measured_;
  std::vector<std::vector<const facts::batch*>> batches_;
  bool has_texts_;
  buffer<std::uint32_t> symbol_ordinals_;
  buffer<std::uint32_t> symbols_;
  std::vector<dictionary> dictionaries_;
  std::vector<sorted_relation> views_;
  buffer<sorted_relation> on_device_;
};

}  // namespace vyre::datalog::detail
