// How to read a table, above all where its text leaves room for doubt.
#pragma once

#include <optional>
#include <string>

namespace vyre::io {

/// Messages call these by the command's options, such as --columns, --header and --no-header.
struct table_options {
  /// Such as "from,kind,to", with `_` for a column to pass over. If empty, a header decides, or
  /// else the reader's usual order.
  std::string columns{};
  /// Whether the first row names the columns. By default, it does if it is made of usual names.
  std::optional<bool> header{};
  /// Between fields; a space stands for any run of blanks. By default, the first rows
  /// show which of tab, comma, semicolon, | and space it is.
  std::optional<char> separator{};
  /// Whether a second thread may number the names of a large table while this one splits it.
  bool two_threads = true;
  /// Whether a line that starts with # is a comment even if it could be a row. By default it is if
  /// a blank or a header follows the #, and any other such line is an error.
  std::optional<bool> comments{};
  /// Whether the reverse of each edge or fact is added, after all the others. By default it is if
  /// the file says that it is undirected.
  std::optional<bool> undirected{};
};

}  // namespace vyre::io
