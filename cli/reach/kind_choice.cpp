#include "reach/kind_choice.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::cli {
namespace {

/// The masks that a path gives to kinds. They do not depend on the file.
struct path_masks {
  std::vector<std::string> names;
  std::vector<graph::named_kind> kinds;
  std::uint64_t unnamed = 0;  ///< Only a negated set takes these.

  /// Names share a bit if they are only ever excluded, and always together.
  explicit path_masks(const std::string& path) : names{graph::kinds_in_path(path)} {
    std::map<std::string, std::set<std::size_t>> sets_of;
    const auto [uses, negates] = graph::detail::names_in_path(path);
    for (const auto& use : uses) sets_of[use.name].insert(use.negated_set);
    std::map<std::set<std::size_t>, std::size_t> shared_bits;
    std::size_t bits = 0;
    for (const std::string& name : names) {
      const std::set<std::size_t>& sets = sets_of[name];
      const std::size_t bit =
          sets.contains(0) ? bits : shared_bits.emplace(sets, bits).first->second;
      bits = std::max(bits, bit + 1);
      kinds.push_back({name, std::uint64_t{1} << (bit % 64)});
    }
    if (negates) unnamed = std::uint64_t{1} << (bits++ % 64);
    if (bits <= 64) return;
    throw error{errc::limit_exceeded, "--path",
                fmt::format("it tells apart {} kinds, and a mask has 64 bits", bits),
                "name fewer; to follow any of many kinds, use --kinds"};
  }
};

}  // namespace

kind_choice::kind_choice(const reach_request& request, const io::edge_list& file) : file_{&file} {
  const bool all = std::ranges::count(request.kinds, "*") != 0 && !file.kind_names.find("*");
  if (request.path) {
    compile(*request.path);
  } else if (!all) {
    for (const std::string& list : request.kinds) allow(list);
  }
}

host_graph kind_choice::chosen_edges() const {
  host_graph chosen;
  chosen.nodes = file_->nodes;
  for (std::size_t edge = 0; edge < file_->sources.size(); ++edge) {
    const std::uint64_t mask = mask_of(edge);
    if (mask == 0) continue;
    chosen.sources.push_back(file_->sources[edge]);
    chosen.targets.push_back(file_->targets[edge]);
    if (query_) chosen.masks.push_back(mask);
  }
  // Only for steps against an edge: one search cannot repay the sort by pulling.
  chosen.needs_reverse = query_ && std::ranges::any_of(query_->automaton().positions,
                                                       &graph::detail::path_position::inverse);
  return chosen;
}

/// All the allowed kinds share one bit.
void kind_choice::allow(const std::string& list) {
  require_kinds("--kinds");
  if (const std::optional<std::uint32_t> whole = file_->find_kind(list)) {
    masks_[*whole] = 1;
    return;
  }
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string_view name = std::string_view{list}.substr(start, end - start);
    masks_[file_->kind_named(io::detail::trim_blanks(name), "kind", "--kinds")] = 1;
    start = end + 1;
  }
}

graph::path_query kind_choice::query_for(const std::string& path) {
  return {path, path_masks{path}.kinds};
}

void kind_choice::compile(const std::string& path) {
  require_kinds("--path");
  const io::name_table& known = file_->kind_names;
  const path_masks masks{path};
  std::vector<graph::named_kind> kinds;
  for (const graph::named_kind& named : masks.kinds) {
    // RDF files keep the brackets as part of a name.
    std::optional<std::uint32_t> kind = file_->find_kind(named.name);
    if (!kind) kind = known.find(fmt::format("<{}>", named.name));
    if (!kind) continue;
    if (masks.unnamed != 0 && (masks_[*kind] & ~named.mask) != 0) {
      throw error{errc::invalid_argument, "--path",
                  "it spells " + vyre::detail::in_quotes(known[*kind]) + " in two ways",
                  "keep to one in a path with a negated set"};
    }
    masks_[*kind] |= named.mask;
    kinds.push_back(named);
  }
  if (kinds.size() != masks.kinds.size()) {
    // The query will refuse, and needs every name to find close spellings.
    for (std::uint32_t kind = 0; kind < known.size(); ++kind) kinds.push_back({known[kind]});
  }
  query_.emplace(path, kinds);
  std::ranges::replace(masks_, std::uint64_t{0}, masks.unnamed);
}

void kind_choice::require_kinds(const char* option) {
  if (file_->kind_names.empty()) {
    throw error{errc::invalid_argument, option, "the graph's edges have no kinds",
                "leave the option out, or use an edge list with a kind column (see --columns)"};
  }
  masks_.resize(file_->kind_names.size());
}

}  // namespace vyre::cli
