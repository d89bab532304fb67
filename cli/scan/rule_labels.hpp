// What stands for an id in the results: its rule's name, or else the number.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/scan/rule.hpp>

#include "output.hpp"

namespace vyre::cli {

class rule_labels {
 public:
  /// `rules` are a rule_list's, in which a name's id is below their number.
  explicit rule_labels(std::span<const scan::rule> rules) {
    for (const scan::rule& each : rules) {
      if (each.name.empty()) continue;
      names_.resize(std::max(names_.size(), std::size_t{each.id} + 1));
      names_[each.id] = each.name;
    }
  }

  /// Empty if there is none. It may be the number that was written, where the id is another.
  [[nodiscard]] std::string_view name(std::uint32_t id) const {
    return id < names_.size() ? std::string_view{names_[id]} : "";
  }

  void print(output& out, std::uint32_t id) const {
    name(id).empty() ? out.print(id) : out.print(name(id));
  }

  /// A name needs quotes, but no escapes.
  void print_json(output& out, std::uint32_t id) const {
    name(id).empty() || name(id)[0] <= '9' ? print(out, id) : out.print('"', name(id), '"');
  }

 private:
  std::vector<std::string> names_;  // By id.
};

}  // namespace vyre::cli
