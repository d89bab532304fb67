// Proofs: why two terms are in one class, as a chain of single rewrites that can be replayed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/name_table.hpp>
#include <vyre/egraph/history.hpp>
#include <vyre/egraph/rewrite.hpp>

namespace vyre::egraph {

/// The most operators in all the terms that are made for one proof.
inline constexpr std::uint64_t max_proof_size = std::uint64_t{1} << 26U;

/// `result` differs from the term before it at one place.
struct proof_step {
  reason why;
  std::string rule;  ///< The rewrite's name, or else `@fold`, `@analysis` or `@union`.
  bool is_backward;  ///< Whether the right side became the left, or a constant was unfolded.
  term result;
};

struct proof {
  term start;
  std::vector<proof_step> steps;  ///< No term comes twice.
};

namespace detail {

struct host_stage {
  std::vector<packed_row> nodes;
  std::vector<node_id> children;
  std::vector<std::vector<std::uint32_t>> rewrites;
  std::vector<axiom> axioms;
  std::vector<duplicate> duplicates;
};

struct host_history {
  std::vector<host_stage> stages;
  std::vector<rewrite> rewrites;
  std::vector<node_id> of_rows;
  bool has_constants;
};

template <class Backend>
host_history fetch_history(const Backend& backend, const history_records& records) {
  host_history copy{
      {}, records.rewrites, to_host(backend, records.present.of_rows), records.has_constants};
  copy.stages.resize(records.present.stages);
  for (std::size_t index = 0; index < copy.stages.size(); ++index) {
    const stage& own = records.stages[index];
    copy.stages[index] = {to_host(backend, own.nodes),
                          to_host(backend, own.children),
                          {},
                          to_host(backend, own.links.axioms),
                          to_host(backend, own.duplicates)};
    for (const auto& words : own.links.rewrites)
      copy.stages[index].rewrites.push_back(to_host(backend, words));
  }
  return copy;
}

}  // namespace detail

/// A copy of a history on the host, which makes proofs. It serves one thread at a time.
class explainer {
 public:
  /// Takes time in proportion to the history. `operators` is the table that `saturate` was given,
  /// if it was given one, and must outlive this.
  template <backend_handle Backend>
  explainer(const Backend& backend, const history& past, name_table& operators)
      : explainer{detail::fetch_history(backend, past.records()), operators} {}

  explainer(explainer&&) noexcept;
  explainer& operator=(explainer&&) noexcept;
  ~explainer();

  /// Nothing, unless both terms are present in one class. The proof is the same on every backend,
  /// and need not be the shortest. Throws errc::limit_exceeded past `max_proof_size`.
  [[nodiscard]] std::optional<proof> explain(const term& left, const term& right);

 private:
  struct state;

  explainer(detail::host_history copy, name_table& operators);

  std::unique_ptr<state> state_;
};

}  // namespace vyre::egraph
