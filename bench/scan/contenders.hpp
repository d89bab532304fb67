// The scanners that are compared, each behind the same interface and in a file of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>

#include "scan/digest.hpp"

namespace vyre::bench {

enum class result_kind : std::uint8_t { ends, spans, tokens, fired };

/// Where the text is when the clock starts. All but the first are for ends only.
enum class input_kind : std::uint8_t { device, pinned, pageable, file };

struct task {
  std::vector<scan::rule> rules;
  result_kind result = result_kind::ends;
  scan::options choices{};
  input_kind input = input_kind::device;
};

class contender {
 public:
  virtual ~contender() = default;

  /// Puts the text where this scanner reads it, which may be where it is. With `offsets` it is a
  /// column of records, which Hyperscan takes only for `fired`.
  virtual void load(std::string_view text, std::span<const std::uint32_t> offsets) = 0;
  /// The whole public call, waited for.
  virtual void scan() = 0;
  // These two scan as well.
  [[nodiscard]] virtual digest summarise() = 0;
  [[nodiscard]] virtual std::vector<scan::match_span> list() = 0;
  [[nodiscard]] virtual std::string label() const = 0;
};

using contender_ptr = std::shared_ptr<contender>;

contender_ptr on_cpu(const task& job);
contender_ptr on_cuda(const task& job);
/// On all cores if the text is `divisible` and long.
contender_ptr on_hyperscan(const task& job, bool divisible);

/// The ids whose DFA is too large for the GPU's table engine.
std::vector<std::uint32_t> ids_without_a_table(std::span<const scan::rule> rules);

}  // namespace vyre::bench
