#include "scan/anchored/table_writer.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "automata/subset_construction.hpp"

namespace vyre::scan::detail::anchored {
namespace {

constexpr std::uint64_t max_cells = std::uint64_t{1} << 26;
constexpr std::uint64_t states_for_each_position = 4;
constexpr std::uint64_t work_for_each_position = 512;
constexpr std::uint64_t most_merged_edges = 4096;

/// The state that reads the context. State 0 is dead.
constexpr std::uint32_t root = 1;

/// A state is the positions that may read the next symbol, so finals need none: a state's outputs
/// are the least rank that each class accepts.
std::optional<dfa> anchored_dfa(const sparse_nfa& source, const byte_classes& classes,
                                std::span<const std::uint32_t> ranks, const dfa_budget& most) {
  struct step {
    std::uint32_t next = 0;
    std::uint32_t rank = no_rank;
  };
  subset_construction subsets{source, classes};
  sparse_set reached{source};
  std::vector<std::uint32_t> list;
  const auto step_from = [&](position_set takers) {
    std::uint32_t rank = no_rank;
    reached.clear();
    for (const std::uint32_t from : takers) {
      rank = min(rank, ranks[from]);
      reached.add_successors(from);
      for (const interval to : source.follow(from)) subsets.work += to.size();
    }
    reached.write_essential(list, [](std::uint32_t /*position*/) { return false; });
    return step{subsets.states.intern(list), rank};
  };
  step_from(std::array{source.size() - 1});

  dfa table{classes.by_symbol(), classes.size(), {}, {}, {}};
  std::vector<step> row;
  for (std::uint32_t state = 0; state < subsets.states.size(); ++state) {
    row.assign(table.columns, {});
    subsets.fill_row(subsets.states[state], std::span{row}, step_from);
    if (subsets.states.size() > most.states || subsets.work > most.work) return std::nullopt;
    list.clear();
    for (const step each : row) {
      table.next.push_back(each.next);
      list.push_back(each.rank);
    }
    // An output of its own keeps the root's number through minimisation.
    if (state == root) list.push_back(no_rank);
    table.outputs.push_back(table.output_lists.intern(list));
  }
  return table;
}

/// By state: the classes on which a search enters it, once it has read its context.
std::vector<symbol_set> entering_classes(const dfa& table) {
  std::vector<symbol_set> entered_on(table.states());
  for (std::uint32_t state = root + 1; state < table.states(); ++state) {
    for (std::uint32_t symbol_class = 0; symbol_class < table.columns; ++symbol_class) {
      entered_on[table.target(state, symbol_class)].set(symbol_class);
    }
  }
  entered_on[0].reset();
  return entered_on;
}

}  // namespace

matcher_image table_writer::add(std::span<const nfa_union::member> members,
                                const dfa_choices& choices) {
  nfa_union all{members, most_merged_edges};
  std::vector<std::uint32_t> ranks;
  interval_list contexts;
  for (std::uint32_t index = 0; index < all.merged.size(); ++index) {
    ranks.push_back(all.outputs[index].empty() ? no_rank : std::ranges::min(all.outputs[index]));
    if (all.merged.positions[index].starts) contexts.push_back({index, index});
  }
  // A last position, which takes no symbol, leads to all the contexts.
  ranks.push_back(no_rank);
  all.merged.positions.emplace_back();
  all.merged.add_row(contexts, std::numeric_limits<std::uint32_t>::max());

  const sparse_nfa source{all.merged};
  const byte_classes classes{source};
  image_ = {};
  image_.classes = classes.size();
  image_.symbols = claim(0);
  for (const std::uint32_t each : classes.by_symbol()) claim(1, each);
  const dfa_budget budget{min(choices.budget.states + (states_for_each_position * source.size()),
                              max_cells / classes.size()),
                          choices.budget.work + (work_for_each_position * source.size())};
  std::optional<dfa> table =
      tries_dfa_ ? anchored_dfa(source, classes, ranks, budget) : std::nullopt;
  if (table && table->states() <= choices.minimised_states) minimise(*table);
  if (!table || !write_dfa(*table, choices.restarts)) write_nfa(source, classes, ranks);
  return image_;
}

anchored_tables table_writer::upload(uploader device) const {
  anchored_tables out;
  out.words = out.memory.keep(device, words_);
  if (set_words_ != 0) out.nfas = nfas_.upload(out.memory, device);
  out.set_words = set_words_;
  return out;
}

void table_writer::require_room(std::size_t more_words) const {
  const std::size_t bytes = ((words_.size() + more_words) * sizeof(std::uint32_t)) +
                            std::span{nfas_.words}.size_bytes() +
                            std::span{nfas_.further_jumps}.size_bytes();
  if (bytes <= std::size_t{2} << 30U) return;
  throw error{errc::limit_exceeded, "", "the tables for starts or tokens need more than 2 GiB",
              "lower the rules' repeat counts, or compile them as several programs"};
}

std::uint32_t table_writer::claim(std::size_t count, std::uint32_t value) {
  require_room(count);
  words_.resize(words_.size() + count, value);
  return static_cast<std::uint32_t>(words_.size() - count);
}

std::uint32_t table_writer::append(std::span<const std::uint32_t> values) {
  const std::uint32_t offset = claim(values.size());
  std::ranges::copy(values, words_.begin() + offset);
  return offset;
}

// Where a search restarts depends on the symbol before, if some rule looks behind. Each state then
// has a row for each of the first states that its last symbol may call for.
bool table_writer::write_dfa(const dfa& table, bool restarts) {
  vyre::detail::interner first_states;
  std::vector<std::uint32_t> context_of;
  for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
    // Nothing follows the end mark, so its class of its own needs no context of its own.
    const bool is_end = symbol_class == words_[image_.symbols + text_end];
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
  const std::vector<std::uint32_t> columns = write_columns(entering_classes(table), state_bytes);
  std::uint32_t cell = 0;
  for (std::uint32_t state = 0; state < table.states(); ++state) {
    const std::span<const std::uint32_t> ranks = table.output_lists[table.outputs[state]];
    for (std::uint32_t context = 0; context < first_states.size(); ++context) {
      for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
        const bool dies = table.target(state, symbol_class) == 0;
        const std::uint32_t next =
            table.target(dies ? first_states[context][0] : state, symbol_class);
        words_[image_.ranks + cell] = ranks[symbol_class];
        words_[image_.cells + cell++] = next * state_bytes + context_of[symbol_class] * row_bytes +
                                        (dies ? cell_dies : 0) +
                                        (ranks[symbol_class] != no_rank ? cell_matches : 0);
      }
      words_[image_.cells + cell++] = columns[state];
    }
  }
  return true;
}

void table_writer::write_nfa(const sparse_nfa& source, const byte_classes& classes,
                             std::span<const std::uint32_t> ranks) {
  image_.set_words = ceil_div(source.size(), sparse_word::bits);
  set_words_ = max(set_words_, image_.set_words);
  image_.root = source.size() - 1;
  image_.first_word = nfas_.add(source, /*has_runs=*/true);
  std::vector<symbol_set> entered_on(source.size());
  for (std::uint32_t index = 0; index < source.size(); ++index) {
    const position& own = source.positions[index];
    if (own.starts || own.accepts) continue;
    for (const std::uint32_t each : classes.within(own.symbols)) entered_on[index].set(each);
  }
  image_.column_of = append(write_columns(entered_on, 1));
  image_.ranks = append(ranks);
}

/// Gives each state the column after the last that any of its classes has used. The states with
/// many classes go first, as they would otherwise leave holes. State i is written as i * `scale`.
std::vector<std::uint32_t> table_writer::write_columns(std::span<const symbol_set> entered_on,
                                                       std::uint32_t scale) {
  const auto for_each_class = [&](std::size_t state, auto visit) {
    for (std::uint32_t symbol_class = 0; symbol_class < image_.classes; ++symbol_class) {
      if (entered_on[state][symbol_class]) visit(symbol_class);
    }
  };
  std::vector<std::vector<std::uint32_t>> by_class_count(image_.classes + 1);
  for (std::uint32_t state = 0; state < entered_on.size(); ++state) {
    by_class_count[entered_on[state].count()].push_back(state);
  }
  std::vector<std::uint32_t> columns(entered_on.size());
  std::vector<std::uint32_t> used(image_.classes);
  image_.columns = 1;
  for (std::uint32_t count = image_.classes; count > 0; --count) {
    for (const std::uint32_t state : by_class_count[count]) {
      std::uint32_t& column = columns[state];
      for_each_class(state, [&](auto each) { column = max(column, used[each]); });
      for_each_class(state, [&](auto each) { used[each] = column + 1; });
      image_.columns = max(image_.columns, column + 1);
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

}  // namespace vyre::scan::detail::anchored
