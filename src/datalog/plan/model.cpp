#include <vyre/datalog/model.hpp>

#include <vyre/core/detail/spelling.hpp>

namespace vyre::datalog {

const std::uint32_t* relation::checked_column(std::size_t index, bool is_signed) const {
  const auto refuse_column = [&](const std::string& cause, const std::string& remedy) {
    throw error{errc::invalid_argument, name, cause, remedy};
  };
  if (!has_rows)
    refuse_column("only its size was kept", "give it an .output, and leave sizes_only off");
  if (index >= column_types.size())
    refuse_column("it has no column " + std::to_string(index),
                  "count its " + std::to_string(column_types.size()) + " from 0");
  if (is_signed != (column_types[index] == column_type::number))
    refuse_column("column " + std::to_string(index) + " has another type",
                  is_signed ? "ask for std::uint32_t" : "ask for std::int32_t");
  return store.view()[static_cast<std::uint32_t>(index)];
}

const relation& model::operator[](std::string_view name) const {
  detail::close_spellings close{name};
  for (const relation& each : relations)
    if (each.name == name) return each;
  for (const relation& each : relations) close.consider(each.name);
  throw error{errc::invalid_argument, "model",
              "no .output or .printsize names " + detail::in_quotes(name), close.remedy()};
}

}  // namespace vyre::datalog
