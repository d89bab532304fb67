// Datalog programs, and their evaluation on arrays or on a folder of facts.
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include <vyre/io/read_datalog.hpp>
#include <vyre/runtime/datalog.hpp>

#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

/// A name, the number of rows, and the columns.
using relation_fields = std::tuple<std::string, std::uint64_t, std::vector<elements>>;

/// The package has made them contiguous, and of 32 or 64 bits.
datalog::column column_of(const elements& values) {
  if (values.view.type == element_type::int32) return values.as<std::int32_t>();
  if (values.view.type == element_type::uint32) return values.as<std::uint32_t>();
  if (values.view.type == element_type::int64) return values.as<std::int64_t>();
  return values.as<std::uint64_t>();
}

std::vector<relation_fields> derive(const any_backend& backend, const datalog::program& rules,
                                    const datalog::facts& given) {
  datalog::model derived =
      datalog::evaluate(backend, rules, given,
                        {.on_progress = [](const datalog::progress& /*now*/) { check_signals(); }});
  std::vector<relation_fields> results;
  for (datalog::relation& each : derived.relations) {
    const auto owner = std::make_shared<const detail::column_store>(std::move(each.store));
    std::vector<elements> own;
    for (std::uint32_t column = 0; each.has_rows && column < each.column_types.size(); ++column) {
      const bool is_signed = each.column_types[column] == datalog::column_type::number;
      own.push_back(elements::own_part(backend, owner, owner->view().column(column),
                                       is_signed ? element_type::int32 : element_type::uint32));
    }
    results.emplace_back(each.name, each.size, std::move(own));
  }
  return results;
}

std::vector<relation_fields> evaluate_arrays(const datalog::program& rules,
                                             const any_backend& backend,
                                             const std::vector<relation_fields>& inputs,
                                             const std::vector<nb::bytes>& symbols) {
  datalog::facts given;
  given.symbols.emplace();
  for (const nb::bytes& each : symbols) given.symbols->emplace_back(each.c_str(), each.size());
  for (const auto& [name, rows, values] : inputs) {
    given.batches.push_back({name, {}, rows});
    for (const elements& each : values) given.batches.back().columns.push_back(column_of(each));
  }
  return run_on(backend, [&] { return derive(backend, rules, given); });
}

nb::tuple evaluate_folder(const datalog::program& rules, const any_backend& backend,
                          const nb::bytes& path) {
  const std::string folder = string_of(path);
  const io::fact_store store =
      run_on(backend, [&] { return io::fact_store{backend, rules, folder}; });
  return nb::make_tuple(run_on(backend, [&] { return derive(backend, rules, store.view()); }),
                        names_in(store.symbols()));
}

nb::list declarations_of(const datalog::program& rules) {
  nb::list all;
  for (const datalog::declaration& each : rules.relations()) {
    std::vector<bool> are_symbols;
    are_symbols.reserve(each.column_types.size());
    for (const datalog::column_type type : each.column_types)
      are_symbols.push_back(type == datalog::column_type::symbol);
    all.append(nb::make_tuple(each.name, each.column_names, are_symbols));
  }
  return all;
}

}  // namespace

void bind_datalog(nb::module_& module) {
  nb::class_<datalog::program>(module, "Program")
      .def_static("compile",
                  [](const nb::bytes& text) { return datalog::compile(string_of(text)); })
      .def_static("read", [](const nb::bytes& path) { return io::read_program(string_of(path)); })
      .def("index_of", &datalog::program::index_of)
      .def("relations", declarations_of)
      .def("symbols", [](const datalog::program& own) { return names_in(own.symbols()); })
      .def("evaluate", evaluate_arrays)
      .def("evaluate_folder", evaluate_folder);
}

}  // namespace vyre::python
