#include <vyre/io/read_datalog.hpp>

#include <filesystem>
#include <optional>

#include <vyre/datalog/detail/tables/schedule.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io {
namespace {

using datalog::column_type;
using detail::in_quotes;

std::optional<std::uint32_t> integer_in(std::string_view field, column_type type) {
  field = detail::trim_blanks(field);
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  if (field.starts_with("0x")) return detail::number_in<std::uint32_t>(field.substr(2), 16);
  if (field.starts_with("0b")) return detail::number_in<std::uint32_t>(field.substr(2), 2);
  if (type == column_type::unsigned_number) return detail::number_in<std::uint32_t>(field);
  return detail::number_in<std::int32_t>(field);
}

class fact_parser {
 public:
  fact_parser(std::string_view name, const datalog::declaration& relation,
              std::string_view delimiter, name_table& symbols)
      : name_{name},
        relation_{relation},
        types_{relation.column_types},
        delimiter_{delimiter},
        symbols_{symbols} {
    read_.columns.resize(types_.size());
  }

  host_relation parse(std::string_view text) && {
    // As in Soufflé, a blank line is a row wherever it can be one: the empty symbol.
    const bool has_blank_rows = types_ == std::vector{column_type::symbol};
    while (!text.empty()) {
      line_ = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line_.size() + 1, text.size()));
      ++number_;
      while (line_.starts_with(detail::byte_order_mark))
        line_.remove_prefix(detail::byte_order_mark.size());
      while (line_.ends_with('\r')) line_.remove_suffix(1);
      if (has_blank_rows || !is_blank_line()) add_row();
    }
    return std::move(read_);
  }

 private:
  [[nodiscard]] bool is_blank_line() const {
    if (!detail::skip_blanks(line_).empty()) return false;
    const bool has_only_symbols =
        !types_.empty() &&
        std::ranges::all_of(types_, [](column_type each) { return each == column_type::symbol; });
    return !has_only_symbols || count_fields() < types_.size();
  }

  [[nodiscard]] std::size_t count_fields() const {
    std::size_t fields = 1;
    for (std::size_t at = 0; (at = line_.find(delimiter_, at)) != std::string_view::npos;
         at += delimiter_.size())
      ++fields;
    return fields;
  }

  void add_row() {
    ++read_.rows;
    if (types_.empty()) {
      if (detail::trim_blanks(line_) != "()")
        refuse(in_quotes(relation_.name) + " has no columns, but this line is " + in_quotes(line_),
               "write () if it holds, and else leave the file empty");
      return;
    }
    std::size_t start = 0;
    for (std::size_t column = 0; column < types_.size(); ++column) {
      const std::size_t end = std::min(line_.find(delimiter_, start), line_.size());
      if (end == line_.size() && column + 1 < types_.size()) refuse_shape();
      add_field(column, line_.substr(start, end - start));
      start = end + delimiter_.size();
    }
    // Spreadsheets leave empty fields behind a row.
    for (std::string_view rest = line_.substr(std::min(start, line_.size()));
         !detail::skip_blanks(rest).empty(); rest.remove_prefix(delimiter_.size()))
      if (!rest.starts_with(delimiter_)) refuse_shape();
  }

  void add_field(std::size_t column, std::string_view field) {
    const std::optional<std::uint32_t> bits = types_[column] == column_type::symbol
                                                  ? symbols_.add(field)
                                                  : integer_in(field, types_[column]);
    if (bits) return read_.columns[column].push_back(*bits);
    const bool is_signed = types_[column] == column_type::number;
    refuse(
        in_quotes(field) + " is no " + (is_signed ? "number" : "unsigned") + ", as the column " +
            in_quotes(relation_.column_names[column]) + " needs",
        std::string{read_.rows == 1 || line_.starts_with('#') ? "remove any header or comment, and "
                                                              : ""} +
            "write an integer from " +
            (is_signed ? "-2147483648 to 2147483647" : "0 to 4294967295") +
            ", or declare the column a symbol");
  }

  [[noreturn]] void refuse_shape() const {
    const std::size_t fields = count_fields();
    refuse("this line has " + std::to_string(fields) +
               (fields == 1 ? " field, but " : " fields, but ") + in_quotes(relation_.name) +
               " has " + std::to_string(types_.size()) +
               (types_.size() == 1 ? " column" : " columns"),
           "give each column one field, with " +
               (delimiter_ == "\t" ? "a tab" : in_quotes(delimiter_)) +
               " between them, or name another delimiter in its .input");
  }

  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const {
    throw error{errc::syntax, detail::line_place(name_, number_), cause, remedy};
  }

  std::string_view name_;
  const datalog::declaration& relation_;
  const std::vector<column_type>& types_;
  std::string_view delimiter_;
  name_table& symbols_;
  std::string_view line_;
  std::size_t number_ = 0;
  host_relation read_;
};

}  // namespace

datalog::program read_program(const std::string& path, std::uint64_t max_bytes) {
  return datalog::compile(detail::typed_text{read_file(path, max_bytes), path}.whole(), path);
}

host_relation parse_facts(std::string contents, std::string_view name,
                          const datalog::declaration& relation, std::string_view delimiter,
                          name_table& symbols) {
  if (delimiter.empty())
    throw error{errc::invalid_argument, name, "the delimiter is empty",
                "pass a tab, or what parts its fields"};
  return fact_parser{name, relation, delimiter, symbols}.parse(
      detail::typed_text{std::move(contents), name}.whole());
}

std::string find_facts(const datalog::program& rules, const datalog::file_directive& input,
                       const std::string& folder) {
  // With its folder, so that a file called - is not standard input.
  const std::string path = std::filesystem::path{folder.empty() ? "." : folder} / input.filename;
  for (const char* extension : {"", ".zst", ".gz", ".xz", ".bz2"}) {
    std::error_code fault;
    if (std::filesystem::exists(path + extension, fault) || fault) return path + extension;
  }
  throw error{errc::io, rules.schedule().place(input.line),
              "there is no file " + path + ", plain or compressed",
              "name the folder of the facts, or add an empty file if there are none"};
}

}  // namespace vyre::io
