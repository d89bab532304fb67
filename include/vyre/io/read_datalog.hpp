// Datalog programs, and facts in Soufflé's format: a row in each line, its fields between tabs,
// with no header, quoting or comments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/datalog/facts.hpp>
#include <vyre/datalog/program.hpp>
#include <vyre/io/name_table.hpp>
#include <vyre/io/read_file.hpp>

namespace vyre::io {

/// `path` and `max_bytes` are as for `read_file`. Throws as `datalog::compile` does.
[[nodiscard]] datalog::program read_program(const std::string& path,
                                            std::uint64_t max_bytes = unlimited);

/// Each value as its 32 bits.
struct host_relation {
  std::vector<std::vector<std::uint32_t>> columns;
  std::size_t rows = 0;
};

/// Throws errc::syntax at `name` and a line; `symbols` may have grown by then.
[[nodiscard]] host_relation parse_facts(std::string contents, std::string_view name,
                                        const datalog::declaration& relation,
                                        std::string_view delimiter, name_table& symbols);

/// The file of an `.input` in `folder`: that of its name, or else of that name with the extension
/// of a compression. Throws errc::io, at the directive, if there is none.
[[nodiscard]] std::string find_facts(const datalog::program& rules,
                                     const datalog::file_directive& input,
                                     const std::string& folder);

/// The owner of a program's facts in device memory, and of their symbols. Move-only.
class fact_store {
 public:
  /// With the program's own symbols, and no facts.
  explicit fact_store(const datalog::program& rules) {
    for (const std::string& each : rules.symbols()) symbols_.add(each);
  }

  /// With the files of every `.input`.
  template <backend_handle Backend>
  fact_store(const Backend& backend, const datalog::program& rules, const std::string& folder)
      : fact_store{rules} {
    for (const datalog::declaration& relation : rules.relations())
      for (const datalog::file_directive& input : relation.inputs)
        read(backend, relation, find_facts(rules, input, folder), input.delimiter);
  }

  template <backend_handle Backend>
  void read(const Backend& backend, const datalog::declaration& relation, const std::string& path,
            std::string_view delimiter = "\t", std::uint64_t max_bytes = unlimited) {
    const host_relation rows =
        parse_facts(read_file(path, max_bytes), path, relation, delimiter, symbols_);
    datalog::facts::batch added{relation.name, {}, rows.rows};
    for (std::size_t column = 0; column < rows.columns.size(); ++column) {
      const span<const std::uint32_t> bits =
          columns_.emplace_back(to_device(backend, rows.columns[column]));
      if (relation.column_types[column] == datalog::column_type::number) {
        added.columns.emplace_back(
            span{reinterpret_cast<const std::int32_t*>(bits.data()), bits.size()});
      } else {
        added.columns.emplace_back(bits);
      }
    }
    batches_.push_back(std::move(added));
  }

  [[nodiscard]] const name_table& symbols() const { return symbols_; }

  /// Valid until the next `read`.
  [[nodiscard]] datalog::facts view() const {
    datalog::facts given{batches_, {}};
    return std::move(given.name_symbols(symbols_));
  }

 private:
  name_table symbols_;
  std::vector<buffer<std::uint32_t>> columns_;
  std::vector<datalog::facts::batch> batches_;
};

}  // namespace vyre::io
