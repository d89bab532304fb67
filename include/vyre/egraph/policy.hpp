// The tuning of the e-graph algorithms. No result depends on it, but for the signature column and
// the order of equal pairs.
#pragma once

namespace vyre::egraph {

/// To change a member, derive from this and hide it.
template <class Backend>
struct default_policy {
  /// From 1 to 64. Fewer only make more rows collide, which is a way to test that none is trusted.
  static constexpr unsigned signature_bits = 64;
  static constexpr unsigned block_threads = 1024;
  /// Fewer than the device holds leave room for other work.
  static constexpr unsigned max_blocks = 1024;
  /// A device-side loop gets a block for this many rows.
  static constexpr unsigned rows_for_block = Backend::lanes == 1 ? 8192 : 1024;
  /// A round with no more to do runs in one block, without the grid's barrier.
  static constexpr unsigned small_round = Backend::lanes == 1 ? 2048 : 256;
  /// A class that more rows refer to is shared among all warps.
  static constexpr unsigned warp_uses = Backend::lanes == 1 ? 2048 : 64;
  /// Extraction orders its work more strictly once it has repeated this many times what was new.
  static constexpr unsigned repeat_factor = 4;
};

}  // namespace vyre::egraph
