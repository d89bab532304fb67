// A whole evaluation: encodes the facts, runs the strata in turn, and decodes the results.
#pragma once

#include <chrono>
#include <cstdint>
#include <utility>
#include <vector>

#include <vyre/datalog/detail/run/encoder.hpp>
#include <vyre/datalog/detail/run/finished_relations.hpp>
#include <vyre/datalog/detail/run/stratum_run.hpp>
#include <vyre/datalog/model.hpp>
#include <vyre/datalog/options.hpp>

namespace vyre::datalog::detail {

template <class Backend>
class evaluation {
 public:
  evaluation(const Backend& backend, const program& rules, const facts& given, const options& asked,
             const tuning& tuned)
      : backend_{backend},
        program_{rules.schedule()},
        options_{asked},
        tuning_{tuned},
        encoder_{backend, rules, given, measured_},
        finished_{backend, program_, measured_, tuned, asked.sizes_only} {}

  model run() && {
    const trace_range range = backend_.trace("vyre::datalog::evaluate");
    std::vector<column_store> given = encoder_.encode_facts();
    for (std::uint32_t number = 0; number < given.size(); ++number) {
      const stored_relation& each = program_.relations[number];
      if (each.facts_of != none && each.is_needed)
        finished_.add_facts(number, std::move(given[number]));
    }
    for (std::uint32_t number = 0; number < program_.strata.size(); ++number) {
      on_behalf_of(program_, program_.strata[number].relations[0], 0, [&] { run_stratum(number); });
    }

    for (std::uint32_t number = 0; number < program_.declarations.size(); ++number) {
      const declaration& each = program_.declarations[number];
      if (each.outputs.empty() && !each.prints_size) continue;
      const bool has_rows = finished_.is_result(number);
      column_store rows = has_rows ? finished_.take(number) : column_store{};
      encoder_.decode(program_.relations[number], rows.view());
      model_.relations.push_back(
          {each.name, each.column_types, measured_.rows[number], has_rows, std::move(rows)});
    }
    backend_.synchronize();
    return std::move(model_);
  }

 private:
  void run_stratum(std::uint32_t number) {
    const auto began = std::chrono::steady_clock::now();
    const stratum& own = program_.strata[number];
    const auto report = [&](std::uint64_t round, std::uint64_t rows) {
      options_.on_progress({number, program_.strata.size(), own.names, round, rows});
    };
    if (options_.on_progress) report(0, 0);
    const stratum_code code = write_code(program_, number, measured_, options_.on_plan != nullptr);
    if (options_.on_plan) options_.on_plan(code.explanation);

    std::vector<sorted_relation> sorted;
    sorted.reserve(code.sorted.size());
    for (const sorted_request& request : code.sorted) sorted.push_back(finished_.sorted(request));
    stratum_outcome outcome = stratum_run<Backend>{backend_,
                                                   program_,
                                                   code,
                                                   measured_,
                                                   sorted,
                                                   encoder_.dictionaries(),
                                                   own.is_recursive,
                                                   options_.time_rules,
                                                   tuning_}
                                  .run(options_.on_progress != nullptr, report);
    for (const sorted_request& request : code.sorted)
      if (program_.relations[request.relation].last_reader == number)
        finished_.release(request.relation);

    std::uint64_t rows = 0;
    for (std::size_t index = 0; index < code.growing.size(); ++index) {
      const growing_layout& layout = code.growing[index];
      finished_.add_words(layout.relation, std::move(outcome.words[index]),
                          outcome.fields.data() + layout.key.first_field);
      rows += measured_.rows[layout.relation];
      const stored_relation& finished = program_.relations[layout.relation];
      if (finished.fault_of != none && rows != 0)
        throw_division_by_zero(program_, {finished.line, finished.fault_of});
    }
    if (options_.time_rules) backend_.synchronize();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
    model_.strata.push_back({own.names, outcome.rounds, rows, spent.count()});
    if (options_.time_rules)
      charge_rules(program_, code, outcome.ticks, spent.count(), model_.rules);
  }

  Backend backend_;
  const schedule& program_;
  const options& options_;
  tuning tuning_;
  measures measured_;
  encoder<Backend> encoder_;
  finished_relations<Backend> finished_;
  model model_;
};

}  // namespace vyre::datalog::detail
