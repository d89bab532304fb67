// What a program is evaluated on: views of the columns of its `.input` relations, and the texts of
// their symbols. It owns neither.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/datalog/column.hpp>

namespace vyre::datalog {

struct facts {
  struct batch {
    std::string relation;
    std::vector<column> columns;
    std::size_t rows;
  };

  /// Every `.input` relation needs one at least. Rows may repeat, in any order.
  std::vector<batch> batches;

  /// The text of each symbol. Without them, symbols are compared and sorted by their numbers, and a
  /// program may spell none out.
  std::optional<std::vector<std::string_view>> symbols;

  facts& add(std::string relation, std::vector<column> columns) {
    const std::size_t rows = columns.empty() ? 0 : columns.front().size();
    batches.push_back({std::move(relation), std::move(columns), rows});
    return *this;
  }

  /// For a relation with no columns.
  facts& add_truth(std::string relation, bool holds) {
    batches.push_back({std::move(relation), {}, holds ? 1U : 0U});
    return *this;
  }

  /// From any table with `size()` and `[]`, such as `io::name_table`. It must have the program's
  /// own symbols too, and stay as it is while these facts are used.
  template <class Names>
  facts& name_symbols(const Names& names) {
    symbols.emplace();
    for (std::uint32_t id = 0; id < names.size(); ++id) symbols->emplace_back(names[id]);
    return *this;
  }
};

}  // namespace vyre::datalog
