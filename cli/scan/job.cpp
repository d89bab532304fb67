#include "scan/job.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <exception>
#include <iterator>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/memory_source.hpp>
#include <vyre/io/detail/piece_ring.hpp>
#include <vyre/io/read_file.hpp>

#include "byte_size.hpp"
#include "memory_errors.hpp"
#include "scan/perl/byte_order_mark.hpp"
#include "scan/plan_report.hpp"
#include "scan/sample.hpp"
#include "stats.hpp"

namespace vyre::cli {
namespace {

/// Stops the reading of an input whose writer has enough.
struct has_read_enough : std::exception {};

std::uint64_t feed_whole(text_feed& feed, io::source& input) {
  const std::uint64_t size = feed.feed(input);
  feed.finish();
  return size;
}

}  // namespace

bool spares_other_inputs(const error& failure) {
  return failure.code() == errc::io || failure.code() == errc::limit_exceeded ||
         is_lack_of_memory(failure);
}

scan_job::scan_job(const scan_request& request, const common_options& options, output& out,
                   console& messages)
    : request_{&request},
      out_{&out},
      messages_{&messages},
      scan_{prepare_scan(request, options, messages, clock_)},
      batch_{piece_bytes(), io::detail::reading_threads(options.threads)},
      tally_{.by_id =
                 std::vector<std::uint64_t>(compiled().ids.size() + scan_.matcher_rules().size())},
      results_{request, scan_, out, tally_.by_id} {}

void scan_job::list(input_listing& listing) {
  clock_.enter("read");
  messages_->set_activity("listing the files");
  input_list listed = listing.take();
  inputs_ = std::move(listed.inputs);
  links_passed_over_ = listed.links_passed_over;
  std::uint64_t bytes = 0;
  for (const input& next : inputs_) bytes += next.size.value_or(0);
  if (scan_.scanner) scan_.scanner->expect(bytes);
  if (scan_.matcher) scan_.matcher->expect(bytes);
}

void scan_job::tune() {
  if (!scan_.scanner) return;  // A matcher has no plans to choose among.
  // A CPU takes long over the slow candidates, and needs little text to be busy.
  constexpr std::uint64_t bytes_for_each_core = std::uint64_t{256} << 10U;
  const backend_traits traits = scan_.scanner->report().traits;
  const std::uint64_t most =
      traits.lanes == 1 ? bytes_for_each_core * traits.multiprocessors : unlimited;
  messages_->set_activity("reading a sample");
  const std::string sample = take_sample(inputs_, std::min(piece_bytes(), most), decoding());
  clock_.enter("tune");
  messages_->set_activity("tuning on " + format_byte_size(sample.size()));
  try {
    scan_.tuning = scan_.scanner->tune(sample);
  } catch (const error& failure) {
    if (!is_lack_of_memory(failure)) throw;
    throw restated(failure, "--tune", "raise --memory-limit, or leave out --tune");
  }
}

exit_status scan_job::explain() {
  for (const input& next : inputs_) {
    if (next.fault) report(*next.fault);
  }
  for (const std::string& line : describe_plan(scan_)) out_->print(line, '\n');
  return tally_.failed != 0 ? exit_status::failure : exit_status::success;
}

void scan_job::scan_each(std::span<input> some) {
  while (!some.empty()) {
    if (has_enough()) return;
    const std::size_t joined = join_batch(some);
    if (joined == 0 || batch_.is_full()) scan_batch();
    input& next = some.front();
    if (joined == 0 && !has_enough()) attempt(next.path, [&] { return scan_alone(next); });
    some = some.subspan(std::max<std::size_t>(joined, 1));
  }
  scan_batch();
}

exit_status scan_job::finish() {
  clock_.enter("write");
  tally_.results += results_.print_counts();
  if (request_->format == scan_format::count) tally_.matches = tally_.results;
  if (has_enough()) return exit_status::success;
  if (links_passed_over_ != 0) {
    out_->flush();
    messages_->print_line(fmt::format(
        "vyre: warning: passed over {} link{} inside folders. Fix: use --follow to scan "
        "where links lead.",
        links_passed_over_, links_passed_over_ == 1 ? "" : "s"));
  }
  if (tally_.failed != 0) return exit_status::failure;
  return tally_.results != 0 ? exit_status::success : exit_status::nothing_found;
}

void scan_job::print_stats() {
  std::vector<std::string> lines = describe_plan(scan_);
  std::ranges::move(describe_work(scan_), std::back_inserter(lines));
  lines.push_back(fmt::format("inputs: scanned {}, failed {}, bytes {}, matches {}, batches {}",
                              tally_.scanned, tally_.failed, tally_.bytes, tally_.matches,
                              tally_.batches));
  print_statistics(*messages_, lines, clock_, scan_.report());
}

std::string_view scan_job::remedy_for(const error& failure) const {
  if (!is_lack_of_memory(failure)) return remedy_of(failure);
  if (request_->format == scan_format::tokens)
    return "an input is cut into tokens whole, so raise --memory-limit or split it";
  if ((scan_.matcher && scan_.matcher->cuts() == line_cuts::none) ||
      compiled().takes_inputs_whole()) {
    return request_->multiline
               ? "under -U an input is matched whole, so use --lines instead, or raise "
                 "--memory-limit"
               : "an input is matched whole where a rule can see past a line, so add --lines, or "
                 "raise --memory-limit";
  }
  return "raise --memory-limit";
}

io::decoding scan_job::decoding() const {
  if (request_->raw) return io::decoding::none;
  return request_->tells_lines() && !keeps_marks() ? io::decoding::text : io::decoding::decompress;
}

bool scan_job::counts_without_list() const {
  return request_->format == scan_format::count && compiled().first_in_line.empty() &&
         compiled().overlapping.empty();
}

/// Whether an input's results depend only on which rules match in it, and not on where.
bool scan_job::asks_only_which_rules() const {
  if (request_->format == scan_format::rules) return !request_->by_line;
  return request_->summary != summary::none && request_->summary != summary::line_count &&
         !request_->selection.invert;
}

/// Under -q, as in grep, one selected line settles the exit status.
bool scan_job::has_enough() const {
  return request_->summary == summary::nothing && tally_.results != 0;
}

void scan_job::announce(std::string_view path, std::uint64_t more_bytes) {
  const bool someone_types = path == io::detail::standard_input && isatty(STDIN_FILENO) != 0;
  messages_->set_activity(someone_types
                              ? ""
                              : fmt::format("input {} of {}, {} done: scanning {}",
                                            tally_.scanned + tally_.failed + 1, inputs_.size(),
                                            format_byte_size(tally_.bytes + more_bytes), path));
}

void scan_job::report(const error& failure) {
  out_->flush();
  messages_->print_error(failure);
  ++tally_.failed;
}

void scan_job::conclude(std::string_view path, scan_outcome outcome) {
  ++tally_.scanned;
  tally_.bytes += outcome.bytes;
  tally_.results += outcome.results;
  results_.print_summary(path, outcome.results);
}

void scan_job::attempt(const std::string& path, const std::function<scan_outcome()>& scan_input) {
  clock_.enter("scan");
  announce(path);
  try {
    conclude(path, scan_input());
  } catch (const error& failure) {
    if (!spares_other_inputs(failure)) throw;
    report(failure.code() == errc::io ? failure : restated(failure, path, remedy_for(failure)));
  }
  out_->flush();
}

scan_outcome scan_job::scan_alone(input& next) {
  if (next.fault) throw error{*next.fault};
  const std::unique_ptr<io::source> source =
      next.opened ? std::move(next.opened) : io::open_file(next.path, decoding());
  return scan_source(next.path, *source);
}

scan_outcome scan_job::scan_source(const std::string& path, io::source& source,
                                   text_origin origin) {
  if (scan_.matcher) return match_source(path, source, origin);
  if (counts_without_list())
    return {feed_whole(*scan_.scanner->open_count(tally_.by_id, origin.offset), source)};
  const std::unique_ptr<match_writer> writer = writer_for(path, origin);
  std::uint64_t bytes = 0;
  if (request_->format == scan_format::tokens) {
    const std::string text = io::detail::read_whole(source, "", scan_.report().most_whole_bytes());
    scan_.scanner->tokenize(
        text, [&](std::span<const scan::match_span> tokens) { write(*writer, {{}, {}, tokens}); });
    bytes = text.size();
  } else if (request_->format == scan_format::rules && !request_->by_line) {
    const std::span<const std::uint32_t> ids = compiled().ids;
    std::vector<std::uint64_t> counts(ids.size());
    bytes = feed_whole(*scan_.scanner->open_count(counts, origin.offset), source);
    std::vector<scan::match> fired;
    for (std::size_t rank = 0; rank < ids.size(); ++rank) {
      if (counts[rank] != 0) fired.push_back({bytes, ids[rank]});
    }
    write(*writer, {{}, fired});
  } else if (!writer->has_enough()) {
    try {
      const auto take = [&](const scanned_part& part) {
        write(*writer, part);
        announce(path, bytes += part.text.size());
        if (writer->has_enough()) throw has_read_enough{};
      };
      feed_whole(*scan_.scanner->open_list(take, origin.offset), source);
    } catch (const has_read_enough&) {
      return {bytes, writer->finish()};
    }
  }
  return {bytes, writer->finish()};
}

// Flushed each time, since the next part of a pipe may be long in coming.
void scan_job::write(match_writer& writer, const scanned_part& part) {
  clock_.enter("write");
  writer.write(part);
  out_->flush();
  tally_.matches += std::max(part.matches.size(), part.spans.size());
  clock_.enter("scan");
}

/// How many of `next` are now in the batch. A failure is left in its input, to be reported in turn.
std::size_t scan_job::join_batch(std::span<input> next) {
  if (request_->format == scan_format::tokens || inputs_.size() == 1) return 0;
  clock_.enter("read");
  if (batch_.size() == 0) announce(next.front().path);
  try {
    return batch_.add(next, decoding());
  } catch (const error& failure) {
    next.front().fault = failure;
    return 0;
  }
}

void scan_job::scan_batch() {
  if (batch_.size() == 0) return;
  clock_.enter("scan");
  // Alone, a file can be cut as small as its matches need, and a fault is its own.
  if (!scan_batch_at_once()) {
    for (std::size_t index = 0; index < batch_.size(); ++index) {
      io::detail::memory_source source{batch_.text(index)};
      attempt(batch_.path(index), [&] { return scan_source(batch_.path(index), source); });
    }
  }
  batch_.clear(piece_bytes());
}

/// Returns false, and has then printed and counted nothing, if the files must go one by one.
bool scan_job::scan_batch_at_once() {
  for (std::size_t index = 0; keeps_marks() && index < batch_.size(); ++index) {
    if (has_byte_order_mark(batch_.text(index))) return false;
  }
  try {
    const found_matches found = scan_.matcher ? scan_.matcher->find(batch_) : found_matches{};
    if (scan_.scanner && counts_without_list()) {
      scan_.scanner->count(batch_, results_.scanner_counts());
      tally_.scanned += batch_.size();
      tally_.bytes += batch_.bytes().size();
    } else if (scan_.scanner) {
      write_batch(asks_only_which_rules() ? scan_.scanner->fired(batch_)
                                          : scan_.scanner->find_all(batch_));
    }
    if (scan_.matcher) write_batch(found);
  } catch (const error& failure) {
    if (!is_lack_of_memory(failure) && failure.code() != errc::limit_exceeded) throw;
    return false;
  }
  ++tally_.batches;
  return true;
}

void scan_job::write_batch(const batch_matches& found) {
  clock_.enter("write");
  std::vector<scan::match> matches;
  std::vector<scan::match_span> spans;
  auto next = found.begin();
  for (std::size_t record = 0; record < batch_.size(); ++record, matches.clear(), spans.clear()) {
    for (; next != found.end() && next->record == record; ++next) {
      matches.push_back({next->span.end, next->span.id});
      if (request_->format == scan_format::spans) spans.push_back(next->span);
    }
    scan_outcome outcome{batch_.text(record).size()};
    if (!matches.empty() || request_->selection.invert) {
      const std::unique_ptr<match_writer> writer = writer_for(batch_.path(record));
      writer->write({batch_.text(record), matches, spans});
      outcome.results = writer->finish();
    }
    conclude(batch_.path(record), outcome);
  }
  out_->flush();
  tally_.matches += found.size();
}

}  // namespace vyre::cli
