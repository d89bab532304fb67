// What every reader of edges is handed: a file's lines, the caller's options, and what its rows
// stand for.
#pragma once

#include <cstddef>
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

}  // namespace vyre::io::detail
