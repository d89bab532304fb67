// Lays walk graphs out for the device: as a DFA where that stays small, and otherwise as they are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/interner.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/plan/dfa.hpp>
#include <vyre/scan/spans/walk_determiniser.hpp>
#include <vyre/scan/spans/walk_graph.hpp>
#include <vyre/scan/spans/walk_image.hpp>

namespace vyre::scan::detail::spans {

struct dfa_choices {
  // What the subset construction may take, besides an allowance for each node.
  std::uint64_t states;
  std::uint64_t work;
  std::uint64_t minimised_states;  ///< A larger DFA stays as it is.
  bool restarts;                   ///< Whether a new walk begins wherever one dies.
};

class image_writer {
 public:
  explicit image_writer(engine choice)
      : tries_dfa_{choice == engine::automatic || choice == engine::table} {}

  walk_image add(const walk_graph& graph, const dfa_choices& choices) {
    image_ = {};
    image_.classes = graph.classes();
    image_.symbols = claim(symbol_count);
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
      words_[image_.symbols + symbol] = graph.class_of[symbol];
    }
    if (!tries_dfa_ || !try_dfa(graph, choices)) write_nodes(graph);
    return image_;
  }

  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }

 private:
  static constexpr std::size_t max_words = std::size_t{1} << 29;
  static constexpr std::uint64_t max_cells = std::uint64_t{1} << 26;
  static constexpr std::uint64_t states_for_each_node = 4;
  static constexpr std::uint64_t work_for_each_node = 512;

  using class_set = symbol_set;

  /// Appends `count` words, and returns their offset.
  std::uint32_t claim(std::size_t count, std::uint32_t value = 0) {
    const std::size_t offset = words_.size();
    if (count > max_words - offset) {
      throw error{errc::limit_exceeded, "", "the tables for starts or tokens need more than 2 GiB",
                  "lower the rules' repeat counts, or compile them as several programs"};
    }
    words_.resize(offset + count, value);
    return static_cast<std::uint32_t>(offset);
  }

  std::uint32_t append(std::span<const std::uint32_t> values) {
    const std::uint32_t offset = claim(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      words_[offset + index] = values[index];
    }
    return offset;
  }

  bool try_dfa(const walk_graph& graph, const dfa_choices& choices) {
    const std::uint64_t nodes = graph.nodes.size();
    walk_determiniser subsets{graph};
    if (!subsets.run(vyre::detail::min(choices.states + states_for_each_node * nodes,
                                       max_cells / graph.classes()),
                     choices.work + work_for_each_node * nodes)) {
      return false;
    }
    dfa table = std::move(subsets).finish();
    if (table.states() <= choices.minimised_states) minimise(table);
    return write_dfa(table, choices.restarts);
  }

  // Where a walk restarts depends on the symbol before, if some rule looks behind. Each state then
  // has a row for each of the first states that its last symbol may call for.
  bool write_dfa(const dfa& table, bool restarts) {
    constexpr std::uint32_t root = walk_determiniser::root;
    vyre::detail::interner first_states;
    lean_vector<std::uint32_t> context_of;
    for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
      // Nothing follows the end mark, so its class of its own needs no context of its own.
      const bool is_end = symbol_class == words_[image_.symbols + regex::detail::text_end];
      const std::uint32_t first = restarts ? table.target(root, is_end ? 0 : symbol_class) : 0;
      context_of.push_back(first_states.intern({&first, 1}));
    }
    const std::uint32_t row_bytes = (image_.classes + 1) * cell_bytes;
    const std::uint32_t state_bytes = first_states.size() * row_bytes;
    const std::uint64_t cells = std::uint64_t{table.states()} * state_bytes / cell_bytes;
    if (cells > 2 * max_cells) return false;

    image_.first_live_row = state_bytes;
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
      words_[image_.symbols + symbol] *= cell_bytes;
    }
    image_.first_rows = claim(0);
    for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
      claim(1, table.target(root, symbol_class) * state_bytes);
      claim(1, context_of[symbol_class] * row_bytes);
    }
    image_.cells = claim(cells);
    image_.ranks = claim(cells);
    const lean_vector<std::uint32_t> columns = write_columns(entering_classes(table), state_bytes);
    std::uint32_t cell = 0;
    for (std::uint32_t state = 0; state < table.states(); ++state) {
      const std::span<const std::uint32_t> ranks = table.report_codes[table.outputs[state]];
      for (std::uint32_t context = 0; context < first_states.size(); ++context) {
        for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
          const bool dies = table.target(state, symbol_class) == 0;
          const std::uint32_t next =
              table.target(dies ? first_states[context][0] : state, symbol_class);
          words_[image_.ranks + cell] = ranks[symbol_class];
          words_[image_.cells + cell++] =
              next * state_bytes + context_of[symbol_class] * row_bytes + (dies ? cell_dies : 0) +
              (ranks[symbol_class] != no_rank ? cell_matches : 0);
        }
        words_[image_.cells + cell++] = columns[state];
      }
    }
    return true;
  }

  /// By state: the classes on which a walk enters it, once it has read its context.
  static lean_vector<class_set> entering_classes(const dfa& table) {
    lean_vector<class_set> entered_on(table.states());
    for (std::uint32_t state = walk_determiniser::root + 1; state < table.states(); ++state) {
      for (std::uint32_t symbol_class = 0; symbol_class < table.columns; ++symbol_class) {
        entered_on[table.target(state, symbol_class)].set(symbol_class);
      }
    }
    entered_on[0].reset();
    return entered_on;
  }

  void write_nodes(const walk_graph& graph) {
    const std::uint32_t size = graph.nodes.size();
    image_.set_words = vyre::detail::ceil_div(size, 32U);
    image_.first_context = graph.first_context;
    image_.takers = claim(std::size_t{image_.classes + 1} * image_.set_words);
    const auto insert = [&](std::uint32_t set, std::uint32_t node) {
      words_[image_.takers + set * image_.set_words + node / 32] |= 1U << node % 32;
    };
    lean_vector<class_set> entered_on(size);
    for (std::uint32_t node = 0; node < size; ++node) {
      const bool is_final = graph.ranks[node] != no_rank;
      if (is_final) insert(image_.classes, node);
      for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
        if (!graph.takes(node, symbol_class)) continue;
        insert(symbol_class, node);
        if (!is_final && node < graph.first_context) entered_on[node].set(symbol_class);
      }
    }
    image_.column_of = append(write_columns(entered_on, 1));
    image_.ranks = append(graph.ranks);
    image_.covers_until = append(graph.covers_until);
    write_successors(graph);
  }

  // A context leads to the head of every rule, so its successors are listed for each class.
  void write_successors(const walk_graph& graph) {
    lean_vector<std::uint32_t> rows{0};
    lean_vector<std::uint32_t> ranges;
    const auto add_row_of = [&](std::uint32_t node, auto wanted) {
      for (const interval to : graph.nodes.follow(node)) {
        if (!wanted(to)) continue;
        ranges.push_back(to.first);
        ranges.push_back(to.last);
      }
      rows.push_back(static_cast<std::uint32_t>(ranges.size()));
    };
    for (std::uint32_t node = 0; node < graph.first_context; ++node) {
      add_row_of(node, [](interval /*to*/) { return true; });
    }
    for (std::uint32_t node = graph.first_context; node < graph.nodes.size(); ++node) {
      for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
        add_row_of(node, [&](interval to) {
          while (to.first <= to.last && !graph.takes(to.first, symbol_class)) ++to.first;
          return to.first <= to.last;
        });
      }
    }
    image_.rows = append(rows);
    image_.ranges = append(ranges);
  }

  /// Gives each state the column after the last that any of its classes has used. The states with
  /// many classes go first, as they would otherwise leave holes. State i is written as i * `scale`.
  lean_vector<std::uint32_t> write_columns(std::span<const class_set> entered_on,
                                           std::uint32_t scale) {
    const auto for_each_class = [&](std::size_t state, auto visit) {
      for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
        if (entered_on[state][symbol_class]) visit(symbol_class);
      }
    };
    lean_vector<lean_vector<std::uint32_t>> by_class_count(image_.classes + 1);
    for (std::uint32_t state = 0; state < entered_on.size(); ++state) {
      by_class_count[entered_on[state].count()].push_back(state);
    }
    lean_vector<std::uint32_t> columns(entered_on.size());
    lean_vector<std::uint32_t> used(image_.classes);
    image_.columns = 1;
    for (std::uint32_t count = image_.classes; count > 0; --count) {
      for (const std::uint32_t state : by_class_count[count]) {
        std::uint32_t& column = columns[state];
        for_each_class(state, [&](auto each) { column = vyre::detail::max(column, used[each]); });
        for_each_class(state, [&](auto each) { used[each] = column + 1; });
        image_.columns = vyre::detail::max(image_.columns, column + 1);
      }
    }
    image_.states = claim(std::size_t{image_.classes} * image_.columns, no_state);
    for (std::uint32_t state = 0; state < entered_on.size(); ++state) {
      for_each_class(state, [&](std::uint32_t each) {
        words_[image_.states + each * image_.columns + columns[state]] = state * scale;
      });
    }
    return columns;
  }

  bool tries_dfa_;
  lean_vector<std::uint32_t> words_;
  walk_image image_{};  // The one being written.
};

}  // namespace vyre::scan::detail::spans
