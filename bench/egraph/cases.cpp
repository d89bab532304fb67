// The e-graph benchmarks, on any backend. Each checks its result before it is timed.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <vyre/io/read_rewrites.hpp>
#include <vyre/runtime.hpp>

#include "egraph/closures.hpp"
#include "egraph/hash_cons.hpp"
#include "harness.hpp"

namespace vyre::bench::egraphs {
namespace {

constexpr std::uint64_t full_bytes = std::uint64_t{1} << 30U;

std::uint32_t shrunk(std::uint64_t size) {
  return static_cast<std::uint32_t>(
      std::max<std::uint64_t>(size * std::min(input_bytes(), full_bytes) / full_bytes, 2));
}

void require_result(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error{"wrong result: " + what};
}

std::string size_label(const egraph::image_view& graph) {
  return std::to_string(graph.class_count()) + " classes, " + std::to_string(graph.rows()) +
         " nodes";
}

/// A new one for each case, with its own pool and peak.
any_backend fresh_backend(backend_choice choice) {
  return open_backend({.choice = choice, .budget = unlimited});
}

trial close_trial(backend_choice choice, const closure_work& work) {
  const any_backend backend = fresh_backend(choice);
  const auto graph = std::make_shared<egraph::image>(io::load_egraph(backend, work.graph).graph);
  const auto unions = std::make_shared<buffer<egraph::class_pair>>(to_device(backend, work.unions));
  const auto close = [=] {
    egraph::closed_image closed = egraph::close(backend, graph->view(), *unions);
    backend.synchronize();
    return closed;
  };
  const egraph::closed_image closed = close();
  const egraph::image_view after = closed.graph.view();
  require_result(to_host(backend, closed.class_map) == hash_cons(work) &&
                     after.rows() == after.class_count() + work.unions.size(),
                 size_label(after));
  return {0, close, std::to_string(work.graph.nodes()) + " nodes to " + size_label(after)};
}

/// The check is that the second copy ends up in the classes of the first.
trial hash_cons_trial(closure_work twins) {
  const auto work = std::make_shared<closure_work>(std::move(twins));
  const auto ids = std::make_shared<std::vector<class_id>>(hash_cons(*work));
  const auto middle = ids->begin() + work->graph.nodes() / 2;
  require_result(std::equal(ids->begin(), middle, middle), "the copies differ");
  return {0, [=] { *ids = hash_cons(*work); }, "one core"};
}

struct saturation_work {
  std::string rewrites;
  std::string terms;
  std::uint64_t iterations;
  std::uint64_t classes;  ///< Expected, as are the nodes.
  std::uint64_t nodes;
  bool records = false;
};

/// With a guard on each rewrite that always holds, but has to look in the e-graph.
saturation_work guarded(saturation_work work) {
  std::istringstream lines{std::exchange(work.rewrites, {})};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t variable = line.find('?');
    const std::string name = line.substr(variable, line.find_first_of(" )", variable) - variable);
    work.rewrites.append(line).append(" if (not (= ").append(name).append(" absent))\n");
  }
  return work;
}

saturation_work recorded(saturation_work work) {
  work.records = true;
  return work;
}

saturation_work sum_of(unsigned variables) {
  std::string term = "x1";
  std::uint64_t threes = 3;
  for (unsigned next = 2; next <= variables; ++next, threes *= 3)
    term.insert(0, "(+ ").append(" x").append(std::to_string(next)).append(")");
  const std::uint64_t twos = std::uint64_t{1} << variables;
  return {"comm: (+ ?a ?b) => (+ ?b ?a)\nassoc: (+ ?a (+ ?b ?c)) <=> (+ (+ ?a ?b) ?c)", term,
          unlimited, twos - 1, threes - 2 * twos + 1 + variables};
}

/// Each further variable makes about four times the matches.
unsigned shrunk_variables(unsigned variables) {
  for (std::uint64_t bytes = input_bytes(); bytes < full_bytes && variables > 2; bytes *= 4)
    --variables;
  return variables;
}

struct saturation_case {
  saturation_case(backend_choice choice, saturation_work given)
      : backend{fresh_backend(choice)},
        work{std::move(given)},
        rewrites{io::parse_rewrites(work.rewrites, "rewrites", operators)},
        terms{io::parse_terms(work.terms, "terms", operators)},
        graph{io::load_egraph(backend, terms).graph} {}

  [[nodiscard]] egraph::saturation_result run() const {
    egraph::history past;
    egraph::saturation_result result = egraph::saturate(
        backend, graph.view(), rewrites,
        {.iterations = work.iterations, .history = work.records ? &past : nullptr});
    backend.synchronize();
    const egraph::image_view after = result.graph.view();
    const egraph::stop_reason expected = work.iterations == unlimited
                                             ? egraph::stop_reason::saturated
                                             : egraph::stop_reason::iteration_limit;
    require_result(result.stop == expected && after.class_count() == work.classes &&
                       after.rows() == work.nodes,
                   size_label(after));
    return result;
  }

  any_backend backend;
  saturation_work work;
  io::name_table operators;
  std::vector<egraph::rewrite> rewrites;
  io::host_egraph terms;
  egraph::image graph;
};

trial saturate_trial(backend_choice choice, saturation_work work) {
  const auto made = std::make_shared<saturation_case>(choice, std::move(work));
  const std::string sizes = size_label(made->run().graph.view());
  return {0, [made] { static_cast<void>(made->run()); },
          sizes + ", peak " + std::to_string(made->backend.peak_bytes()) + " bytes"};
}

/// The root's cheapest term has `nodes` nodes, each in a class of its own.
trial extract_trial(const any_backend& backend, egraph::image given, class_id root,
                    std::uint32_t nodes) {
  const auto graph = std::make_shared<egraph::image>(std::move(given));
  const auto roots = std::make_shared<buffer<class_id>>(to_device(backend, span{&root, 1}));
  const auto extract = [=] { return egraph::extract(backend, graph->view(), *roots); };
  const egraph::extraction found = extract();
  require_result(found.tree_cost == nodes && found.dag_cost == nodes && found.dag.size() == nodes,
                 "tree cost " + std::to_string(found.tree_cost));
  return {0, extract, size_label(graph->view())};
}

trial extract_sum_trial(backend_choice choice, unsigned variables) {
  const saturation_case made{choice, sum_of(variables)};
  egraph::saturation_result result = made.run();
  const class_id root = to_host(made.backend, result.class_map)[made.terms.roots[0]];
  return extract_trial(made.backend, std::move(result.graph), root, 2 * variables - 1);
}

/// Class n is f(n - 1), or at a higher cost g(n - 2, 0, 0).
trial extract_deep_trial(backend_choice choice, std::uint32_t depth) {
  io::host_egraph chain;
  add_node(chain, 0, 0);
  for (class_id id = 1; id < depth; ++id) {
    add_node(chain, id, 1, {id - 1});
    if (id > 1) add_node(chain, id, 2, {id - 2, 0, 0});
  }
  const any_backend backend = fresh_backend(choice);
  return extract_trial(backend, io::load_egraph(backend, chain).graph, depth - 1, depth);
}

/// One class has `width` leaves, and the other as many uses of it.
trial extract_wide_trial(backend_choice choice, std::uint32_t width) {
  io::host_egraph wide;
  for (egraph::operator_id op = 0; op < width; ++op) {
    add_node(wide, 0, op);
    add_node(wide, 1, op, {0});
  }
  const any_backend backend = fresh_backend(choice);
  return extract_trial(backend, io::load_egraph(backend, wide).graph, 1, 2);
}

void add_cases(backend_choice choice, const std::string& backend_name) {
  const auto add = [&](const std::string& name, const std::function<trial()>& prepare) {
    add_benchmark("egraph/" + name + "/" + backend_name, prepare);
  };
  const char* const root = std::getenv("VYRE_DATA_DIR");
  const bool is_full = input_bytes() >= full_bytes;
  const auto file = [folder = std::string{root != nullptr ? root : ""}](const char* name) {
    return io::read_file(folder + "/egraph/" + name);
  };
  if (root != nullptr && is_full) {
    add("saturate-sum11", [=] {
      return saturate_trial(choice,
                            {file("sum.rewrites"), file("sum11.terms"), unlimited, 2047, 173063});
    });
  } else {
    add("saturate-generated", [=] { return saturate_trial(choice, sum_of(shrunk_variables(11))); });
  }
  if (root != nullptr) {
    const auto math = [=] {
      return saturation_work{file("math.rewrites"), file("math.terms"), is_full ? 11U : 8U,
                             is_full ? 443832U : 3576U, is_full ? 1047896U : 8113U};
    };
    add("saturate-math", [=] { return saturate_trial(choice, math()); });
    add("guarded-math", [=] { return saturate_trial(choice, guarded(math())); });
    add("recorded-math", [=] { return saturate_trial(choice, recorded(math())); });
  }
  if (root != nullptr && is_full) {
    add("saturate-math12", [=] {
      return saturate_trial(choice,
                            {file("math.rewrites"), file("math.terms"), 12, 6865583, 15987528});
    });
  }
  add("recorded-sum11",
      [=] { return saturate_trial(choice, recorded(sum_of(shrunk_variables(11)))); });
  add("saturate-sum14", [=] { return saturate_trial(choice, sum_of(shrunk_variables(14))); });

  const auto dags = [] { return twin_dags(32, shrunk(1U << 18U)); };
  add("close-16m", [=] { return close_trial(choice, dags()); });
  add_benchmark("egraph/close-16m/hash_consing", [=] { return hash_cons_trial(dags()); });
  add("close-identical1m", [=] { return close_trial(choice, identical_rows(shrunk(1000000))); });
  add("close-chains100k", [=] { return close_trial(choice, twin_dags(shrunk(100000), 1)); });
  add("extract-sum13", [=] { return extract_sum_trial(choice, shrunk_variables(13)); });
  add("extract-deep100k", [=] { return extract_deep_trial(choice, shrunk(100000)); });
  add("extract-wide1m", [=] { return extract_wide_trial(choice, shrunk(1000000)); });
}

}  // namespace
}  // namespace vyre::bench::egraphs

void vyre::bench::add_cpu_egraph_benchmarks() {
  egraphs::add_cases(backend_choice::cpu, "cpu");
}

void vyre::bench::add_cuda_egraph_benchmarks() {
  egraphs::add_cases(backend_choice::cuda, "cuda");
}
