// An index of facts, which scores and mines rules.
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <vyre/runtime/induce.hpp>

#include "bindings.hpp"
#include "elements.hpp"

namespace vyre::python {
namespace {

using induce::mined_rule;
using induce::ranked_rule;
/// Both are of 64 bits.
using heads_and_tails = std::pair<elements, elements>;

induce::pairs<std::uint64_t> pairs_of(const heads_and_tails& given) {
  return {given.first.as<std::uint64_t>(), given.second.as<std::uint64_t>()};
}

class indexed_facts {
 public:
  indexed_facts(const any_backend& backend, const std::vector<heads_and_tails>& given)
      : backend_{backend}, index_{run_on(backend, [&] {
          std::vector<induce::pairs<std::uint64_t>> relations;
          relations.reserve(given.size());
          for (const heads_and_tails& each : given) relations.push_back(pairs_of(each));
          return induce::index_facts(backend, relations);
        })} {}

  [[nodiscard]] columns score(const heads_and_tails& positives, const heads_and_tails& negatives,
                              std::uint64_t best) const {
    const elements shapes = run_on(backend_, [&] {
      const induce::rule_counts counts =
          induce::score(backend_, index_, pairs_of(positives), pairs_of(negatives));
      return elements::own(backend_,
                           induce::rank(backend_, counts.positives, counts.negatives, best),
                           element_type::uint32);
    });
    const auto at = [&](std::size_t offset) { return shapes.member(offset, element_type::uint32); };
    return {{"shape", shapes},
            {"left", at(offsetof(ranked_rule, left))},
            {"right", at(offsetof(ranked_rule, right))},
            {"positives", at(offsetof(ranked_rule, positives))},
            {"negatives", at(offsetof(ranked_rule, negatives))},
            {"ties", at(offsetof(ranked_rule, ties))}};
  }

  [[nodiscard]] columns mine(std::optional<std::uint32_t> head, std::uint64_t min_support,
                             double min_head_coverage, double min_pca_confidence,
                             bool object_identity) const {
    const elements heads = run_on(backend_, [&] {
      return elements::own(backend_,
                           induce::mine(backend_, index_,
                                        {head, min_support, min_head_coverage, min_pca_confidence,
                                         object_identity, check_signals}),
                           element_type::uint32);
    });
    const auto id = [&](std::size_t offset) { return heads.member(offset, element_type::uint32); };
    const auto count = [&](std::size_t offset) {
      return heads.member(offset, element_type::int64);
    };
    return {{"head", heads},
            {"shape", id(offsetof(mined_rule, shape))},
            {"left", id(offsetof(mined_rule, left.relation))},
            {"left_inverted", id(offsetof(mined_rule, left.inverted))},
            {"right", id(offsetof(mined_rule, right.relation))},
            {"right_inverted", id(offsetof(mined_rule, right.inverted))},
            {"support", count(offsetof(mined_rule, support))},
            {"head_pairs", count(offsetof(mined_rule, head_pairs))},
            {"body_pairs", count(offsetof(mined_rule, body_pairs))},
            {"pca_body_pairs", count(offsetof(mined_rule, pca_body_pairs))}};
  }

 private:
  any_backend backend_;
  induce::fact_index index_;
};

}  // namespace

void bind_induce(nb::module_& module) {
  nb::class_<indexed_facts>(module, "Facts")
      .def(nb::init<const any_backend&, const std::vector<heads_and_tails>&>())
      .def("score", &indexed_facts::score)
      .def("mine", &indexed_facts::mine);
}

}  // namespace vyre::python
