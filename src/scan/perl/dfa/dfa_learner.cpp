// Which rules can have a DFA, and those that they have.
#include <memory>
#include <utility>
#include <vector>

#include <vyre/scan/detail/tables/attempt_dfa.hpp>

#include "scan/perl/dfa/rule_dfa.hpp"

namespace vyre::scan::detail::perl {

struct dfa_learner::contents {
  const compiled_code& code;
  std::vector<std::unique_ptr<rule_dfa>> rules;
  std::vector<attempt_dfa> uploaded;
};

dfa_learner::dfa_learner(const compiled_code& code)
    : contents_{std::make_unique<contents>(
          contents{code, std::vector<std::unique_ptr<rule_dfa>>(code.rules.size()),
                   std::vector<attempt_dfa>(code.rules.size())})} {}

dfa_learner::dfa_learner(dfa_learner&&) noexcept = default;
dfa_learner::~dfa_learner() = default;

bool dfa_learner::allow(std::size_t rule, std::uint64_t effort) {
  const compiled_code& code = contents_->code;
  const rule_code& own = code.rules[rule];
  std::unique_ptr<rule_dfa>& dfa = contents_->rules[rule];
  // A memo spares the backtracker text that a DFA would read again in each attempt.
  if (!own.has_graph() || own.memos != 0 || own.slots > attempt_dfa::most_rule_slots) return false;
  if (!dfa) {
    graph_image graph = build_graph(code, own);
    if (graph.graph.lookahead_nodes != 0) return false;
    dfa = std::make_unique<rule_dfa>(*code.image, own, std::move(graph));
  }
  dfa->effort = effort;
  return !dfa->is_full;
}

bool dfa_learner::learn(const lesson& given) {
  rule_dfa& dfa = *contents_->rules[given.rank];
  dfa.learn(given);
  return dfa.effort != 0 && !dfa.is_full;
}

std::span<const attempt_dfa> dfa_learner::upload(uploader device) {
  for (std::size_t rule = 0; rule < contents_->rules.size(); ++rule) {
    const std::unique_ptr<rule_dfa>& dfa = contents_->rules[rule];
    if (dfa && dfa->has_changed) contents_->uploaded[rule] = dfa->upload(device);
  }
  return contents_->uploaded;
}

}  // namespace vyre::scan::detail::perl
