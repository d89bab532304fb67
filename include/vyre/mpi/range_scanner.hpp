// Scans one text of which each rank has a range, with the matches of one block.
#pragma once

#include <mpi.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <vyre/core/backend.hpp>
#include <vyre/core/detail/checked.hpp>
#include <vyre/io/host_scanner.hpp>
#include <vyre/mpi/detail/handover.hpp>
#include <vyre/mpi/detail/peers.hpp>
#include <vyre/mpi/detail/range_reader.hpp>
#include <vyre/mpi/detail/rules_fingerprint.hpp>
#include <vyre/scan.hpp>

namespace vyre::mpi {

struct range_options {
  io::host_options host{};
  /// How much of its tail a rank scans first, to guess the next one's state. A match that is longer
  /// and crosses to the next rank costs another round. It never changes the results.
  std::uint64_t warm_up_bytes = std::uint64_t{256} << 10U;
};

/// Both scans are collective. The text is the ranks' ranges in their order, and any may be empty. A
/// `Range` is an `io::source` that has a size, or host memory. The scanner must have the same rules
/// and plan on every rank, outlive this object, and stay where it is.
template <backend_handle Backend, class Policy = scan::default_policy<Backend>>
class range_scanner {
 public:
  range_scanner(MPI_Comm communicator, scan::scanner<Backend, Policy>& scanner,
                const range_options& choices = {})
      : ranks_{communicator},
        scanner_{&scanner},
        host_{scanner, choices.host},
        warm_up_bytes_{vyre::detail::max<std::uint64_t>(choices.warm_up_bytes, 1)} {}

  /// This rank's part of the sorted list, in host memory. Ends count from the start of the text. As
  /// in a stream, those in the last two bytes of a range, or with Perl's syntax the last 257, may
  /// be in a later rank's part.
  template <class Range>
  [[nodiscard]] std::vector<scan::match> find_all(Range&& range) {
    const trace_range traced = scanner_->backend().trace("vyre::mpi::range_scanner::find_all");
    return ranks_.guard([&] {
      auto legs = settle<detail::match_list>(detail::range_text{range});
      std::size_t total = 0;
      for (const auto& leg : legs) total += leg.found.size();
      detail::match_list all;
      all.reserve(total);
      for (auto& leg : legs) {
        const detail::match_list found = std::move(leg.found);
        all.insert(all.end(), found.begin(), found.end());
      }
      keep_first_matches(all);
      return all;
    });
  }

  /// The matches of the whole text for each of the program's `ids()`, on every rank.
  template <class Range>
  [[nodiscard]] std::vector<std::uint64_t> count_by_id(Range&& range) {
    const trace_range traced = scanner_->backend().trace("vyre::mpi::range_scanner::count_by_id");
    return ranks_.guard([&] {
      const std::span<const std::uint32_t> ids = scanner_->rules().ids();
      detail::id_counts counts(ids.size());
      for (const auto& leg : settle<detail::id_counts>(detail::range_text{range})) {
        for (std::size_t index = 0; index < counts.size(); ++index)
          counts[index] += leg.found[index];
      }
      ranks_.combine(counts, MPI_SUM);
      for (const std::uint32_t id : scanner_->rules().single_match_ids()) {
        std::uint64_t& count = counts[std::ranges::lower_bound(ids, id) - ids.begin()];
        count = std::min<std::uint64_t>(count, 1);
      }
      return counts;
    });
  }

 private:
  template <class Findings>
  std::vector<detail::leg<Findings>> settle(const detail::range_text& text) {
    // A snapshot means the same only under the same plan.
    ranks_.require_same(plan_fingerprint(), "the scanner",
                        "its rules or its plan differ between the ranks",
                        "give all the same rules, options and kind of device, and tune none");
    ranks_.require_same(std::is_same_v<Findings, detail::match_list>, "the scan",
                        "some ranks list the matches and others count them",
                        "make the same call on every rank");
    const std::vector<std::uint64_t> sizes = ranks_.collect(text.size());
    std::uint64_t offset = 0;
    for (int rank = 0; rank < ranks_.rank(); ++rank) offset += sizes[rank];
    using reader_type = detail::range_reader<Backend, Policy>;
    reader_type reader{*scanner_, host_, text, offset, ranks_.rank() + 1 == ranks_.size()};
    return detail::handover<reader_type, Findings>{ranks_, reader, sizes[ranks_.rank()],
                                                   warm_up_bytes_}
        .settle();
  }

  [[nodiscard]] std::uint64_t plan_fingerprint() const {
    detail::fingerprint plan = detail::fingerprint_of(scanner_->rules());
    const scan::detail::plan_facts& facts = scanner_->executor().facts;
    plan.add(facts.lanes, facts.word_bits, facts.stream_state_bytes);
    for (const scan::group_summary& group : scanner_->plan()) {
      plan.add_text(group.description);
      for (const std::uint32_t id : group.ids) plan.add(id);
    }
    return plan.value;
  }

  /// Leaves each rule with flag H only its first match, on the lowest rank that has one.
  void keep_first_matches(detail::match_list& list) const {
    const std::span<const std::uint32_t> ids = scanner_->rules().single_match_ids();
    if (ids.empty()) return;
    constexpr std::uint32_t nobody = UINT32_MAX;
    const auto own = static_cast<std::uint32_t>(ranks_.rank());
    std::vector<std::uint32_t> keepers(ids.size(), nobody);
    const auto keeper_of = [&](const scan::match& found) -> std::uint32_t* {
      const auto place = std::lower_bound(ids.begin(), ids.end(), found.id);
      return place != ids.end() && *place == found.id ? &keepers[place - ids.begin()] : nullptr;
    };
    for (const scan::match& found : list) {
      if (std::uint32_t* keeper = keeper_of(found)) *keeper = own;
    }
    ranks_.combine(keepers, MPI_MIN);
    std::size_t kept = 0;
    for (const scan::match& found : list) {
      std::uint32_t* keeper = keeper_of(found);
      if (keeper == nullptr || std::exchange(*keeper, nobody) == own) list[kept++] = found;
    }
    list.resize(kept);
  }

  detail::peers ranks_;
  scan::scanner<Backend, Policy>* scanner_;
  io::host_scanner<Backend, Policy> host_;
  std::uint64_t warm_up_bytes_;
};

}  // namespace vyre::mpi
