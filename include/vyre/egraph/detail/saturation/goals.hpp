// The test of a saturation's goals: a thread looks each right side up, from its leaves.
#pragma once

#include <cstdint>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/egraph/detail/saturation/candidates.hpp>
#include <vyre/egraph/saturation_options.hpp>
#include <vyre/parallel/for_each_index.hpp>

namespace vyre::egraph::detail {

struct compiled_goal {
  class_id left;
  index_range right;  ///< Its instructions.
};

struct goal_program {
  std::vector<compiled_goal> goals;
  std::vector<instruction> instructions;

  /// Throws errc::invalid_argument at a goal that is not a class below `classes` and a term.
  goal_program(span<const goal> given, std::uint32_t classes);
};

struct test_goals {
  indexed_graph index;
  const compiled_goal* goals;
  const instruction* instructions;
  const class_id* class_map;
  class_id* stacks;
  std::uint8_t* proved;

  VYRE_HOST_DEVICE void operator()(std::uint64_t number) const {
    const compiled_goal own = goals[number];
    const class_id right = find_pattern(index, instructions, own.right, stacks + own.right.first,
                                        [](place /*variable*/) { return none; });
    proved[number] = right == class_map[own.left] ? 1 : 0;
  }
};

class resident_goals {
 public:
  template <class Backend>
  resident_goals(const Backend& backend, const goal_program& host)
      : goals_{to_device(backend, host.goals)},
        instructions_{to_device(backend, host.instructions)},
        stacks_{backend, host.instructions.size()},
        proved_{backend, host.goals.size()} {}

  /// `class_map` leads from the input's classes to the graph's. Synchronises, if there are goals.
  template <class Backend>
  std::vector<bool> test(const Backend& backend, const indexed_graph& index,
                         const class_id* class_map) {
    if (goals_.empty()) return {};
    for_each_index(backend, goals_.size(),
                   test_goals{index, goals_.data(), instructions_.data(), class_map, stacks_.data(),
                              proved_.data()});
    const std::vector<std::uint8_t> proved = to_host(backend, proved_);
    return {proved.begin(), proved.end()};
  }

 private:
  buffer<compiled_goal> goals_;
  buffer<instruction> instructions_;
  buffer<class_id> stacks_;
  buffer<std::uint8_t> proved_;
};

}  // namespace vyre::egraph::detail
