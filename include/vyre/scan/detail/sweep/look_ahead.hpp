// A lone lane waits several cycles for each step of a DFA, and could take others meanwhile. So it
// runs the next parts of its text side by side, all from the state at hand. A DFA soon forgets
// where it began, and what was found for a vector holds if the true state there is the one that was
// assumed.
#pragma once

#include <cstdint>

#include <vyre/core/macros.hpp>
#include <vyre/scan/detail/sweep/hard_regions.hpp>
#include <vyre/scan/detail/sweep/state_cache.hpp>
#include <vyre/scan/detail/text/text_view.hpp>

namespace vyre::scan::detail {

/// What one aligned vector of the text makes of a state.
struct vector_step {
  std::uint32_t entry;
  std::uint32_t exit;
  bool accepts;
};

class look_ahead {
 public:
  static constexpr unsigned parts = 4;
  static constexpr unsigned most_part_vectors = 16;
  /// Each part but the first may need its first vector again.
  static constexpr unsigned least_bytes = 3 * parts * vector_bytes;

  [[nodiscard]] VYRE_HOST_DEVICE std::uint64_t size() const { return size_; }

  /// Null unless the vector at `place` has been run.
  [[nodiscard]] VYRE_HOST_DEVICE const vector_step* at(std::uint64_t place) const {
    return place - begin_ < size_ ? steps_ + (place - begin_) / vector_bytes : nullptr;
  }

  /// Runs as much of `plain`, which is aligned and has `least_bytes`, as it has room for.
  template <class Context>
  VYRE_HOST_DEVICE_RARE void run(Context& ctx, const state_cache cache,
                                 const std::uint8_t* byte_columns, const text_view& text,
                                 stretch plain, dfa_state first) {
    const auto vectors = static_cast<unsigned>(
        min((plain.end - plain.begin) / (parts * vector_bytes), std::uint64_t{most_part_vectors}));
    const std::uint64_t part_bytes = std::uint64_t{vectors} * vector_bytes;
    begin_ = plain.begin;
    size_ = parts * part_bytes;
    dfa_state states[parts];
    const std::uint8_t* bytes[parts];
    for (unsigned part = 0; part < parts; ++part)
      bytes[part] = text.at<std::uint8_t>(begin_ + part * part_bytes);
    for (unsigned vector = 0; vector < vectors; ++vector) {
      VYRE_HOST_UNROLL
      for (unsigned part = 0; part < parts; ++part) {
        if (!states[part].is_built()) states[part] = first;
        steps_[part * vectors + vector].entry = states[part].row;
      }
      std::uint32_t accepted[parts]{};
      VYRE_HOST_UNROLL
      for (unsigned index = 0; index < vector_bytes; ++index) {
        VYRE_HOST_UNROLL
        for (unsigned part = 0; part < parts; ++part) {
          states[part] = cache.next(ctx, states[part], byte_columns[bytes[part][index]]);
          accepted[part] |= states[part].row;
        }
      }
      VYRE_HOST_UNROLL
      for (unsigned part = 0; part < parts; ++part) {
        vector_step& step = steps_[part * vectors + vector];
        bytes[part] += vector_bytes;
        step.exit = states[part].row;
        step.accepts = (accepted[part] & dfa_state::accepts_flag) != 0;
      }
    }
  }

 private:
  std::uint64_t begin_ = 0;
  std::uint64_t size_ = 0;
  vector_step steps_[parts * most_part_vectors];
};

}  // namespace vyre::scan::detail
