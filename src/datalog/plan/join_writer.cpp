#include "datalog/plan/join_writer.hpp"

#include <algorithm>

#include "datalog/plan/value_writer.hpp"
#include "datalog/rules/analyses.hpp"

namespace vyre::datalog::detail {
namespace {

class join_writer {
 public:
  join_writer(const rule& each, const join_plan& plan, const compiled_program& program,
              const measures& measured, table_list& tables, const stratum_code& code,
              step_writer& steps)
      : rule_{each},
        plan_{plan},
        program_{program},
        tables_{tables},
        code_{code},
        steps_{steps},
        values_{each, program, measured, steps} {}

  void write(ending end) && {
    const std::size_t deciding = deciding_actions();
    for (const action& each : plan_.actions) {
      if (&each == plan_.actions.data() + deciding) steps_.only_seek_one_match();
      if (each.is == action::kind::read_delta) read_delta(rule_.atoms[each.atoms[0]]);
      if (each.is == action::kind::scan) scan(each);
      if (each.is == action::kind::probe) probe(each.atoms[0]);
      if (each.is == action::kind::test) values_.test(*each.condition);
      if (each.is == action::kind::assign)
        values_.assign(each.variables[0], each.condition->right, each.condition->type);
    }
    if (end != ending::insert) use_total(end);
    if (end != ending::accumulate) insert();
    values_.end_step();
  }

 private:
  /// An atom's table, and the values of its key by the source of each field.
  struct lookup {
    access use;
    std::vector<key_field> fields;
  };

  [[nodiscard]] bool has_mask(const atom& each) const {
    return plan_.carried != none && each.has(plan_.carried);
  }

  /// How many of the first actions settle the head. The others only decide whether it holds.
  [[nodiscard]] std::size_t deciding_actions() const {
    std::size_t count = plan_.actions.size();
    if (rule_.aggregate || plan_.carried != none) return count;
    variable_set is_needed(rule_.variables.size());
    for (const variable name : rule_.head.arguments) is_needed[name] = true;
    for (; count != 0; --count) {
      const action& last = plan_.actions[count - 1];
      if (last.is == action::kind::read_delta) break;
      if (std::ranges::none_of(last.variables,
                               [&](variable name) { return bool{is_needed[name]}; }))
        continue;
      if (last.is == action::kind::scan) break;
      for_each_variable_in(last.condition->right, [&](variable name) { is_needed[name] = true; });
    }
    return count;
  }

  void meet(value mask) {
    mask_ =
        mask_ == none ? mask : steps_.write(opcode::meet, steps_.read(mask_), steps_.read(mask));
  }

  std::vector<key_field> with_codes(std::vector<key_field> fields, const atom& each) {
    std::map<std::uint32_t, value> codes;
    for (key_field& field : fields) {
      const auto [known, is_new] = codes.try_emplace(field.source, none);
      if (is_new && field.mask != 0) known->second = values_.code_of(each.arguments[field.source]);
      field.source = known->second;
    }
    return fields;
  }

  /// The access for the next instruction. Its registers are still values.
  std::uint32_t add(lookup made) {
    const auto read = [&](std::uint32_t& each) { each = each != none ? steps_.read(each) : none; };
    for (key_field& field : made.fields)
      field.source = field.source != none ? steps_.read(field.source) : 0;
    for (std::uint32_t* each : {&made.use.low, &made.use.high, &made.use.chosen, &made.use.place})
      read(*each);
    return steps_.add_access(made.use, made.fields);
  }

  lookup in_words(const atom& each) {
    const std::uint32_t table = tables_.growing(each.relation);
    return {{storage::words, table}, with_codes(tables_.fields_of(code_.growing[table].key), each)};
  }

  /// By its bound columns. Behind those come the columns of `loaded`, and then any mask.
  lookup in_index(const atom& each, const std::vector<variable>& loaded) {
    const auto column_of = [&](variable name) {
      return static_cast<std::uint32_t>(std::ranges::find(each.arguments, name) -
                                        each.arguments.begin());
    };
    const auto arity = static_cast<std::uint32_t>(each.arguments.size());
    std::vector<std::uint32_t> key;
    for (std::uint32_t column = 0; column < arity; ++column)
      if (each.arguments[column] != none && values_.is_bound(each.arguments[column]))
        key.push_back(column);
    std::vector<std::uint32_t> kept(loaded.size());
    std::ranges::transform(loaded, kept.begin(), column_of);
    if (is_growing(each, rule_, program_)) {
      const std::uint32_t table = tables_.buckets(each.relation, key, kept, has_mask(each));
      return {{storage::buckets, table},
              with_codes(tables_.fields_of(code_.buckets[table].key), each)};
    }

    sorted_request request{each.relation, has_mask(each) ? column_of(plan_.carried) : none, key};
    request.order.insert(request.order.end(), kept.begin(), kept.end());
    if (has_mask(each)) request.order.push_back(arity);
    for (std::uint32_t column = 0; column < arity; ++column)
      if (each.arguments[column] == none) request.order.push_back(column);
    std::vector<key_field> fields;
    fields.reserve(key.size());
    for (const std::uint32_t column : key) fields.push_back({column, 0, ~0U, 0, 0});
    return {{.kind = storage::sorted,
             .table = tables_.sorted(request),
             .key_columns = static_cast<std::uint32_t>(key.size())},
            with_codes(fields, each)};
  }

  /// The demand is the first atom that is read, and its rows number the totals.
  void note_row() {
    if (rule_.has_demand() && row_ == none) row_ = steps_.write(opcode::row);
  }

  void read_delta(const atom& each) {
    const auto arity = static_cast<std::uint32_t>(each.arguments.size());
    steps_.write(opcode::locate, 0, add({{storage::delta, tables_.growing(each.relation)}, {}}));
    note_row();
    for (std::uint32_t column = 0; column < arity; ++column)
      if (each.arguments[column] != none)
        values_.bind(each.arguments[column], steps_.write(opcode::load, 0, column));
    const std::uint32_t bit_column = program_.relations[each.relation].bit_column;
    if (bit_column == none || each.arguments[bit_column] == none) return;
    const variable name = each.arguments[bit_column];
    const value mask = steps_.write(opcode::load, 0, arity);
    if (name == plan_.carried) return meet(mask);
    steps_.write(opcode::open_bits, steps_.read(mask));
    values_.end_step();
    values_.bind(name, steps_.write(opcode::select_bit, steps_.read(values_.code_of(name)),
                                    steps_.read(mask)));
  }

  void scan(const action& planned) {
    std::vector<access> uses;
    bool has_buckets = false;
    for (const std::uint32_t index : planned.atoms) {
      lookup made = in_index(rule_.atoms[index], planned.variables);
      uses.push_back(made.use);
      has_buckets = has_buckets || made.use.kind == storage::buckets;
      if (planned.low || planned.high) {
        made.use.low = planned.low ? values_.bound_on(planned.variables[0], *planned.low)
                                   : values_.constant(0);
        made.use.high = planned.high ? values_.bound_on(planned.variables[0], *planned.high)
                                     : values_.constant(~0U);
      }
      opened_[index].number = add(std::move(made));
      steps_.write(opcode::open, 0, opened_[index].number);
    }
    const value chosen = uses.size() > 1 ? steps_.write(opcode::chosen) : none;
    const value chunk = has_buckets ? steps_.write(opcode::chunk) : none;
    values_.end_step();

    const bool all_have_masks = std::ranges::all_of(
        planned.atoms, [&](std::uint32_t index) { return has_mask(rule_.atoms[index]); });
    for (std::size_t index = 0; index < uses.size(); ++index) {
      opening& own = opened_[planned.atoms[index]];
      uses[index].chosen = chosen;
      // Otherwise its probe has to fetch the mask, even if it was chosen.
      if (all_have_masks || !has_mask(rule_.atoms[planned.atoms[index]])) own.chosen = chosen;
      uses[index].place = chunk;
      steps_.write(opcode::locate, own.number, add({uses[index], {}}));
    }
    note_row();
    std::uint32_t column = 0;
    for (const variable name : planned.variables)
      values_.bind(name, steps_.write(opcode::load, 0, column++));
    if (all_have_masks) meet(steps_.write(opcode::load, 0, column));
  }

  void probe(std::uint32_t index) {
    const atom& each = rule_.atoms[index];
    const bool is_in_words = is_growing(each, rule_, program_) && !each.has(none);
    lookup made = is_in_words ? in_words(each) : in_index(each, {});
    made.use.has_mask = has_mask(each) ? 1 : 0;
    made.use.chosen = opened_[index].chosen;
    const value found = steps_.write(opcode::probe, opened_[index].number, add(std::move(made)));
    const value wanted = has_mask(each)    ? mask_
                         : is_in_words     ? own_bit(each)
                         : each.is_negated ? values_.constant(1)
                                           : found;
    const value left = steps_.write(each.is_negated ? opcode::remove : opcode::meet,
                                    steps_.read(wanted), steps_.read(found));
    if (has_mask(each)) mask_ = left;
  }

  /// The mask of one row in its relation's word.
  value own_bit(const atom& each) {
    const std::uint32_t column = program_.relations[each.relation].bit_column;
    if (column == none) return values_.constant(1);
    return steps_.write(opcode::bit_of, steps_.read(values_.code_of(each.arguments[column])));
  }

  void use_total(ending end) {
    const bool has_growing_demand =
        rule_.has_demand() && is_growing(rule_.atoms[0], rule_, program_);
    const lookup totals{
        {.table = tables_.growing((has_growing_demand ? rule_.atoms[0] : rule_.head).relation),
         .place = row_ != none ? row_ : values_.constant(0)},
        {}};
    const auto kind = static_cast<std::uint16_t>(*rule_.aggregate);
    const variable result = rule_.head.arguments.back();
    if (end == ending::collect) {
      const value total = steps_.write(opcode::total, 0, add(totals), kind);
      return rule_.counts_matches() ? values_.bind_bits(result, total)
                                    : values_.bind(result, total);
    }
    const value share = *rule_.aggregate == aggregate_kind::count ? values_.constant(1)
                        : *rule_.aggregate == aggregate_kind::sum
                            ? values_.bits_of(term::of(rule_.target), rule_.variables[result].type)
                            : values_.code_of(rule_.target);
    steps_.write(opcode::accumulate, steps_.read(share), add(totals), kind);
  }

  void insert() {
    const value mask = plan_.carried != none ? mask_ : own_bit(rule_.head);
    const std::uint32_t words = add(in_words(rule_.head));
    steps_.write(opcode::insert, steps_.read(mask), words);
  }

  /// The access by which an atom was scanned, and the value that says whether it was the one.
  struct opening {
    std::uint32_t number = none;
    value chosen = none;
  };

  const rule& rule_;
  const join_plan& plan_;
  const compiled_program& program_;
  table_list& tables_;
  const stratum_code& code_;
  step_writer& steps_;
  value_writer values_;
  std::map<std::uint32_t, opening> opened_;
  value mask_ = none;
  value row_ = none;
};

}  // namespace

void write_join(const rule& each, const join_plan& plan, ending end,
                const compiled_program& program, const measures& measured, table_list& tables,
                stratum_code& code) {
  step_writer steps{code};
  join_writer{each, plan, program, measured, tables, code, steps}.write(end);
  steps.rewind();
  join_writer{each, plan, program, measured, tables, code, steps}.write(end);
  code.origins.resize(code.steps.size(), each.origin);
}

}  // namespace vyre::datalog::detail
