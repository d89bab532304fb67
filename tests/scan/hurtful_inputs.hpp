// Rule sets drawn from the real ones, and texts made from the rules themselves to cost them dear.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <vyre/scan/program.hpp>

namespace vyre::test {

class hurtful_inputs {
 public:
  /// `folder` has the real rules and texts.
  hurtful_inputs(const std::filesystem::path& folder, std::uint64_t seed);

  std::size_t below(std::size_t bound) { return random_() % bound; }

  /// From one or two sets, a quarter of them mutated. No two calls give the same id.
  std::vector<scan::rule> rules(std::size_t count);

  /// A real text, repeated as need be.
  std::string real_text(std::size_t size);

  /// A match, a prefix, a near miss, an opened gap or a run of one class, without a newline.
  std::string line(const scan::program& rules);

  /// Lines of one or two kinds, perhaps among real text. `scale` multiplies the length of the text
  /// and of its runs, and changes nothing else.
  static std::string text(const hurtful_inputs& state, const scan::program& rules, std::size_t size,
                          std::size_t scale = 1);

 private:
  enum class kind : std::uint8_t { match, prefix, near_miss, opened_gap, run };
  static constexpr std::size_t kinds = 5;

  scan::rule mutated(scan::rule rule, const scan::rule& other);
  std::string piece(const scan::program& rules, kind wanted, std::size_t run_bytes);

  const std::vector<std::vector<scan::rule>>* sets_;
  const std::vector<std::string>* texts_;
  std::mt19937_64 random_;
  std::uint32_t next_id_ = 0;
};

}  // namespace vyre::test
