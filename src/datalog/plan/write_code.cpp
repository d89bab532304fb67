// A stratum's code: a version of each rule for each of its growing atoms, stage by stage.
#include <algorithm>
#include <map>
#include <numeric>

#include "datalog/plan/explain.hpp"
#include "datalog/plan/join_writer.hpp"
#include "datalog/rules/analyses.hpp"

namespace vyre::datalog::detail {
namespace {

/// By relation. A demand follows the demands and totals that it reads, which were made before it. A
/// total follows them by two stages, as its rule runs in the one between.
std::map<std::uint32_t, std::uint32_t> stages_of(const compiled_program& program,
                                                 const stratum& own) {
  std::map<std::uint32_t, std::uint32_t> stages;
  for (const std::uint32_t relation : own.relations) {
    std::uint32_t stage = 0;
    if (program.roles[relation] != relation_role::plain) {
      for (const atom& read : program.rules[program.rules_of[relation][0]].atoms)
        if (program.roles[read.relation] != relation_role::plain && stages.contains(read.relation))
          stage = std::max(stage, stages[read.relation] + 1);
    }
    stages[relation] = stage + (program.roles[relation] == relation_role::total ? 1 : 0);
  }
  return stages;
}

class stratum_writer {
 public:
  stratum_writer(const compiled_program& program, std::uint32_t number, const measures& measured,
                 bool explain)
      : program_{program},
        measured_{measured},
        explains_{explain},
        stages_{stages_of(program, program.strata[number])},
        relations_{by_stage(program.strata[number].relations)},
        tables_{program, measured, relations_, code_} {
    if (explain) code_.explanation = explain_stratum(program, number);
  }

  stratum_code write() && {
    // In the order of the text, for the explanation.
    std::vector<std::uint32_t> rules;
    for (const std::uint32_t relation : relations_)
      rules.insert(rules.end(), program_.rules_of[relation].begin(),
                   program_.rules_of[relation].end());
    std::ranges::sort(rules);
    seeds_.resize(stages_[relations_.back()] + 1);
    for (const std::uint32_t number : rules) add_rule(program_.rules[number]);
    sort_buckets();
    for (std::uint32_t number = 0; number < seeds_.size(); ++number) add_stage(number);
    return std::move(code_);
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> by_stage(std::vector<std::uint32_t> relations) const {
    std::ranges::stable_sort(relations, {}, [&](std::uint32_t each) { return stages_.at(each); });
    return relations;
  }

  void add_rule(const rule& each) {
    const std::uint32_t stage = stages_[each.head.relation];
    if (each.aggregate) return add_aggregate(each, stage);
    bool is_recursive = false;
    for (std::uint32_t index = 0; index < each.atoms.size(); ++index) {
      if (!is_growing(each.atoms[index], each, program_)) continue;
      add_join(each, order_join(each, index, program_, measured_), ending::insert, stage);
      is_recursive = true;
    }
    if (!is_recursive)
      add_join(each, order_join(each, none, program_, measured_), ending::insert, stage);
  }

  void add_aggregate(const rule& each, std::uint32_t stage) {
    join_plan plan = order_join(each, none, program_, measured_);
    add_join(each, plan, ending::accumulate, stage - 1);
    plan.actions.resize(each.has_demand() ? 1 : 0, {});
    add_join(each, plan, ending::collect, stage);

    const bool has_growing_demand = each.has_demand() && is_growing(each.atoms[0], each, program_);
    growing_layout& keeper =
        code_.growing[tables_.growing((has_growing_demand ? each.atoms[0] : each.head).relation)];
    keeper.has_totals = true;
    if (each.has_demand() && !has_growing_demand) keeper.demand = each.atoms[0].relation;
  }

  void add_join(const rule& each, const join_plan& plan, ending end, std::uint32_t stage) {
    seed start{static_cast<std::uint32_t>(code_.steps.size()), none, 0};
    if (!plan.actions.empty() && plan.actions[0].is == action::kind::read_delta) {
      const std::uint32_t relation = each.atoms[plan.actions[0].atoms[0]].relation;
      start = {start.step, tables_.growing(relation), stages_[relation] < stage ? 0U : 1U};
    }
    seeds_[stage].push_back(start);
    write_join(each, plan, end, program_, measured_, tables_, code_);
    if (explains_) code_.explanation += explain_join(each, plan, end, program_, measured_);
  }

  /// By their relations, and so by stage.
  void sort_buckets() {
    std::vector<std::uint32_t> order(code_.buckets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t each) { return code_.buckets[each].growing; });
    std::vector<std::uint32_t> places(order.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
    for (access& each : code_.accesses)
      if (each.kind == storage::buckets) each.table = places[each.table];
    std::ranges::stable_sort(code_.buckets, {}, &bucket_layout::growing);
  }

  void add_stage(std::uint32_t number) {
    const stage before = number == 0 ? stage{} : code_.stages.back();
    code_.seeds.insert(code_.seeds.end(), seeds_[number].begin(), seeds_[number].end());
    const auto relations = static_cast<std::uint32_t>(std::ranges::count_if(
        relations_, [&](std::uint32_t each) { return stages_[each] <= number; }));
    const auto indexes = static_cast<std::uint32_t>(std::ranges::count_if(
        code_.buckets, [&](const bucket_layout& each) { return each.growing < relations; }));
    code_.stages.push_back({{before.seeds.end, static_cast<std::uint32_t>(code_.seeds.size())},
                            {before.relations.end, relations},
                            {before.bucket_indexes.end, indexes}});
  }

  const compiled_program& program_;
  const measures& measured_;
  bool explains_;
  std::map<std::uint32_t, std::uint32_t> stages_;
  std::vector<std::uint32_t> relations_;
  stratum_code code_;
  table_list tables_;
  std::vector<std::vector<seed>> seeds_;
};

}  // namespace

stratum_code write_code(const schedule& program, std::uint32_t stratum, const measures& measured,
                        bool explain) {
  return stratum_writer{static_cast<const compiled_program&>(program), stratum, measured, explain}
      .write();
}

}  // namespace vyre::datalog::detail
