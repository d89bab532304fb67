// An index of facts on the device, with scoring and mining, and host memory on both sides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <vyre/core/buffer.hpp>
#include <vyre/runtime/induce.hpp>

namespace vyre::cli {

struct host_pairs {
  std::vector<std::uint32_t> heads;
  std::vector<std::uint32_t> tails;
};

struct host_relations {
  host_pairs facts;                  ///< Of one relation after another.
  std::vector<std::size_t> offsets;  ///< Where each relation starts, and where the last ends.
};

struct device_pairs {
  buffer<std::uint32_t> heads;
  buffer<std::uint32_t> tails;

  device_pairs(const any_backend& backend, const host_pairs& host)
      : heads{to_device(backend, host.heads)}, tails{to_device(backend, host.tails)} {}

  [[nodiscard]] induce::pairs<std::uint32_t> view() const { return {heads, tails}; }
};

/// For one process. The virtual members are those that several ranks do otherwise.
class inducer {
 public:
  explicit inducer(const any_backend& backend) : backend_{backend} {}
  inducer(const inducer&) = delete;
  inducer& operator=(const inducer&) = delete;
  virtual ~inducer() = default;

  /// Before the others.
  virtual void index(const host_relations& relations);

  /// The `best` of each shape, or without that every rule that covers any example.
  std::vector<induce::ranked_rule> rank(const host_pairs& positives, const host_pairs& negatives,
                                        std::optional<std::uint64_t> best);

  std::vector<induce::mined_rule> mine(const induce::mining_options& options);

  [[nodiscard]] const any_backend& backend() const { return backend_; }

 private:
  virtual induce::rule_counts score(const induce::fact_index& facts, const host_pairs& positives,
                                    const host_pairs& negatives);

  any_backend backend_;
  std::optional<induce::fact_index> index_;
};

std::unique_ptr<inducer> make_inducer(const any_backend& backend, int ranks);

}  // namespace vyre::cli
