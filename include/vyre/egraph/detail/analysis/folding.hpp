// Exact constant folding, the analysis that is built in.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/macros.hpp>
#include <vyre/egraph/analysis.hpp>
#include <vyre/egraph/class_editor.hpp>
#include <vyre/egraph/ruleset.hpp>
#include <vyre/parallel/inspect.hpp>

namespace vyre::egraph::detail {

/// For the arities 1 and 2.
struct operator_meanings {
  bool exists[2];
  meaning of[2];
};

/// Indexed by operator, as far as the last that folds. Throws errc::invalid_argument if an operator
/// has two meanings at one arity, or is not below `operator_count`.
[[nodiscard]] std::vector<operator_meanings> meanings_of(span<const fold> folds,
                                                         std::uint32_t operator_count);

struct constant_folding {
  using value = constant;

  span<const operator_meanings> meanings;

  [[nodiscard]] VYRE_HOST_DEVICE constant make(const node<constant>& one) const {
    if (one.arity() == 0) return one.constant();
    const std::uint32_t last = one.arity() - 1;
    if (last > 1 || one.op() >= meanings.size() || !meanings[one.op()].exists[last]) return {};
    return evaluate(meanings[one.op()].of[last], one.child(0), one.child(last));
  }

  /// A second constant is left for `find_conflict`.
  [[nodiscard]] VYRE_HOST_DEVICE static constant merge(const constant& known,
                                                       const constant& made) {
    return known.exists() ? known : made;
  }

  VYRE_HOST_DEVICE static void modify(class_editor& editor, span<const constant> values) {
    editor.unite(values[editor.id()]);
  }
};

/// Finds the first row that gives its class a second constant. With `both`, writes the two there.
struct find_conflict {
  constant_folding folding;
  image_view graph;
  const constant* constants;
  const constant* values;
  std::uint64_t first_row = 0;
  constant* both = nullptr;

  VYRE_HOST_DEVICE void operator()(std::uint64_t index, inspection& found) const {
    const auto row = static_cast<row_id>(first_row + index);
    const constant known = values[graph.classes[row]];
    if (!known.exists()) return;
    const constant made = folding.make({graph, row, values, constants});
    found.require(!made.exists() || made == known, row);
    if (both == nullptr) return;
    both[0] = known;
    both[1] = made;
  }
};

[[noreturn]] void refuse_conflict(const constant& one, const constant& other);

/// Throws errc::invalid_argument if a class has two constants. Synchronises once.
template <class Backend>
void require_no_conflict(const Backend& backend, find_conflict check) {
  const inspection found = inspect(backend, check.graph.rows(), check);
  if (!found.any_bad()) return;
  buffer<constant> both{backend, 2};
  check.first_row = found.first_bad;
  check.both = both.data();
  inspect(backend, 1, check);
  const std::vector<constant> named = to_host(backend, both);
  refuse_conflict(named[0], named[1]);
}

}  // namespace vyre::egraph::detail
