// What every reader of edges is handed: a file's lines, the caller's options, and what its rows
// and columns stand for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/table_options.hpp>

namespace vyre::io::detail {

/// What the rows of a table are, and how messages speak of them.
struct row_form {
  std::string_view usual_order;  ///< Where neither the options nor a header give the columns.
  std::string noun;
  std::string end_noun = "an entity";
  std::string option = "--columns";
  std::string passing_over;  ///< A list of columns that passes over one.
  bool needs_kind = false;
  bool allows_more = false;    ///< Whether columns that nothing names are passed over.
  bool kind_is_label = false;  ///< The only kinds are "1" and "0", from a column named label.
};

struct table_file {
  const typed_text& text;
  std::string_view name;
  const table_options& options;
  const row_form& form;

  [[noreturn]] void refuse(std::size_t line, std::string_view cause, std::string_view remedy,
                           errc code = errc::syntax) const {
    throw error{code, line_place(name, line), cause, remedy};
  }

  void warn(std::vector<std::string>& warnings, std::size_t line, std::string_view cause,
            std::string_view remedy) const {
    warnings.push_back(warning(line_place(name, line), cause, remedy));
  }
};

inline constexpr std::size_t absent = std::string_view::npos;

/// Which columns hold an edge's two ends and its kind. Triples are the same in another order.
struct edge_columns {
  std::size_t from = absent;
  std::size_t to = absent;
  std::size_t kind = absent;
  std::size_t count = 0;    ///< Of all the columns, those passed over too.
  std::size_t unknown = 0;  ///< Of those with a name that is not usual.

  [[nodiscard]] bool has_ends() const { return from != absent && to != absent; }
  [[nodiscard]] std::size_t last_end() const { return std::max(from, to); }
  [[nodiscard]] bool uses(std::size_t column) const {
    return column == from || column == to || column == kind;
  }
  /// Whether the names are unlikely to be those of nodes.
  [[nodiscard]] bool is_clear_header() const {
    return has_ends() && (unknown == 0 || kind != absent);
  }

  /// Makes room for a first column that is passed over.
  void shift() {
    ++from;
    ++to;
    ++count;
    if (kind != absent) ++kind;
  }
};

edge_columns columns_named(std::span<const std::string_view> header, const row_form& form);

/// Those of the options, or else the form's usual ones. Throws errc::invalid_argument.
edge_columns columns_listed(const table_file& file);

}  // namespace vyre::io::detail
