// A program. Each that compiles must have code for every stratum, in which no instruction strays
// outside its registers or its tables.
#include <cstdint>
#include <numeric>
#include <string>

#include <vyre/datalog/detail/tables/schedule.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "harness.hpp"

namespace vyre::fuzz {
namespace {

using namespace datalog::detail;

measures made_up_measures(const schedule& program) {
  measures made;
  for (std::size_t relation = 0; relation < program.relations.size(); ++relation)
    made.rows.push_back(relation * 997 % 5000);
  for (const domain& each : program.domains) {
    made.codes.push_back(each.is_closed ? each.constants.size() + made.codes.size() * 70001
                                        : std::uint64_t{1} << 32U);
    made.constants.emplace_back(each.constants.size());
  }
  made.symbol_ordinals.resize(program.symbols.size());
  return made;
}

void check_code(const stratum_code& code) {
  require(code.origins.size() == code.steps.size() && !code.stages.empty());
  for (const instruction& each : code.instructions) {
    require(each.result < code.registers);
    if (each.code == opcode::probe || each.code == opcode::open || each.code == opcode::insert)
      require(each.b < code.accesses.size());
    if (each.code == opcode::require || each.code == opcode::calculate || each.code == opcode::meet)
      require(each.a < code.registers && each.b < code.registers);
  }
  for (const access& each : code.accesses)
    require(each.table < (each.kind == storage::buckets
                              ? code.buckets.size()
                              : std::max(code.sorted.size(), code.growing.size())));
}

std::string plans_of(const std::string& text) {
  const datalog::program rules = datalog::compile(io::detail::typed_text{text, file}.whole(), file);
  const measures made = made_up_measures(rules.schedule());
  std::string plans;
  for (std::uint32_t stratum = 0; stratum < rules.schedule().strata.size(); ++stratum) {
    const stratum_code code =
        accepted([&] { return write_code(rules.schedule(), stratum, made, true); });
    check_code(code);
    plans += code.explanation;
  }
  return plans;
}

}  // namespace

bool test_input(std::string_view input) {
  check_reader(input, plans_of);
  return true;
}

}  // namespace vyre::fuzz
