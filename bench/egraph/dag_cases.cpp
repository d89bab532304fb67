// DAG extraction on the e-graphs of extraction-gym. Each result is checked on the host, and held
// against the least cost that is known.
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <vyre/io/read_egraph.hpp>
#include <vyre/runtime.hpp>

#include "harness.hpp"

namespace vyre::bench::dags {
namespace {

struct dag_case {
  dag_case(backend_choice choice, const std::string& path)
      : backend{open_backend({.choice = choice, .budget = unlimited})},
        given{io::read_egraph(path)},
        loaded{io::load_egraph(backend, given.graph)},
        nodes{to_host(backend, loaded.nodes)},
        roots{to_device(backend, given.graph.roots)},
        costs{egraph::gather(backend, to_device(backend, given.extraction_costs()), loaded.nodes)} {
  }

  [[nodiscard]] egraph::extraction run() const {
    return egraph::extract_dag(backend, loaded.graph.view(), roots, costs);
  }

  /// By the file's own nodes, or NaN if a root is missing or a class comes before a child.
  [[nodiscard]] double cost_of(const egraph::extraction& found) const {
    const std::vector<egraph::row_id> rows = to_host(backend, found.rows);
    const std::vector<double> own = given.extraction_costs();
    std::vector<double> absent(rows.size(), std::numeric_limits<double>::quiet_NaN());
    double cost = 0;
    for (const egraph::class_id id : to_host(backend, found.dag)) {
      const egraph::row_id node = nodes[rows[id]];
      for (const egraph::class_id child : given.graph.children_of(node)) cost += absent[child];
      cost += own[node];
      absent[given.graph.classes[node]] = 0;
    }
    for (const egraph::class_id root : given.graph.roots) cost += absent[root];
    return cost;
  }

  any_backend backend;
  io::serialized_egraph given;
  egraph::loaded_image loaded;
  std::vector<egraph::row_id> nodes;
  buffer<egraph::class_id> roots;
  buffer<double> costs;
};

trial dag_trial(backend_choice choice, const std::string& path, double least_known) {
  const auto made = std::make_shared<dag_case>(choice, path);
  const egraph::extraction found = made->run();
  const double cost = made->cost_of(found);
  const std::string label =
      "DAG cost " + std::to_string(cost) + ", least known " + std::to_string(least_known);
  const bool is_right =
      std::abs(cost - found.dag_cost) <= 1e-9 * cost && cost <= 1.01 * least_known;
  if (!is_right) throw std::runtime_error{"wrong result: " + label};
  return {0, [made] { static_cast<void>(made->run()); }, label};
}

}  // namespace
}  // namespace vyre::bench::dags

void vyre::bench::add_dag_benchmarks(bool with_gpu) {
  const char* const root = std::getenv("VYRE_DATA_DIR");
  if (root == nullptr) return;
  const std::string folder = std::string{root} + "/egraph/";
  const backend_choice choice = with_gpu ? backend_choice::cuda : backend_choice::cpu;
  std::ifstream table{folder + "dag-optima.tsv"};
  for (std::string line; std::getline(table, line);) {
    std::istringstream fields{line};
    std::string file;
    double least_known = 0;
    if (!(fields >> file >> least_known)) continue;  // The heading.
    add_benchmark("egraph/dag-" + file.substr(0, file.find('.')) + (with_gpu ? "/cuda" : "/cpu"),
                  [=] { return dags::dag_trial(choice, folder + file, least_known); });
  }
}
