// From labels and directives to the records of a token/fact graph:
//
//   file --contains--> directive --names--> file
//
// A file's id is its number. A directive's is its offset in the text, plus the number of files.
#pragma once

#include <cstdint>

#include <vyre/graph/facts.hpp>

#include "path.hpp"
#include "tokens.hpp"

namespace includes {

enum class node_kind : std::uint32_t { file, directive };
enum class edge_kind : std::uint32_t { contains, names };

using node = vyre::graph::fact_node<node_kind>;
using edge = vyre::graph::fact_edge<edge_kind>;

/// A stage over the files and then the directives. A node's payload is its name.
struct make_nodes {
  vyre::span<const name_range> files;
  vyre::span<const name_range> directives;

  template <class Emit>
  VYRE_HOST_DEVICE void operator()(std::uint64_t index, Emit emit) const {
    const bool is_file = index < files.size();
    const name_range name = is_file ? files[index] : directives[index - files.size()];
    emit(node{.id = is_file ? index : files.size() + name.start,
              .kind = is_file ? node_kind::file : node_kind::directive,
              .payload_bytes = static_cast<std::uint32_t>(name.size),
              .payload_offset = name.start});
  }
};

/// A stage over the directives. One that names no file of the tree gets only its first edge.
struct make_edges {
  text_view text;
  vyre::span<const name_range> roots;
  vyre::span<const name_range> files;
  vyre::span<const name_range> directives;

  template <class Emit>
  VYRE_HOST_DEVICE void operator()(std::uint64_t index, Emit emit) const {
    const name_range name = directives[index];
    const std::uint64_t id = files.size() + name.start;
    const std::uint64_t includer =
        count_files([&](name_range file) { return file.start < name.start; }) - 1;
    emit(edge{includer, id, edge_kind::contains});
    const std::uint64_t included = resolve(name, includer);
    if (included != files.size()) emit(edge{id, included, edge_kind::names});
  }

  /// Looks beside the includer if the name is in quotes, and then under each root.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t resolve(name_range name,
                                                       std::uint64_t includer) const {
    std::uint64_t found = files.size();
    if (text[name.start] == '/') return found;
    if (text[name.start - 1] == '"')
      found = find({path::folder_of(files[includer].in(text)), name.in(text)});
    for (const name_range root : roots) {
      if (found == files.size()) found = find({root.in(text), name.in(text)});
    }
    return found;
  }

  /// The file's number, or `files.size()`.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t find(path wanted) const {
    const auto order = [&](name_range file) { return compare({{}, file.in(text)}, wanted); };
    const std::uint64_t place = count_files([&](name_range file) { return order(file) < 0; });
    return place < files.size() && order(files[place]) == 0 ? place : files.size();
  }

  /// A binary search for the end of the files that come before something.
  template <class IsBefore>
  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t count_files(IsBefore is_before) const {
    std::uint64_t low = 0;
    for (std::uint64_t high = files.size(); low < high;) {
      const std::uint64_t middle = (low + high) / 2;
      if (is_before(files[middle])) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

}  // namespace includes
