// An e-graph on the device, with the names and costs that its text gave it.
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vyre/io/read_egraph.hpp>
#include <vyre/io/read_rewrites.hpp>
#include <vyre/io/term_writer.hpp>
#include <vyre/io/write_egraph.hpp>
#include <vyre/runtime/detail/held_egraph.hpp>

#include "bindings.hpp"

namespace vyre::python {
namespace {

/// A file's path, or else text.
struct source_text {
  std::string value;
  bool is_path;

  source_text(const nb::bytes& given, bool names_a_file)
      : value{string_of(given)}, is_path{names_a_file} {}

  [[nodiscard]] std::string contents() const { return is_path ? io::read_file(value) : value; }
  [[nodiscard]] std::string name(const char* otherwise) const {
    return is_path ? value : otherwise;
  }
};

/// The nodes that an extraction chose.
struct chosen_terms {
  vyre::detail::best_terms best;
  name_table operators;

  /// Each root's text and cost.
  [[nodiscard]] nb::list terms() const {
    io::term_writer writer{best.dag, best.dag.classes, operators};
    nb::list all;
    std::uint64_t room = io::term_writer::default_max_bytes;
    for (std::size_t index = 0; index < best.root_costs.size(); ++index) {
      const std::string text = writer.text(best.dag.roots[index], room);
      room -= text.size();
      all.append(nb::make_tuple(text_of(text), best.root_costs[index]));
    }
    return all;
  }

  /// Their cost, each one's operator and children, and the roots.
  [[nodiscard]] nb::tuple dag() const {
    nb::list nodes;
    for (const egraph::class_id node : best.dag.classes) {
      const auto children = best.dag.children_of(node);
      nodes.append(nb::make_tuple(text_of(operators[best.dag.operators[node]]),
                                  std::vector(children.begin(), children.end())));
    }
    return nb::make_tuple(best.dag_cost, nodes, best.dag.roots);
  }
};

class named_egraph {
 public:
  named_egraph(const any_backend& backend, bool keeps_history) : held_{backend, keeps_history} {}

  /// Only at first.
  void load(const source_text& source) {
    run([&] {
      file_ = io::parse_egraph(source.contents(), source.name("json"));
      held_.load(file_.graph);
      is_closed_ = false;
      is_fetched_ = true;
      return true;
    });
  }

  /// Returns the index of the first new root, and their number in all.
  std::pair<std::size_t, std::size_t> add(const source_text& source) {
    return run([&] {
      const std::size_t first = held_.roots().size();
      grow(io::parse_problem(source.contents(), source.name("terms"), file_.operators));
      return std::pair{first, held_.roots().size()};
    });
  }

  void unite(const nb::bytes& one, const nb::bytes& other) {
    const std::string texts[] = {string_of(one), string_of(other)};
    run([&] {
      for (const std::string& text : texts) {
        if (io::parse_terms(text, "union", file_.operators).roots.size() == 1) continue;
        throw error{errc::invalid_argument, "union", "a side is not one term", "pass two terms"};
      }
      io::problem both = io::parse_problem(texts[0] + '\n' + texts[1], "union", file_.operators);
      both.unions = {{both.terms.roots[0], both.terms.roots[1]}};
      both.terms.roots.clear();
      grow(std::move(both));
      return true;
    });
  }

  void close() {
    run([&] {
      if (!is_closed_) grow({});
      return true;
    });
  }

  std::pair<std::string_view, std::uint64_t> saturate(
      const source_text& source, std::optional<std::uint64_t> iterations,
      std::optional<std::uint64_t> nodes, std::optional<double> seconds,
      std::optional<std::pair<std::uint64_t, std::uint64_t>> backoff) {
    egraph::saturation_options limits{.iterations = iterations.value_or(unlimited),
                                      .nodes = nodes.value_or(unlimited),
                                      .checkpoint = check_signals};
    limits.seconds = seconds.value_or(limits.seconds);
    if (backoff) limits.backoff = egraph::backoff{backoff->first, backoff->second};
    return run([&] {
      egraph::ruleset rules =
          io::parse_ruleset(source.contents(), source.name("rewrites"), file_.operators);
      rules.has_constants = last_rules_.has_constants || !rules.folds.empty();
      if (rules.has_constants && bad_constant_) throw error{*bad_constant_};
      for (egraph::operator_cost& each : rules.costs) each.op = leaf_for(each.op);
      const vyre::detail::saturation_end end = held_.saturate(rules, file_.operators, limits);
      last_rules_ = std::move(rules);
      forget_nodes();
      return std::pair{to_string(end.stop), end.iterations};
    });
  }

  /// With a seed and steps, as a DAG.
  chosen_terms extract(const std::map<std::string, double>& operator_costs,
                       std::optional<std::pair<std::uint64_t, std::uint64_t>> search) {
    return run([&] {
      const std::vector<double> costs = costs_by(operator_costs);
      vyre::detail::extraction_request request;
      (has_own_data() ? request.node_costs : request.operator_costs) = costs;
      if (search)
        request.dag = {.seed = search->first, .steps = search->second, .checkpoint = check_signals};
      return chosen_terms{held_.extract(request), file_.operators};
    });
  }

  /// Each one's text, and whether it is proved.
  nb::list goals() {
    nb::list all;
    for (const auto& each : run([&] { return held_.goals(); }))
      all.append(nb::make_tuple(text_of(each.stated.text), each.is_proved));
    return all;
  }

  /// Each step's rule and term.
  nb::list explain(const nb::bytes& text) {
    const std::string goal = string_of(text);
    const auto steps = run([&] {
      const io::problem asked = io::parse_problem(goal, "goal", file_.operators);
      if (asked.goals.size() != 1 || asked.terms.roots.size() != 1 || !asked.unions.empty())
        throw error{errc::invalid_argument, "goal", "it is not one goal", "write TERM = TERM"};
      if (!held_.keeps_history()) {
        throw error{errc::invalid_argument, "explain", "this e-graph records no proofs",
                    "make it from terms, with explain=True"};
      }
      return held_.explain(asked.statements[0].left, asked.goals[0].right, file_.operators);
    });
    nb::list all;
    for (const auto& [rule, term] : steps) all.append(nb::make_tuple(text_of(rule), text_of(term)));
    return all;
  }

  nb::str write(bool as_json) {
    return text_of(run([&] {
      std::string text;
      const auto append = [&](std::string_view piece) { text += piece; };
      as_json ? io::write_egraph_json(fetched(), append)
              : io::write_egraph_graphviz(fetched(), append);
      return text;
    }));
  }

  /// The classes, the nodes, and the class of each root.
  std::tuple<std::uint32_t, std::uint32_t, std::vector<egraph::class_id>> outline() {
    return run([&] { return std::tuple{held_.size().classes, held_.size().nodes, held_.roots()}; });
  }

 private:
  template <class Work>
  std::invoke_result_t<Work> run(const Work& work) {
    return run_on(held_.backend(), turn_, work);
  }

  /// Whether the nodes still have the ids and costs of a file.
  [[nodiscard]] bool has_own_data() const { return !file_.node_ids.empty(); }

  void forget_nodes() {
    file_ = {{}, std::move(file_.operators)};
    is_closed_ = true;
    is_fetched_ = false;
  }

  /// Once it has folded, an e-graph keeps its constants, each under one name.
  egraph::operator_id leaf_for(egraph::operator_id op) {
    if (!last_rules_.has_constants) return op;
    const egraph::constant value = egraph::numeral::of(file_.operators[op]).value;
    return value.exists() ? file_.operators.add(to_string(value)) : op;
  }

  void grow(io::problem more) {
    if (last_rules_.has_constants && more.bad_constant) throw error{*more.bad_constant};
    for (std::uint32_t node = 0; node < more.terms.nodes(); ++node) {
      if (more.terms.children_of(node).empty())
        more.terms.operators[node] = leaf_for(more.terms.operators[node]);
    }
    vyre::detail::closure_maps maps;
    held_.add(more, has_own_data() ? &maps : nullptr);
    if (!bad_constant_) bad_constant_ = more.bad_constant;
    if (!has_own_data()) return forget_nodes();
    file_ =
        io::after_extension(std::move(file_), more.terms, held_.fetch(), maps.classes, maps.nodes);
    is_closed_ = true;
  }

  const io::serialized_egraph& fetched() {
    if (is_fetched_) return file_;
    file_.graph = held_.fetch();
    if (!last_rules_.costs.empty()) file_.set_costs(last_rules_.cost_table(file_.operators.size()));
    is_fetched_ = true;
    return file_;
  }

  /// For each node if they have their own, and else for each operator.
  std::vector<double> costs_by(const std::map<std::string, double>& operator_costs) {
    std::vector<double> by_operator = last_rules_.cost_table(file_.operators.size());
    std::vector<bool> is_given(by_operator.size());
    for (const auto& [name, cost] : operator_costs) {
      const egraph::constant value =
          last_rules_.has_constants ? egraph::numeral::of(name).value : egraph::constant{};
      const egraph::operator_id op =
          file_.operators.at(value.exists() ? to_string(value) : name, "operator", "costs");
      by_operator[op] = cost;
      is_given[op] = true;
    }
    if (!has_own_data()) return by_operator;
    std::vector<double> costs = file_.extraction_costs();
    for (std::size_t node = 0; node < costs.size(); ++node) {
      const egraph::operator_id op = file_.graph.operators[node];
      if (is_given[op] && (file_.subsumed.empty() || !file_.subsumed[node]))
        costs[node] = by_operator[op];
    }
    return costs;
  }

  turn turn_;
  vyre::detail::held_egraph held_;
  io::serialized_egraph file_;
  egraph::ruleset last_rules_;
  std::optional<error> bad_constant_;
  bool is_closed_ = true;
  bool is_fetched_ = false;  // Whether `file_` has the nodes.
};

}  // namespace

void bind_egraph(nb::module_& module) {
  nb::class_<source_text>(module, "Source").def(nb::init<const nb::bytes&, bool>());
  nb::class_<chosen_terms>(module, "Chosen")
      .def("terms", &chosen_terms::terms)
      .def("dag", &chosen_terms::dag);
  nb::class_<named_egraph>(module, "EGraph")
      .def(nb::init<const any_backend&, bool>())
      .def("load", &named_egraph::load)
      .def("add", &named_egraph::add)
      .def("unite", &named_egraph::unite)
      .def("goals", &named_egraph::goals)
      .def("explain", &named_egraph::explain)
      .def("close", &named_egraph::close)
      .def("saturate", &named_egraph::saturate)
      .def("extract", &named_egraph::extract)
      .def("write", &named_egraph::write)
      .def("outline", &named_egraph::outline);
}

}  // namespace vyre::python
