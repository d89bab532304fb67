// `vyre scan` over several ranks. A large file is cut into ranges, and other files are dealt out.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <vyre/mpi/detail/rules_fingerprint.hpp>
#include <vyre/mpi/file_range.hpp>

#include "mpi/any_range_scanner.hpp"
#include "mpi/ordered_output.hpp"
#include "mpi/roles.hpp"
#include "mpi/split_lines.hpp"
#include "scan/job.hpp"

namespace vyre::cli {
namespace {

class ranked_scan {
 public:
  ranked_scan(const peers& ranks, const scan_request& request, const common_options& options,
              output& out, console& messages)
      : ranks_{&ranks},
        format_{request.format},
        out_{ranks, out},
        job_{request, options, out_.own(), messages} {
    ranks.require_same(mpi::detail::fingerprint_of(job_.rules()).value, "the rules",
                       "they differ between the ranks", "give all of them the same");
    if (leads()) job_.list(scan_operands(request));
    share_the_list();
  }

  exit_status run(bool stats) {
    for (std::span<input> left = job_.inputs(); !left.empty();) {
      const auto is_dealt = [&](const input& next) {
        return is_for_any_rank(next) && !is_split(next);
      };
      const auto dealt =
          static_cast<std::size_t>(std::ranges::find_if_not(left, is_dealt) - left.begin());
      if (dealt != 0) {
        job_.scan_each(own_share(left.first(dealt)));
        out_.gather();
      } else if (is_for_any_rank(left.front())) {
        split(left.front().path);
      } else if (leads()) {
        job_.scan_each(left.first(1));
      }
      left = left.subspan(std::max<std::size_t>(dealt, 1));
    }
    add_up();
    if (!leads()) return exit_status::success;
    const exit_status status = job_.finish();
    out_.own().flush();
    if (stats) job_.print_stats();
    return status;
  }

 private:
  static constexpr std::uint64_t only_for_rank_0 = UINT64_MAX;

  [[nodiscard]] bool leads() const { return ranks_->rank() == 0; }

  /// Pipes, and the faults of the listing, are known to rank 0 alone.
  static bool is_for_any_rank(const input& next) { return next.size && !next.fault; }

  [[nodiscard]] bool is_split(const input& next) {
    // Below the first, the files of /sys claim more than they hold.
    const std::uint64_t least =
        job_.inputs().size() == 1 ? std::uint64_t{64} << 10U : std::uint64_t{64} << 20U;
    const bool has_starts = format_ == scan_format::spans || format_ == scan_format::tokens;
    return !has_starts && !next.path.ends_with(".zst") && next.size > least;
  }

  void share_the_list() {
    std::string paths;
    std::vector<std::uint64_t> sizes;
    for (const input& next : job_.inputs()) {
      paths += next.path + '\0';
      sizes.push_back(is_for_any_rank(next) ? *next.size : only_for_rank_0);
    }
    ranks_->broadcast(paths);
    ranks_->broadcast(sizes);
    if (leads()) return;
    const char* path = paths.c_str();
    for (const std::uint64_t size : sizes) {
      input& next = job_.inputs().emplace_back(input{path});
      if (size != only_for_rank_0) next.size = size;
      path += next.path.size() + 1;
    }
  }

  /// A file goes to the rank whose share of the bytes it begins in.
  [[nodiscard]] std::span<input> own_share(std::span<input> files) const {
    constexpr std::uint64_t cost_of_opening = 4096;
    std::vector<std::uint64_t> starts{0};
    for (const input& next : files) starts.push_back(starts.back() + *next.size + cost_of_opening);
    const auto first_file_of = [&](int rank) {
      const std::uint64_t byte = mpi::detail::share_start(starts.back(), rank, ranks_->size());
      return files.begin() + (std::ranges::lower_bound(starts, byte) - starts.begin());
    };
    return {first_file_of(ranks_->rank()), first_file_of(ranks_->rank() + 1)};
  }

  void split(const std::string& path) {
    if (leads()) return job_.attempt(path, [&] { return scan_together(path); });
    try {
      scan_together(path);
    } catch (const error& failure) {
      // Rank 0 has it too, and reports it.
      if (!spares_other_inputs(failure)) throw;
      out_.discard();
    }
  }

  /// A closed output keeps its type on the rank that has it, since it needs no message.
  std::uint64_t scan_together(const std::string& path) {
    bool is_closed = false;
    try {
      return ranks_->guard([&] {
        try {
          return scan_in_ranges(path);
        } catch (const output_closed&) {
          is_closed = true;
          throw;
        }
      });
    } catch (const error&) {
      if (is_closed) throw output_closed{};
      throw;
    }
  }

  std::uint64_t scan_in_ranges(const std::string& path) {
    auto& scanner = dynamic_cast<any_range_scanner&>(job_.scanner());
    mpi::file_range range{MPI_COMM_WORLD, path};
    scan_tally& tally = job_.tally();
    if (format_ == scan_format::count) {
      const std::vector<std::uint64_t> counts = scanner.count_in_ranges(range);
      if (leads()) std::ranges::transform(counts, tally.by_id, tally.by_id.begin(), std::plus{});
    } else {
      std::vector<scan::match> matches = scanner.find_in_ranges(range);
      tally.matches += matches.size();
      if (format_ == scan_format::lines) {
        print_split_lines(*ranks_, path, range, std::move(matches), out_.own());
      } else {
        job_.writer_for(path)->write({{}, matches});
      }
      out_.gather();
    }
    return ranks_->greatest(range.offset() + range.size().value_or(0));
  }

  void add_up() {
    scan_tally& tally = job_.tally();
    std::vector<std::uint64_t> sums{tally.scanned, tally.failed, tally.batches, tally.bytes,
                                    tally.matches};
    ranks_->combine(sums, MPI_SUM);
    ranks_->combine(tally.by_id, MPI_SUM);
    tally = {sums[0], sums[1], sums[2], sums[3], sums[4], std::move(tally.by_id)};
  }

  const peers* ranks_;
  scan_format format_;
  ordered_output out_;
  scan_job job_;
};

}  // namespace

exit_status scan_on_ranks(const peers& ranks, const scan_request& request,
                          const common_options& options, output& out, console& messages) {
  check_scan_request(request);
  return ranked_scan{ranks, request, options, out, messages}.run(options.stats);
}

}  // namespace vyre::cli
