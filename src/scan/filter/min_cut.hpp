// The cheapest set of positions that every match of a rule passes exactly once.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/scan/detail/text/text_view.hpp>

#include "automata/nfa.hpp"

namespace vyre::scan::detail {

using namespace automata;

enum class cut_side : std::uint8_t { before, on, after };

/// No edge may be cut, or lead back over the cut, so the two ends of an edge are one *junction*.
/// The positions are then the arcs of a flow network between junctions, unbounded backwards.
class min_cut {
 public:
  explicit min_cut(const nfa& rule) : size_{rule.size()}, parents_(2 * size_ + 2) {
    for (std::uint32_t node = 0; node < parents_.size(); ++node) parents_[node] = node;
    std::vector<std::uint32_t> joined_until(size_);
    for (std::uint32_t from = 0; from < size_; ++from) {
      if (rule.positions[from].starts) join(entry(from), source());
      if (rule.positions[from].accepts) join(exit(from), sink());
      for (const interval to : rule.follow(from)) {
        join(exit(from), entry(to.first));
        joined_until[to.first] = max(joined_until[to.first], to.last);
      }
    }
    for (std::uint32_t position = 0, until = 0; position < size_; ++position) {
      until = max(until, joined_until[position]);
      if (position < until) join(entry(position), entry(position + 1));
    }
  }

  /// The side of each position, or nothing if the cheapest cut weighs more than `limit`.
  template <class Weigh>
  std::vector<cut_side> find(double limit, Weigh weight_of) {
    first_arcs_.assign(parents_.size(), none);
    for (std::uint32_t position = 0; position < size_; ++position) {
      const std::uint32_t from = junction(entry(position));
      const std::uint32_t to = junction(exit(position));
      if (from == to) continue;
      add_arc(from, to, weight_of(position));
      add_arc(to, from, endless);
    }
    for (unsigned paths = 0; reaches_sink(); ++paths) {
      limit -= saturate_path();
      if (limit < 0 || paths == max_paths) return {};
    }
    std::vector<cut_side> sides;
    sides.reserve(size_);
    for (std::uint32_t position = 0; position < size_; ++position) {
      sides.push_back(is_reached(exit(position))    ? cut_side::before
                      : is_reached(entry(position)) ? cut_side::on
                                                    : cut_side::after);
    }
    return sides;
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr double endless = 1e30;
  static constexpr unsigned max_paths = 1024;

  /// Arcs come in pairs, each the reverse of the other.
  struct arc {
    std::uint32_t to;
    std::uint32_t next;
    double room;
  };

  static std::uint32_t entry(std::uint32_t position) { return 2 * position; }
  static std::uint32_t exit(std::uint32_t position) { return 2 * position + 1; }
  [[nodiscard]] std::uint32_t source() const { return 2 * size_; }
  [[nodiscard]] std::uint32_t sink() const { return 2 * size_ + 1; }

  std::uint32_t junction(std::uint32_t node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  void join(std::uint32_t one, std::uint32_t other) {
    const std::uint32_t root = junction(other);
    parents_[junction(one)] = root;
  }

  void add_arc(std::uint32_t from, std::uint32_t to, double room) {
    arcs_.push_back({to, first_arcs_[from], room});
    first_arcs_[from] = static_cast<std::uint32_t>(arcs_.size() - 1);
  }

  bool is_reached(std::uint32_t node) { return arrivals_[junction(node)] != none; }

  bool reaches_sink() {
    arrivals_.assign(parents_.size(), none);
    reached_.assign(1, junction(source()));
    arrivals_[reached_[0]] = 0;
    for (std::uint32_t index = 0; index < reached_.size(); ++index) {
      for (std::uint32_t at = first_arcs_[reached_[index]]; at != none; at = arcs_[at].next) {
        if (arcs_[at].room <= 0 || arrivals_[arcs_[at].to] != none) continue;
        arrivals_[arcs_[at].to] = at;
        reached_.push_back(arcs_[at].to);
      }
    }
    return is_reached(sink());
  }

  // Returns the flow that the path took.
  double saturate_path() {
    const auto for_each_arc = [&](auto visit) {
      for (std::uint32_t node = junction(sink()); node != reached_[0];
           node = arcs_[arrivals_[node] ^ 1U].to) {
        visit(arrivals_[node]);
      }
    };
    double flow = endless;
    for_each_arc([&](std::uint32_t at) { flow = min(flow, arcs_[at].room); });
    for_each_arc([&](std::uint32_t at) {
      arcs_[at].room -= flow;
      arcs_[at ^ 1U].room += flow;
    });
    return flow;
  }

  std::uint32_t size_;
  std::vector<std::uint32_t> parents_;
  std::vector<arc> arcs_;
  std::vector<std::uint32_t> first_arcs_;
  std::vector<std::uint32_t> arrivals_;  // By junction: the arc by which the search came.
  std::vector<std::uint32_t> reached_;
};

}  // namespace vyre::scan::detail
