// `vyre scan` over several ranks. A large file is cut into ranges, and other files are dealt out.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <vyre/io/detail/compression.hpp>
#include <vyre/io/detail/file_source.hpp>
#include <vyre/io/detail/source_slice.hpp>
#include <vyre/mpi/detail/rules_fingerprint.hpp>
#include <vyre/mpi/file_range.hpp>
#include <vyre/mpi/range_scanner.hpp>

#include "mpi/ordered_output.hpp"
#include "mpi/roles.hpp"
#include "mpi/split_lines.hpp"
#include "scan/command.hpp"
#include "scan/group_scanner.hpp"
#include "scan/job.hpp"

namespace vyre::cli {
namespace {

class ranked_scan {
 public:
  ranked_scan(const peers& ranks, const scan_request& request, const common_options& options,
              output& out, console& messages)
      : ranks_{&ranks},
        request_{&request},
        threads_{options.threads},
        out_{ranks, out},
        job_{request, options, out_.own(), messages} {
    mpi::detail::fingerprint rules;
    for (const compiled_group& group : job_.compiled().groups) {
      rules.add(mpi::detail::fingerprint_of(group.rules).value);
    }
    if (const auto matched = job_.prepared().matcher_rules(); !matched.empty())
      rules.add(mpi::detail::fingerprint_of(scan::detail::perl::parse_rules(matched)).value);
    ranks.require_same(rules.value, "the rules", "they differ between the ranks",
                       "give all of them the same");
    ranks.require_same(fingerprint_of_output(), "", "the ranks were given different work",
                       "start all of them with the same subcommand and options");
    if (leads()) {
      input_listing listing{scan_operands(request), request.walk};
      job_.list(listing);
    }
    share_the_list();
  }

  exit_status run(bool stats) {
    for (std::span<input> left = job_.inputs(); !left.empty();) {
      const auto is_dealt = [&](const input& next) { return way_of(next) == way::dealt; };
      const auto dealt =
          static_cast<std::size_t>(std::ranges::find_if_not(left, is_dealt) - left.begin());
      if (dealt != 0) {
        job_.scan_each(own_share(left.first(dealt)));
        out_.gather();
      } else if (way_of(left.front()) == way::split) {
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
  enum class way : std::uint8_t { rank_0, dealt, split };

  [[nodiscard]] bool leads() const { return ranks_->rank() == 0; }

  [[nodiscard]] way way_of(const input& next) {
    return ways_[static_cast<std::size_t>(&next - job_.inputs().data())];
  }

  /// What decides the collectives, besides the rules.
  [[nodiscard]] std::uint64_t fingerprint_of_output() const {
    const line_selection& selection = request_->selection;
    mpi::detail::fingerprint options;
    options.add(request_->summary, request_->by_line, request_->raw, selection.invert,
                selection.most, selection.has_context(), request_->only_matching,
                request_->with_groups, request_->passthru, request_->replacement.has_value());
    options.add_text(request_->replacement.value_or(""));
    return options.value;
  }

  /// Whether some results are Perl's matches, each of which depends on where the one before ended.
  [[nodiscard]] bool chains_matches() const {
    return job_.prepared().matcher || !job_.compiled().overlapping.empty();
  }

  /// Whether each rank can take some lines of a file for a text of its own.
  [[nodiscard]] bool splits_at_lines() const {
    const prepared_scan& scan = job_.prepared();
    if (!chains_matches()) return scan.compiled.by_line();
    const auto keeps_to_lines = [](const compiled_group& group) {
      return group.rules.single_match_ids().empty() &&
             scan::detail::cuts_allowed_by(group.rules.source()) == line_cuts::after_lines;
    };
    return (!scan.matcher || scan.matcher->cuts() == line_cuts::after_lines) &&
           std::ranges::all_of(scan.compiled.groups, keeps_to_lines);
  }

  /// Whether the results for a file can be put together from those for its parts.
  [[nodiscard]] bool can_split() const {
    const scan_format format = request_->format;
    if (request_->selection.most != unlimited || format == scan_format::tokens) return false;
    if (splits_at_lines_ || chains_matches() || job_.compiled().has_perl_syntax())
      return splits_at_lines_;
    // A range may begin inside a character, and a rank sees only some matches of its first line.
    return !job_.compiled().groups.front().encoding && !request_->selection.invert &&
           format != scan_format::spans && format != scan_format::rules;
  }

  /// On rank 0, which alone knows of pipes and of the faults of the listing.
  [[nodiscard]] way choose_way(const input& next) {
    // Context needs to know whether any lines came before, and -q whether to go on.
    const bool is_serial =
        request_->selection.has_context() || request_->summary == summary::nothing;
    if (!next.size || next.fault || is_serial) return way::rank_0;
    // Below the first, the files of /sys claim more than they hold.
    const std::uint64_t least =
        job_.inputs().size() == 1 ? std::uint64_t{64} << 10U : std::uint64_t{64} << 20U;
    if (next.size <= least || !can_split() || io::detail::compression_named(next.path) != nullptr) {
      return way::dealt;
    }
    try {
      const bool is_as_stored = io::open_file(next.path, job_.decoding())->size() == next.size;
      return is_as_stored ? way::split : way::dealt;
    } catch (const error&) {
      return way::rank_0;  // It is reported in its turn.
    }
  }

  void share_the_list() {
    std::string paths;
    std::vector<std::uint64_t> sizes;
    for (const input& next : job_.inputs()) {
      paths += next.path + '\0';
      sizes.push_back(next.size.value_or(0));
      ways_.push_back(choose_way(next));
    }
    ranks_->broadcast(paths);
    ranks_->broadcast(sizes);
    ranks_->broadcast(ways_);
    if (leads()) return;
    const char* path = paths.c_str();
    for (const std::uint64_t size : sizes) {
      path += job_.inputs().emplace_back(input{.path = path, .size = size}).path.size() + 1;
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
  scan_outcome scan_together(const std::string& path) {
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

  scan_outcome scan_in_ranges(const std::string& path) {
    mpi::file_range range{MPI_COMM_WORLD, path};
    std::vector<std::uint64_t> results{splits_at_lines_ ? scan_own_lines(path, range)
                                                        : scan_as_one_block(path, range)};
    out_.gather();
    ranks_->combine(results, MPI_SUM);
    return {ranks_->greatest(range.offset() + range.size().value_or(0)), results[0]};
  }

  /// Subjects that are lines need nothing from the rank before.
  std::uint64_t scan_own_lines(const std::string& path, const mpi::file_range& range) {
    const line_share lines = share_lines(*ranks_, path, range, request_->numbers_lines());
    io::detail::file_source file{path};
    io::detail::source_slice own{file, lines.first.offset, lines.end - lines.first.offset};
    // An input that fails on any rank is left out of the counts.
    std::vector<std::uint64_t>& counts = job_.tally().by_id;
    const std::vector<std::uint64_t> earlier = counts;
    try {
      const std::uint64_t results = job_.scan_source(path, own, lines.first).results;
      ranks_->meet();
      return results;
    } catch (const error&) {
      std::ranges::copy(earlier, counts.begin());
      throw;
    }
  }

  std::uint64_t scan_as_one_block(const std::string& path, mpi::file_range& range) {
    if (!ranges_) {
      ranges_.emplace(MPI_COMM_WORLD, dynamic_cast<group_scanner&>(job_.scanner()).scanner(),
                      mpi::range_options{{.threads = threads_}});
    }
    scan_tally& tally = job_.tally();
    if (request_->format == scan_format::count) {
      const std::vector<std::uint64_t> counts = ranges_->count_by_id(range);
      if (leads()) std::ranges::transform(counts, tally.by_id, tally.by_id.begin(), std::plus{});
      return 0;
    }
    std::vector<scan::match> matches = ranges_->find_all(range);
    tally.matches += matches.size();
    if (ranks_->greatest(matches.size()) == 0) return 0;
    if (request_->format != scan_format::lines) {
      const std::unique_ptr<match_writer> writer = job_.writer_for(path);
      writer->write({{}, matches});
      return writer->finish();
    }
    const line_share lines = share_lines(*ranks_, path, range, request_->numbers_lines());
    const std::unique_ptr<match_writer> writer = job_.writer_for(path, lines.first);
    write_split_lines(*ranks_, path, lines, std::move(matches), *writer);
    return writer->finish();
  }

  void add_up() {
    scan_tally& tally = job_.tally();
    std::vector<std::uint64_t> sums{tally.scanned, tally.failed,  tally.batches,
                                    tally.bytes,   tally.matches, tally.results};
    ranks_->combine(sums, MPI_SUM);
    ranks_->combine(tally.by_id, MPI_SUM);
    std::tie(tally.scanned, tally.failed, tally.batches, tally.bytes, tally.matches,
             tally.results) = std::tie(sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]);
  }

  const peers* ranks_;
  const scan_request* request_;
  unsigned threads_;
  ordered_output out_;
  scan_job job_;
  bool splits_at_lines_ = splits_at_lines();
  std::optional<mpi::range_scanner<any_backend>> ranges_;
  std::vector<way> ways_;  // By input.
};

}  // namespace

exit_status scan_on_ranks(const peers& ranks, const scan_request& request,
                          const common_options& options, output& out, console& messages) {
  check_scan_request(request);
  return ranked_scan{ranks, request, options, out, messages}.run(options.stats);
}

}  // namespace vyre::cli
