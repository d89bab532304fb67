// The one way through a scan. A block, a piece of a stream and a column of records are all a
// `scan_input`, and `execute` is told what is wanted of its matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/core/launch.hpp>
#include <vyre/core/span.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>
#include <vyre/scan/detail/matches/fired_sink.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>
#include <vyre/scan/detail/text/column_view.hpp>
#include <vyre/scan/group_summary.hpp>
#include <vyre/scan/match.hpp>
#include <vyre/scan/work.hpp>

namespace vyre::scan::detail {

struct scan_input {
  text_view text;
  std::uint64_t first_offset = 0;  ///< What the list calls the byte at `text.begin`.
  piece_edges<std::byte> edges{};  ///< For a piece: two copies of its stream's state.
  column_view column{};            ///< For records that lie end to end in `text`.
};

/// At most one of `list`, `counts`, `fired` and `status`; with none, the matches are
/// only counted. All but `list` point to device memory.
struct scan_output {
  list_owner* list = nullptr;
  std::uint64_t* counts = nullptr;  ///< By rank. They are added to.
  fired_sink fired{};
  /// The list goes to `room` if it fits, and nothing waits for the device.
  scan_status* status = nullptr;
  span<match> room{};
};

/// One of these, for the rules of a column that no automaton runs.
struct column_additions {
  buffer<record_match>* list = nullptr;  ///< Flag H is left to the caller.
  std::uint64_t* counts = nullptr;
  fired_sink fired{};
};

/// What callers need to know of a plan and its kernels.
struct plan_facts {
  std::vector<group_summary> groups;
  unsigned lanes = 0;
  unsigned word_bits = 0;
  unsigned row_bytes = 0;  ///< For `text_view::of`.
  /// A stream's state holds the groups that its kept bytes cannot restore, and then a byte an id
  /// for flag H.
  std::uint64_t group_state_bytes = 0;
  std::uint64_t stream_state_bytes = 0;
  std::uint32_t stream_lag = 1;  ///< A stream's last bytes, which wait for what follows.
};

template <class Backend, class Policy>
class device_executor;

/// A program's plan on one backend, with its scratch memory.
class executor : public abstract_executor<executor_kind::ends, device_executor> {
 public:
  plan_facts facts;

  /// Returns the number of matches, for which it synchronises once. With `status` or `fired`
  /// it returns 0 without waiting, and after `is_reserved` it allocates nothing.
  virtual std::uint64_t execute(const scan_input& input, const scan_output& wanted) = 0;

  /// With `for_async`, the cache of lazy DFAs gets its full size at once.
  virtual void reserve(std::uint64_t text_bytes, bool for_async) = 0;
  [[nodiscard]] virtual bool is_reserved(std::uint64_t text_bytes) const = 0;
  [[nodiscard]] virtual std::uint64_t scratch_bytes() const = 0;

  // These four matter only for a program with Perl's syntax.
  /// It alone takes a column in `execute`, and the other rules' ends are then added.
  virtual executor& automata() { return *this; }
  virtual void add_to_column(const scan_input& /*input*/, const column_additions& /*wanted*/) {}
  /// Each throws if a rule rules that use out.
  virtual void require_async() const {}
  virtual const plan_facts& prepare_for_streams() { return facts; }

  virtual void count_work() = 0;
  [[nodiscard]] virtual work_report take_work() = 0;

  virtual void report_launches_to(vyre::detail::kernel_footprint* footprint) = 0;
};

}  // namespace vyre::scan::detail
