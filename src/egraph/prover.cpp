// Terms and proofs may be of any depth, so what is left to do is a stack of tasks, each about the
// subterm in focus.
#include "egraph/prover.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include <vyre/core/detail/mix_bits.hpp>
#include <vyre/core/error.hpp>

namespace vyre::egraph::detail {
namespace {

class prover {
 public:
  prover(proof_forest& forest, term_store& terms, std::span<const rewrite> rewrites, term_id left)
      : forest_{forest},
        terms_{terms},
        rewrites_{rewrites},
        focus_{left},
        size_{terms.size(left)} {}

  proof prove(term_id right) {
    const term_id left = focus_;
    spend(size_);
    for (tasks_.emplace_back(become{right, true}); !tasks_.empty();) {
      const task next = tasks_.back();
      tasks_.pop_back();
      std::visit([this](const auto& own) { perform(own); }, next);
      // Tasks are queued in the order in which they are to be done.
      tasks_.insert(tasks_.end(), queued_.rbegin(), queued_.rend());
      spend(std::exchange(queued_, {}).size());
    }
    return replay(left);
  }

 private:
  struct descend {
    std::uint32_t child;
  };
  struct ascend {};
  /// Gets this node to the top of the focus.
  struct reach {
    node_id node;
  };
  struct become {
    term_id target;
    bool is_final;  ///< Nothing depends on the result, so children may use links of any time.
  };
  /// Goes on along the innermost route.
  struct follow {};
  /// Makes the focus fit one place of the pattern that the innermost match starts from.
  struct fit {
    std::uint32_t position;
  };
  /// If the uses of a variable differ, fits the pattern a second time, to make them agree.
  struct reconcile {};
  /// Makes the focus a term that was in this node's class before `time`.
  struct backdate {
    node_id node;
    std::uint64_t time;
  };
  struct backdate_children {
    std::uint64_t time;
  };
  struct bind {
    std::uint32_t variable;
  };
  struct replace {
    crossing way;
  };
  using task = std::variant<descend, ascend, reach, become, follow, fit, reconcile, backdate,
                            backdate_children, bind, replace>;

  struct route {
    std::vector<crossing> ways;  ///< The last comes next.
    node_id end;
  };
  /// One side of a match.
  struct side {
    const pattern& nodes;
    const node_id* matched;
  };
  struct open_match {
    side source;
    std::uint64_t time;
    std::vector<term_id> bound;
    std::vector<bool> differs;
    bool reconciles = false;
  };
  struct ancestor {
    term_id parent;
    std::uint32_t child;
  };
  struct edit {
    std::uint64_t offset;  ///< Among the whole term's nodes.
    term_id before;
    term_id after;
    crossing way;
  };

  [[nodiscard]] side side_of(const link& over, bool is_right) const {
    const rewrite& used = rewrites_[over.match[0]];
    return {is_right ? used.right : used.left, over.match + 1 + (is_right ? used.left.size() : 0)};
  }

  [[nodiscard]] bool starts_at_variable(crossing way) const {
    return way.over->match != nullptr && side_of(*way.over, way.is_backward).nodes[0].is_variable;
  }

  /// The term at one end of an axiom.
  term_id end_of(const axiom& given, bool is_to) {
    if (is_to || given.why != reason::fold) return terms_.birth_of(is_to ? given.to : given.from);
    const term_id operands[] = {terms_.birth_of(given.operands[0]),
                                terms_.birth_of(given.operands[1])};
    return terms_.make(given.from, {operands, forest_.children(given.from).size()});
  }

  void perform(descend next) {
    ancestors_.push_back({focus_, next.child});
    focus_ = terms_.children(focus_)[next.child];
  }

  void perform(ascend /*next*/) {
    const ancestor above = ancestors_.back();
    ancestors_.pop_back();
    offsets_.resize(std::min(offsets_.size(), ancestors_.size() + 1));
    const term_id child = std::exchange(focus_, above.parent);
    const std::span<const term_id> before = terms_.children(focus_);
    if (before[above.child] == child) return;
    spend(before.size());
    std::vector<term_id> children{before.begin(), before.end()};
    children[above.child] = child;
    focus_ = terms_.make(terms_.node(focus_), children);
  }

  std::vector<crossing> path_from_focus(node_id end) {
    std::vector<crossing> path = forest_.path(terms_.node(focus_), end);
    spend(path.size());
    return path;
  }

  void perform(reach next) {
    routes_.push_back({{}, next.node});
    perform(follow{});
  }

  /// A crossing that leaves only a subterm may leave any node of the class on top. So the way from
  /// there is put before the rest, less what would be walked there and back.
  void perform(follow /*next*/) {
    auto& [ways, end] = routes_.back();
    std::vector<crossing> detour = path_from_focus(ways.empty() ? end : ways.back().source());
    for (; !detour.empty() && !ways.empty() && detour.back().over == ways.back().over;
         ways.pop_back())
      detour.pop_back();
    ways.insert(ways.end(), detour.rbegin(), detour.rend());
    if (ways.empty()) return routes_.pop_back();

    // A variable alone matches the focus as it is, if that was in its class before.
    constexpr std::size_t lookahead = 32;
    std::size_t skipped = 0;
    std::uint64_t latest = 0;
    for (std::size_t ahead = 0; ahead < std::min(ways.size(), detour.size() + lookahead); ++ahead) {
      const crossing way = ways[ways.size() - 1 - ahead];
      if (latest < way.over->time && starts_at_variable(way)) skipped = ahead;
      latest = std::max(latest, way.over->time);
    }
    ways.resize(ways.size() - skipped);
    const crossing first = ways.back();
    ways.pop_back();
    cross(first);
    queued_.emplace_back(follow{});
  }

  void perform(become next) {
    if (terms_.shape(focus_) == terms_.shape(next.target)) return;
    if (!next.is_final || !differs_only_below(next.target))
      queued_.emplace_back(reach{terms_.node(next.target)});
    std::uint32_t index = 0;
    for (const term_id child : terms_.children(next.target))
      queue_in_child(index++, become{child, next.is_final});
  }

  bool differs_only_below(term_id target) {
    const auto class_of = [&](term_id id) { return forest_.class_of(terms_.node(id)); };
    return forest_.op(terms_.node(focus_)) == forest_.op(terms_.node(target)) &&
           std::ranges::equal(terms_.children(focus_), terms_.children(target), {}, class_of,
                              class_of);
  }

  void queue_in_child(std::uint32_t child, const task& next) {
    queued_.insert(queued_.end(), {descend{child}, next, ascend{}});
  }

  void cross(crossing way) {
    const link& over = *way.over;
    if (over.is_congruence()) {
      focus_ = terms_.make(way.target(), terms_.children(focus_));
    } else if (over.given != nullptr) {
      queued_ = {become{end_of(*over.given, way.is_backward), false}, replace{way}};
    } else {
      const std::size_t variables = rewrites_[over.match[0]].variables.size();
      matches_.push_back({side_of(over, way.is_backward), over.time,
                          std::vector<term_id>(variables, none), std::vector<bool>(variables)});
      queued_ = {fit{0}, reconcile{}, replace{way}};
    }
  }

  void perform(reconcile /*next*/) {
    open_match& match = matches_.back();
    for (std::size_t variable = 0; variable < match.bound.size(); ++variable) {
      if (!match.differs[variable]) continue;
      match.bound[variable] = none;
      match.reconciles = true;
    }
    if (match.reconciles) queued_ = {fit{0}};
  }

  void perform(backdate next) {
    const std::vector<crossing> path = path_from_focus(next.node);
    const auto last_late = std::find_if(path.rbegin(), path.rend(),
                                        [&](crossing way) { return way.over->time >= next.time; });
    if (last_late != path.rend()) queued_ = {reach{last_late->target()}};
    queued_.emplace_back(backdate_children{next.time});
  }

  void perform(backdate_children next) {
    std::uint32_t index = 0;
    for (const node_id child : forest_.children(terms_.node(focus_)))
      queue_in_child(index++, backdate{child, next.time});
  }

  void perform(bind next) {
    term_id& bound = matches_.back().bound[next.variable];
    if (bound == none) bound = focus_;
    queued_ = {become{bound, false}};
  }

  void perform(fit next) {
    open_match& match = matches_.back();
    const pattern& nodes = match.source.nodes;
    const pattern_node wanted = nodes[next.position];
    if (wanted.is_variable && !match.reconciles) {
      term_id& bound = match.bound[wanted.symbol];
      if (bound == none) bound = focus_;
      if (terms_.shape(bound) != terms_.shape(focus_)) match.differs[wanted.symbol] = true;
    } else if (wanted.is_variable && match.differs[wanted.symbol]) {
      // As they are, two uses might be equal only by the very link that is being crossed.
      queued_ = {backdate{match.source.matched[next.position], match.time}, bind{wanted.symbol}};
    }
    if (wanted.is_variable) return;
    queued_.emplace_back(reach{match.source.matched[next.position]});
    std::uint32_t position = next.position + 1;
    for (std::uint32_t child = 0; child < wanted.arity; ++child) {
      queue_in_child(child, fit{position});
      for (std::uint32_t missing = 1; missing != 0; ++position)
        missing += nodes[position].arity - 1;
    }
  }

  void perform(replace next) {
    const link& over = *next.way.over;
    const term_id before = focus_;
    if (over.given != nullptr) {
      focus_ = end_of(*over.given, !next.way.is_backward);
    } else {
      focus_ = instantiate(side_of(over, !next.way.is_backward), matches_.back().bound);
      matches_.pop_back();
    }
    size_ += terms_.size(focus_) - terms_.size(before);
    spend(size_);
    edits_.push_back({offset_of_focus(), before, focus_, next.way});
  }

  std::uint64_t offset_of_focus() {
    while (offsets_.size() <= ancestors_.size()) {
      const ancestor above = ancestors_[offsets_.size() - 1];
      std::uint64_t offset = offsets_.back() + 1;
      for (const term_id sibling : terms_.children(above.parent).first(above.child))
        offset += terms_.size(sibling);
      offsets_.push_back(offset);
    }
    return offsets_.back();
  }

  term_id instantiate(const side& target, std::vector<term_id>& bound) {
    std::vector<term_id> finished;
    for (std::size_t position = target.nodes.size(); position-- != 0;) {
      const pattern_node node = target.nodes[position];
      if (node.is_variable && bound[node.symbol] == none)
        bound[node.symbol] = terms_.birth_of(target.matched[position]);
      const std::vector<term_id> children{finished.rbegin(), finished.rbegin() + node.arity};
      finished.resize(finished.size() - node.arity);
      finished.push_back(node.is_variable ? bound[node.symbol]
                                          : terms_.make(target.matched[position], children));
    }
    return finished[0];
  }

  /// Only now are whole terms written out. Coming back to one drops the steps since it.
  [[nodiscard]] proof replay(term_id left) const {
    proof made;
    terms_.append(left, made.start);
    const auto term_after = [&](std::size_t steps) -> const term& {
      return steps == 0 ? made.start : made.steps[steps - 1].result;
    };
    std::unordered_map<std::uint64_t, std::size_t> steps_to{{hash_of(made.start), 0}};
    for (const edit& each : edits_) {
      const std::span<const pattern_node> last = term_after(made.steps.size());
      const auto tail = last.subspan(each.offset + terms_.size(each.before));
      term next;
      next.reserve(each.offset + terms_.size(each.after) + tail.size());
      next.assign(last.data(), last.data() + each.offset);
      terms_.append(each.after, next);
      next.insert(next.end(), tail.begin(), tail.end());

      std::size_t& steps = steps_to.try_emplace(hash_of(next), SIZE_MAX).first->second;
      if (steps <= made.steps.size() && term_after(steps) == next) {
        made.steps.resize(steps);
      } else {
        made.steps.push_back(step_to(std::move(next), each.way));
        steps = made.steps.size();
      }
    }
    return made;
  }

  static std::uint64_t hash_of(const term& nodes) {
    std::uint64_t hash = 0;
    for (const pattern_node& node : nodes) hash = mix_bits(hash + node.symbol + 1) + node.arity;
    return hash;
  }

  [[nodiscard]] proof_step step_to(term result, crossing way) const {
    const link& over = *way.over;
    if (over.given != nullptr) {
      const reason why = over.given->why;
      return {why,
              why == reason::fold    ? "@fold"
              : why == reason::given ? "@union"
                                     : "@analysis",
              way.is_backward, std::move(result)};
    }
    const bool is_reverse = rewrites_[over.match[0]].is_reverse;
    return {reason::rewrite, rewrites_[over.match[0] - (is_reverse ? 1 : 0)].name,
            way.is_backward != is_reverse, std::move(result)};
  }

  void spend(std::uint64_t work) {
    work_ += work;
    if (work_ <= max_proof_size) return;
    throw error{errc::limit_exceeded, "",
                "its terms, and those tried for it, have more than " +
                    std::to_string(max_proof_size) + " operators",
                "explain smaller goals, and give those as rewrites"};
  }

  proof_forest& forest_;
  term_store& terms_;
  std::span<const rewrite> rewrites_;
  term_id focus_;
  std::uint64_t size_;  ///< Of the whole term.
  std::vector<ancestor> ancestors_;
  std::vector<std::uint64_t> offsets_{0};  ///< Theirs and the focus's, as far as a step has needed.
  std::vector<task> tasks_;
  std::vector<task> queued_;
  std::vector<route> routes_;
  std::vector<open_match> matches_;
  std::vector<edit> edits_;
  std::uint64_t work_ = 0;
};

}  // namespace

proof prove(proof_forest& forest, term_store& terms, std::span<const rewrite> rewrites,
            term_id left, term_id right) {
  return prover{forest, terms, rewrites, left}.prove(right);
}

}  // namespace vyre::egraph::detail
