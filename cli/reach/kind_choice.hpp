// Turns --kinds or --path into masks for a file's kinds. Those that are not named share one or
// get none, and an edge with none never reaches the device, so a file may have any number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <vyre/graph/path_query.hpp>
#include <vyre/io/edge_list.hpp>

#include "reach/command.hpp"
#include "reach/searcher.hpp"

namespace vyre::cli {

class kind_choice {
 public:
  /// `file` must outlive it.
  kind_choice(const reach_request& request, const io::edge_list& file);

  /// The query that `path` becomes for any file that has its kinds.
  [[nodiscard]] static graph::path_query query_for(const std::string& path);

  [[nodiscard]] const graph::path_query* query() const { return query_ ? &*query_ : nullptr; }

  /// The mask that an edge of the file has on the device, or 0 if it is left out.
  [[nodiscard]] std::uint64_t mask_of(std::size_t edge) const {
    return masks_.empty() ? 1 : masks_[file_->kinds[edge]];
  }

  [[nodiscard]] host_graph chosen_edges() const;

 private:
  void allow(const std::string& list);
  void compile(const std::string& path);
  void require_kinds(const char* option);

  const io::edge_list* file_;
  std::vector<std::uint64_t> masks_;  // For each kind. Empty if no option chooses among them.
  std::optional<graph::path_query> query_;
};

}  // namespace vyre::cli
