// The check of what mining is asked.

#include <string>

#include <vyre/core/error.hpp>
#include <vyre/induce/mined_rule.hpp>

namespace vyre::induce {

void detail::require_valid(const mining_options& options, std::uint32_t relations) {
  if (relations > max_mined_relations) {
    throw error{errc::limit_exceeded, "mine",
                "there are " + std::to_string(relations) + " relations",
                "index at most " + std::to_string(max_mined_relations)};
  }
  if (options.head && *options.head >= relations) {
    throw error{errc::invalid_argument, "head",
                "there is no relation " + std::to_string(*options.head),
                "pass an index below " + std::to_string(relations)};
  }
  const auto require_share = [](double share, const char* name) {
    if (!(share >= 0 && share <= 1))
      throw error{errc::invalid_argument, name, "it is " + std::to_string(share),
                  "pass a number from 0 to 1"};
  };
  require_share(options.min_head_coverage, "min_head_coverage");
  require_share(options.min_pca_confidence, "min_pca_confidence");
}

}  // namespace vyre::induce
