// The host's whole share of the pipeline: it reads the files, and joins them into one text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>

#include "path.hpp"

namespace includes {

struct source_file {
  std::string name;  ///< Relative to the tree, and unique in it.
  std::string text;
};

/// The files below `folder` with a C or C++ extension, or with none, as the standard headers have.
/// Binary files, broken links and hidden folders are left out.
inline std::vector<source_file> read_sources(const std::filesystem::path& folder) {
  constexpr std::string_view extensions[] = {"",     ".c",   ".cc",  ".cpp", ".cxx", ".cu",
                                             ".cuh", ".def", ".h",   ".hh",  ".hpp", ".hxx",
                                             ".inc", ".inl", ".ipp", ".tcc"};
  std::vector<source_file> files;
  for (std::filesystem::recursive_directory_iterator entry{folder}, end; entry != end; ++entry) {
    const std::filesystem::path& place = entry->path();
    if (place.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    std::error_code broken_link;
    if (!entry->is_regular_file(broken_link) ||
        std::ranges::count(extensions, place.extension().string()) == 0)
      continue;
    std::ifstream in{place, std::ios::binary};
    source_file file{place.lexically_relative(folder).generic_string(), {}};
    std::getline(in, file.text, '\0');
    if (!in.is_open() || in.bad()) {
      throw vyre::error{vyre::errc::io, place.string(), "it cannot be read",
                        "check its permissions"};
    }
    if (in.eof()) files.push_back(std::move(file));
  }
  return files;
}

/// The text has a *label* for each include root, and then each file's label and contents. A label
/// is a name between two NULs, which no other token holds, so none runs on into the next file.
class source_tree {
 public:
  /// `roots` are the folders that `-I` would name, in order, and relative to the tree.
  source_tree(std::vector<source_file> files, const std::vector<std::string>& roots)
      : roots_{roots.size()} {
    std::ranges::sort(files, precedes, &source_file::name);
    for (const std::string& root : roots) {
      if (root.starts_with('/')) {
        throw vyre::error{vyre::errc::invalid_argument, root, "an include root is absolute",
                          "give its path from the top of the tree"};
      }
      append(root, {});
    }
    for (source_file& file : files) {
      append(file.name, file.text);
      names_.push_back(std::move(file.name));
    }
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t roots() const { return roots_; }

  /// A file's number is its place here, which is in the order of `compare`.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] std::uint32_t number_of(const std::string& name) const {
    const auto found = std::ranges::lower_bound(names_, name, precedes);
    if (found == names_.end() || precedes(name, *found)) {
      throw vyre::error{vyre::errc::invalid_argument, name, "the tree has no such file",
                        "give its path from the top of the tree"};
    }
    return static_cast<std::uint32_t>(found - names_.begin());
  }

 private:
  static bool precedes(const std::string& one, const std::string& other) {
    return compare({{}, one}, {{}, other}) < 0;
  }

  void append(const std::string& name, std::string_view contents) {
    if (name.find('\n') != name.npos || name.find('\0') != name.npos ||
        contents.find('\0') != contents.npos) {
      throw vyre::error{vyre::errc::invalid_argument, name, "it holds a NUL, or its name a newline",
                        "leave the file out"};
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (contents.starts_with(byte_order_mark)) contents.remove_prefix(byte_order_mark.size());
    text_.append(1, '\0').append(name).append(1, '\0').append(contents);
  }

  std::string text_;
  std::size_t roots_;
  std::vector<std::string> names_;
};

}  // namespace includes
