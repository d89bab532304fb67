#include <vyre/datalog/detail/run/host_work.hpp>

#include <algorithm>
#include <numeric>

#include <vyre/core/detail/arguments.hpp>
#include <vyre/core/detail/spelling.hpp>

namespace vyre::datalog::detail {

std::vector<std::vector<const facts::batch*>> sort_batches(const program& rules,
                                                           const facts& given) {
  std::vector<std::vector<const facts::batch*>> sorted(rules.relations().size());
  for (const facts::batch& each : given.batches) {
    const std::size_t index = rules.index_of(each.relation);
    const declaration& declared = rules.relations()[index];
    const auto refuse_batch = [&](const std::string& cause, const char* remedy) {
      throw error{errc::invalid_argument, rules.schedule().place(declared.line),
                  in_quotes(declared.name) + cause, remedy};
    };
    if (declared.inputs.empty())
      refuse_batch(" is given facts, but is no input", "add an .input for it");
    if (each.columns.size() != declared.column_types.size()) {
      refuse_batch(" has " + std::to_string(declared.column_types.size()) +
                       " columns, but its facts have " + std::to_string(each.columns.size()),
                   "give one column for each of its .decl");
    }
    if (std::ranges::any_of(each.columns,
                            [&](const column& own) { return own.size() != each.rows; }))
      refuse_batch(" is given columns of unequal length", "give each row a value in every column");
    sorted[index].push_back(&each);
  }
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const declaration& declared = rules.relations()[index];
    if (declared.inputs.empty() || !sorted[index].empty()) continue;
    throw error{errc::invalid_argument, rules.schedule().place(declared.inputs[0].line),
                "the input " + in_quotes(declared.name) + " is given no facts",
                "add its columns, even if they are empty"};
  }
  return sorted;
}

symbol_order order_symbols(const schedule& program, const facts& given) {
  symbol_order order;
  const std::vector<std::string_view> none_given;
  const std::vector<std::string_view>& texts = given.symbols ? *given.symbols : none_given;
  const auto text_of = [&](std::uint32_t id) { return texts[id]; };
  order.by_ordinal.resize(checked_rows(texts.size()));
  std::iota(order.by_ordinal.begin(), order.by_ordinal.end(), 0);
  std::ranges::stable_sort(order.by_ordinal, {}, text_of);

  // Numbers with one text are one symbol, which the least of them stands for.
  order.ordinals.resize(texts.size());
  std::uint32_t first = 0;
  for (std::uint32_t place = 0; place < texts.size(); ++place) {
    if (text_of(order.by_ordinal[place]) != text_of(order.by_ordinal[first])) first = place;
    order.ordinals[order.by_ordinal[place]] = first;
  }
  for (const std::string_view symbol : program.symbols) {
    const auto found = std::ranges::lower_bound(order.by_ordinal, symbol, {}, text_of);
    if (found == order.by_ordinal.end() || text_of(*found) != symbol) {
      throw error{
          errc::invalid_argument, program.name,
          "its symbol " + in_quotes(symbol) + " is not among those of the facts",
          "add each of program::symbols() to your table, and pass that to facts::name_symbols"};
    }
    order.program_ordinals.push_back(order.ordinals[*found]);
  }
  return order;
}

std::uint32_t ordinal_of(std::uint32_t constant, column_type type, const measures& measured) {
  if (type == column_type::symbol) return measured.symbol_ordinals[constant];
  return type == column_type::number ? constant ^ sign_bit : constant;
}

namespace {

table_shape shape_with(const key_layout& key, std::uint32_t payload_cells, std::uint64_t keys,
                       std::uint64_t slots, std::uint64_t rows) {
  constexpr std::uint64_t few_cells = 1024;
  const std::uint32_t width = key.units + payload_cells;
  if (key.units == 1 && key.keys * payload_cells <= std::max({slots * width, rows, few_cells}))
    return {static_cast<std::uint32_t>(key.keys), 0, static_cast<std::uint16_t>(payload_cells),
            unlimited};
  return {checked_rows(slots), static_cast<std::uint16_t>(key.units),
          static_cast<std::uint16_t>(width), keys};
}

}  // namespace

table_shape shape_for(const key_layout& key, std::uint32_t payload_cells, std::uint64_t keys,
                      std::uint64_t rows) {
  return shape_with(key, payload_cells, keys, 2 * keys, rows);
}

table_shape shape_for_known(const key_layout& key, std::uint64_t words, std::uint64_t rows,
                            std::uint64_t roomy_bytes) {
  if (4 * words * (key.units + 1) * sizeof(std::uint32_t) <= std::max(8 * rows, roomy_bytes))
    return shape_for(key, 1, 2 * words, rows);
  const std::uint64_t room = words + words / 3;
  return shape_with(key, 1, room, room + room / 4 + 1, rows);
}

std::uint32_t checked_rows(std::uint64_t count) {
  if (count <= max_rows) return static_cast<std::uint32_t>(count);
  throw error{errc::limit_exceeded, "",
              "a table would have more than " + std::to_string(max_rows) + " entries",
              "evaluate on part of the facts at a time"};
}

error blame_relation(const error& failure, const schedule& program, std::uint32_t relation,
                     std::uint64_t rows) {
  const bool is_lack =
      failure.code() == errc::out_of_budget || failure.code() == errc::out_of_memory;
  if ((!is_lack && failure.code() != errc::limit_exceeded) ||
      failure.place().starts_with(program.name + ':'))
    return failure;
  const stored_relation& grown = program.relations[relation];
  const std::string_view message = failure.what();
  return {failure.code(), program.place(grown.line),
          "the relation " + in_quotes(grown.name) +
              (rows != 0 ? " grew to " + std::to_string(rows) + " rows or more, and" : "") +
              " has no room: " + std::string{message.substr(0, message.rfind(". Fix: "))},
          std::string{is_lack ? "allow more memory, or " : ""} +
              "check that its rules are bounded and that their atoms share variables"};
}

void throw_bad_value(const declaration& relation, std::size_t column, std::uint64_t row,
                     std::int64_t most) {
  const column_type type = relation.column_types[column];
  throw error{errc::invalid_argument,
              element_name(relation.name + '.' + relation.column_names[column], row),
              type == column_type::symbol ? "no symbol has this number"
                                          : "the column's type cannot hold this value",
              "keep its values from " +
                  std::to_string(type == column_type::number ? INT32_MIN : 0) + " to " +
                  std::to_string(most)};
}

void throw_division_by_zero(const schedule& program, rule_origin rule) {
  throw error{errc::invalid_argument, program.place(rule.line),
              "division by zero, in a rule for " + in_quotes(program.relations[rule.head].name),
              "add a test that the divisor is not 0"};
}

void charge_rules(const schedule& program, const stratum_code& code,
                  const std::vector<std::uint64_t>& ticks, double seconds,
                  std::vector<rule_report>& rules) {
  // One more tick for each step, as a backend may have no clock.
  const auto total =
      static_cast<double>(std::reduce(ticks.begin(), ticks.end(), std::uint64_t{ticks.size()}));
  const auto key_of = [](const rule_report& each) { return std::tie(each.line, each.head); };
  for (std::size_t step = 0; step < ticks.size(); ++step) {
    const rule_report own{code.origins[step].line, program.relations[code.origins[step].head].name};
    auto place = std::ranges::lower_bound(rules, key_of(own), {}, key_of);
    if (place == rules.end() || key_of(*place) != key_of(own)) place = rules.insert(place, own);
    place->seconds += seconds * static_cast<double>(ticks[step] + 1) / total;
  }
}

}  // namespace vyre::datalog::detail
