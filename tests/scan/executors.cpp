// The scanner's kernels for the one backend in VYRE_TEST_BACKENDS.
#include <type_traits>

#include <test_backends.hpp>
#include <vyre/scan.hpp>
#include <vyre/scan/detail/alphabet/transcoder.hpp>

#include "scan/tuned_backend.hpp"

namespace vyre::test {
namespace {

template <class Backend>
struct tiny_policy {
  using word = std::conditional_t<Backend::lanes == 32, std::uint64_t, std::uint32_t>;
  static constexpr unsigned lane_positions = 8 * sizeof(word);
  static constexpr unsigned multi_warp_warps = 2;
  static constexpr unsigned row_bytes = 16;
  static constexpr unsigned max_block_threads = 2 * Backend::lanes;
  static constexpr unsigned filter_grace_steps = 8;
  static constexpr std::uint64_t state_cache_bytes = 4096;
};

using namespace scan::detail;

template <bool Tiny, class Backend>
std::unique_ptr<executor_base> make_scanning(executor_kind kind, const Backend& backend,
                                             const scan::program& rules,
                                             const scan::options& choices) {
  using policy = std::conditional_t<Tiny, tiny_policy<Backend>, scan::default_policy<Backend>>;
  if constexpr (has_record_kernels<Backend>(Tiny)) {
    if (kind == executor_kind::records)
      return make_executor<column_executor, Backend, policy>(backend, rules);
  }
  return make_executor<executor, Backend, policy>(backend, rules, choices);
}

}  // namespace

template <class Backend>
std::unique_ptr<executor_base> make_tuned(executor_kind kind, const any_backend& backend, bool tiny,
                                          const scan::program& rules,
                                          const scan::options& choices) {
  const Backend& typed = *backend.target<Backend>();
  if (kind == executor_kind::starts)
    return make_executor<anchored::start_executor>(typed, rules, choices);
  if (kind == executor_kind::tokens)
    return make_executor<anchored::token_executor>(typed, rules, choices);
  if (kind == executor_kind::codes) return make_executor<transcoder>(typed, rules);
  if constexpr (!is_tiny<Backend>(tuning::standard)) {
    if (kind == executor_kind::perl_ends)
      return make_executor<perl::end_executor>(typed, rules, choices);
  }
  return tiny ? make_scanning<true>(kind, typed, rules, choices)
              : make_scanning<is_tiny<Backend>(tuning::standard)>(kind, typed, rules, choices);
}

template std::unique_ptr<executor_base> make_tuned<VYRE_TEST_BACKENDS>(executor_kind,
                                                                       const any_backend&, bool,
                                                                       const scan::program&,
                                                                       const scan::options&);

/// One of the policies above. A matcher's tests link its scanner for their prefilter.
using lent_policy =
    std::conditional_t<is_prebuilt<VYRE_TEST_BACKENDS> ||
                           is_tiny<VYRE_TEST_BACKENDS>(tuning::standard),
                       tiny_policy<VYRE_TEST_BACKENDS>, scan::default_policy<VYRE_TEST_BACKENDS>>;

}  // namespace vyre::test

namespace vyre::scan::detail {

template std::unique_ptr<executor>
compile_executor<executor, VYRE_TEST_BACKENDS, test::lent_policy>(const VYRE_TEST_BACKENDS&,
                                                                  const program&, const options&);

}  // namespace vyre::scan::detail
