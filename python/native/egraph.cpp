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

class named_egraph {
 public:
  named_egraph(const any_backend& backend, const source_text& source, bool is_json)
      : held_{backend} {
    run([&] {
      if (is_json) {
        file_ = io::parse_egraph(source.contents(), source.name("json"));
      } else {
        file_.graph = io::parse_terms(source.contents(), source.name("terms"), file_.operators);
      }
      held_.load(file_.graph);
      if (!is_json) close_graph();
      return true;
    });
  }

  void close() {
    run([&] {
      close_graph();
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
      const auto rewrites =
          io::parse_rewrites(source.contents(), source.name("rewrites"), file_.operators);
      const vyre::detail::saturation_end end = held_.saturate(rewrites, limits);
      file_ = {{}, std::move(file_.operators)};
      is_closed_ = true;
      is_fetched_ = false;
      return std::pair{to_string(end.stop), end.iterations};
    });
  }

  /// Each root's term and cost.
  nb::list extract(const std::optional<std::map<std::string, double>>& operator_costs) {
    const auto terms = run([&] {
      const vyre::detail::best_terms best = held_.extract(costs_by(operator_costs), true);
      io::term_writer writer{best.dag, best.dag.classes, file_.operators};
      std::vector<std::pair<std::string, double>> all;
      std::uint64_t room = io::term_writer::default_max_bytes;
      for (const egraph::class_id root : best.dag.roots) {
        all.emplace_back(writer.text(root, room), best.root_costs[all.size()]);
        room -= all.back().first.size();
      }
      return all;
    });
    nb::list all;
    for (const auto& [text, cost] : terms) all.append(nb::make_tuple(text_of(text), cost));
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

  void close_graph() {
    if (is_closed_) return;
    vyre::detail::closure_maps maps;
    held_.close(&maps);
    file_ = io::after_closure(std::move(file_), held_.fetch(), maps.classes, maps.nodes);
    is_closed_ = true;
  }

  const io::serialized_egraph& fetched() {
    if (!is_fetched_) file_.graph = held_.fetch();
    is_fetched_ = true;
    return file_;
  }

  /// Empty if each node costs 1.
  std::vector<double> costs_by(const std::optional<std::map<std::string, double>>& operator_costs) {
    if (!operator_costs && file_.costs.empty()) return {};
    std::vector<double> costs = fetched().extraction_costs();
    if (!operator_costs) return costs;
    std::vector<std::optional<double>> by_operator(file_.operators.size());
    for (const auto& [name, cost] : *operator_costs)
      by_operator[file_.operators.at(name, "operator", "costs")] = cost;
    for (std::size_t node = 0; node < costs.size(); ++node) {
      if (file_.subsumed.empty() || !file_.subsumed[node])
        costs[node] = by_operator[file_.graph.operators[node]].value_or(costs[node]);
    }
    return costs;
  }

  turn turn_;
  vyre::detail::held_egraph held_;
  io::serialized_egraph file_;
  bool is_closed_ = false;
  bool is_fetched_ = true;  // Whether `file_` has the nodes.
};

}  // namespace

void bind_egraph(nb::module_& module) {
  nb::class_<source_text>(module, "Source").def(nb::init<const nb::bytes&, bool>());
  nb::class_<named_egraph>(module, "EGraph")
      .def(nb::init<const any_backend&, const source_text&, bool>())
      .def("close", &named_egraph::close)
      .def("saturate", &named_egraph::saturate)
      .def("extract", &named_egraph::extract)
      .def("write", &named_egraph::write)
      .def("outline", &named_egraph::outline);
}

}  // namespace vyre::python
