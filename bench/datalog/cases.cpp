// The Datalog benchmarks, on any backend: from facts on the device to sorted results on the device.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <vyre/io/read_datalog.hpp>
#include <vyre/runtime.hpp>

#include "harness.hpp"

namespace vyre::bench::datalogs {
namespace {

struct real_case {
  const char* name;
  const char* program;
  const char* facts;
  std::uint64_t rows;  ///< Of all its results, by independent programs.
};

constexpr real_case real_cases[]{
    {"tc-gnutella31", "tc.dl", "Gnutella31", 884179859},
    {"tc-sf", "tc.dl", "SF", 80498014},
    {"tc-fe-body", "tc.dl", "fe_body", 156120489},
    {"sg-hepth", "sg.dl", "HepTh", 74618689},
    {"sg-fe-sphere", "sg.dl", "fe_sphere", 205814096},
    {"cspa-nab", "cspa.dl", "nab", 45622 + 5618922 + 15289},
    {"cspa-leela", "cspa.dl", "leela", 65000 + 4288965 + 17971},
    {"dyck-nab", "dyck.dl", "nab-flow", 139343 + 32332165},
    {"andersen-hmmer", "andersen.dl", "hmmer", 697565 + 12796},
    {"liveness-clap", "liveness.dl", "clap", 329734 + 13745},
    {"triangles-facebook", "triangles.dl", "Facebook", 1612010 + 1},
};

/// Symbols ascend by their text, and so are left out.
bool ascends(const any_backend& backend, const datalog::relation& result) {
  constexpr std::uint64_t batch_rows = 1U << 22U;
  if (std::ranges::count(result.column_types, datalog::column_type::number) !=
      std::ssize(result.column_types))
    return true;
  for (std::uint64_t first = 0; first + 1 < result.size; first += batch_rows) {
    const std::uint64_t rows = std::min(batch_rows + 1, result.size - first);
    std::vector<std::vector<std::int32_t>> columns(result.column_types.size());
    for (std::size_t column = 0; column < result.column_types.size(); ++column)
      columns[column] = to_host(backend, result.column(column).subspan(first, rows));
    for (std::uint64_t row = 1; row < rows; ++row) {
      const auto differing = std::ranges::find_if(
          columns, [&](const auto& each) { return each[row - 1] != each[row]; });
      if (differing == columns.end() || (*differing)[row - 1] > (*differing)[row]) return false;
    }
  }
  return true;
}

/// `owner` keeps what `given` views.
trial evaluation_trial(const any_backend& backend, const datalog::program& rules,
                       const datalog::facts& given, const std::shared_ptr<void>& owner,
                       std::uint64_t expected_rows) {
  const datalog::model derived = datalog::evaluate(backend, rules, given);
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
  for (const datalog::relation& each : derived.relations) {
    if (!ascends(backend, each))
      throw std::runtime_error{"wrong result: " + each.name + " is not sorted"};
    rows += each.size;
    bytes += each.size * each.column_types.size() * sizeof(std::uint32_t);
  }
  if (rows != expected_rows)
    throw std::runtime_error{"wrong result: " + std::to_string(rows) + " rows"};
  return {
      0, [=, kept = owner] { static_cast<void>(datalog::evaluate(backend, rules, given)); },
      "results " + std::to_string(bytes) + " bytes, peak " + std::to_string(backend.peak_bytes())};
}

trial real_trial(const any_backend& backend, const std::string& folder, const real_case& each) {
  const datalog::program rules = io::read_program(folder + each.program);
  const auto store = std::make_shared<io::fact_store>(backend, rules, folder + each.facts);
  return evaluation_trial(backend, rules, store->view(), store, each.rows);
}

struct edges {
  std::vector<std::int32_t> from;
  std::vector<std::int32_t> to;

  void add(std::int32_t source, std::int32_t target) {
    from.push_back(source);
    to.push_back(target);
  }
};

trial generated_trial(const any_backend& backend, const std::string& rules, const edges& graph,
                      std::uint64_t rows) {
  const auto columns = std::make_shared<std::pair<buffer<std::int32_t>, buffer<std::int32_t>>>(
      to_device(backend, graph.from), to_device(backend, graph.to));
  return evaluation_trial(
      backend,
      datalog::compile(".decl edge(a: number, b: number) .input edge .output result " + rules),
      datalog::facts{}.add("edge", {columns->first, columns->second}), columns, rows);
}

/// The closure of a square grid whose edges lead right and down, with its ids shuffled.
trial grid_trial(const any_backend& backend, std::int32_t side, const std::string& step) {
  std::vector<std::int32_t> ids(std::size_t{1} * side * side);
  std::iota(ids.begin(), ids.end(), 0);
  std::shuffle(ids.begin(), ids.end(), std::mt19937{1});
  edges graph;
  for (std::int32_t node = 0; node < side * side; ++node) {
    if ((node + 1) % side != 0) graph.add(ids[node], ids[node + 1]);
    if (node + side < side * side) graph.add(ids[node], ids[node + side]);
  }
  const std::uint64_t in_line = std::uint64_t{1} * side * (side + 1) / 2;
  return generated_trial(backend,
                         ".decl result(a: number, b: number) result(x, y) :- edge(x, y). result(x, "
                         "z) :- result(x, y), " +
                             step + "(y, z).",
                         graph, in_line * in_line - ids.size());
}

/// A hub with as many paths through it as the square of the spokes, and a triangle for each spoke.
trial hub_trial(const any_backend& backend, std::int32_t spokes) {
  edges graph;
  for (std::int32_t spoke = 1; spoke <= spokes; ++spoke) {
    graph.add(-spoke, 0);
    graph.add(0, spoke);
    graph.add(-spoke, spoke);
  }
  return generated_trial(backend,
                         ".decl result(a: number, b: number, c: number) result(a, b, c) :- edge(a, "
                         "b), edge(b, c), edge(a, c).",
                         graph, spokes);
}

trial chain_trial(const any_backend& backend, std::int32_t length) {
  edges graph;
  for (std::int32_t node = 0; node < length; ++node) graph.add(node, node + 1);
  return generated_trial(backend,
                         ".decl result(a: number) result(0). result(y) :- result(x), edge(x, y).",
                         graph, length + 1);
}

}  // namespace
}  // namespace vyre::bench::datalogs

void vyre::bench::add_datalog_benchmarks(bool with_gpu) {
  using namespace datalogs;
  const auto add = [&](const std::string& name, auto make) {
    add_benchmark("datalog/" + name + (with_gpu ? "/cuda" : "/cpu"), [=] {
      return make(open_backend({.choice = with_gpu ? backend_choice::cuda : backend_choice::cpu}));
    });
  };
  const bool is_full = input_bytes() >= std::uint64_t{1} << 30U;
  const char* const root = std::getenv("VYRE_DATA_DIR");
  for (const real_case& each : real_cases) {
    if (root != nullptr && (with_gpu || each.rows < 10'000'000) && is_full)
      add(each.name, [=](const any_backend& backend) {
        return real_trial(backend, root + std::string{"/datalog/"}, each);
      });
  }
  const std::int32_t scale = is_full ? 10 : 1;
  add("tc-shuffled-grid",
      [=](const any_backend& backend) { return grid_trial(backend, 12 * scale, "edge"); });
  add("tc-nonlinear-grid",
      [=](const any_backend& backend) { return grid_trial(backend, 6 * scale, "result"); });
  add("triangles-hub",
      [=](const any_backend& backend) { return hub_trial(backend, 10'000 * scale * scale); });
  add("rounds-chain",
      [=](const any_backend& backend) { return chain_trial(backend, 1000 * scale * scale); });
}
