#include "scan/job.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/memory_source.hpp>
#include <vyre/io/read_file.hpp>

#include "byte_size.hpp"
#include "host_memory.hpp"
#include "memory_errors.hpp"
#include "scan/sample.hpp"
#include "stats.hpp"

namespace vyre::cli {

bool spares_other_inputs(const error& failure) {
  return failure.code() == errc::io || is_lack_of_memory(failure);
}

scan_job::scan_job(const scan_request& request, const common_options& options, output& out,
                   console& messages)
    : format_{request.format},
      out_{&out},
      messages_{&messages},
      scan_{prepare_scan(request, options, messages, clock_)},
      batch_{piece_bytes()},
      tally_{.by_id = std::vector<std::uint64_t>(scan_.rules.ids().size())} {}

void scan_job::list(std::span<const std::string> operands) {
  clock_.enter("read");
  messages_->set_activity("listing the files");
  inputs_ = list_inputs(operands);
}

void scan_job::tune() {
  // A CPU takes long over the slow candidates, and needs little text to be busy.
  constexpr std::uint64_t bytes_for_each_core = std::uint64_t{256} << 10U;
  const backend_traits traits = scan_.scanner->report().traits;
  const std::uint64_t most =
      traits.lanes == 1 ? bytes_for_each_core * traits.multiprocessors : unlimited;
  messages_->set_activity("reading a sample");
  const std::string sample = take_sample(inputs_, std::min(piece_bytes(), most));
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
  for (input& next : some) {
    if (join_batch(next)) continue;
    scan_batch();
    attempt(next.path, [&] { return scan_alone(next); });
  }
  scan_batch();
}

exit_status scan_job::finish() {
  clock_.enter("write");
  for (std::size_t rank = 0; rank < tally_.by_id.size(); ++rank) {
    if (tally_.by_id[rank] != 0)
      out_->print(scan_.rules.ids()[rank], '\t', tally_.by_id[rank], '\n');
    tally_.matches += tally_.by_id[rank];
  }
  if (tally_.failed != 0) return exit_status::failure;
  return tally_.matches != 0 ? exit_status::success : exit_status::nothing_found;
}

void scan_job::print_stats() {
  std::vector<std::string> lines = describe_plan(scan_);
  lines.push_back(fmt::format("inputs: scanned {}, failed {}, bytes {}, matches {}, batches {}",
                              tally_.scanned, tally_.failed, tally_.bytes, tally_.matches,
                              tally_.batches));
  print_statistics(*messages_, lines, clock_, scan_.scanner->report());
}

/// For a batch or a sample, as much as the library streams at once.
std::uint64_t scan_job::piece_bytes() const {
  return std::min(std::uint64_t{32} << 20U, scan_.scanner->report().budget / 16);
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

void scan_job::attempt(const std::string& path, const std::function<std::uint64_t()>& scan_input) {
  clock_.enter("scan");
  announce(path);
  try {
    tally_.bytes += scan_input();
    ++tally_.scanned;
  } catch (const error& failure) {
    if (!spares_other_inputs(failure)) throw;
    if (failure.code() == errc::io) return report(failure);
    if (format_ != scan_format::tokens)
      return report(restated(failure, path, "raise --memory-limit"));
    report(restated(failure, path,
                    "an input is cut into tokens whole, so raise --memory-limit or split it"));
  }
  out_->flush();
}

std::uint64_t scan_job::scan_alone(input& next) {
  if (next.fault) throw error{*next.fault};
  const std::unique_ptr<io::source> source =
      next.opened ? std::move(next.opened) : io::open_file(next.path);
  return scan_source(next.path, *source);
}

std::uint64_t scan_job::scan_source(const std::string& path, io::source& source) {
  if (format_ == scan_format::count) return scan_.scanner->count(source, tally_.by_id);
  const auto print_spans = [&](std::span<const scan::match_span> spans) {
    write(spans.size(), [&] { write_spans(*out_, column_for(path), spans); });
  };
  if (format_ == scan_format::spans) return scan_.scanner->find_spans(source, print_spans);
  if (format_ == scan_format::tokens) {
    const std::uint64_t most = std::min(scan_.scanner->report().budget, max_input_bytes());
    const std::string text = io::detail::read_whole(source, "", most);
    scan_.scanner->tokenize(text, print_spans);
    return text.size();
  }
  const std::unique_ptr<match_writer> writer = writer_for(path);
  std::uint64_t bytes = 0;
  scan_.scanner->find_all(source, [&](const scanned_part& part) {
    write(part.matches.size(), [&] { writer->write(part); });
    announce(path, bytes += part.text.size());
  });
  writer->finish();
  return bytes;
}

// Flushed each time, since the next part of a pipe may be long in coming.
void scan_job::write(std::size_t matches, const std::function<void()>& print) {
  clock_.enter("write");
  print();
  out_->flush();
  tally_.matches += matches;
  clock_.enter("scan");
}

/// Whether `next` is now in the batch. A failure is left in it, to be reported in its turn.
bool scan_job::join_batch(input& next) {
  const bool has_starts = format_ == scan_format::spans || format_ == scan_format::tokens;
  if (has_starts || inputs_.size() == 1 || next.fault) return false;
  if (batch_.is_full()) scan_batch();
  clock_.enter("read");
  if (batch_.size() == 0) announce(next.path);
  try {
    return batch_.try_add(next);
  } catch (const error& failure) {
    next.fault = failure;
    return false;
  }
}

void scan_job::scan_batch() {
  if (batch_.size() == 0) return;
  clock_.enter("scan");
  try {
    if (format_ == scan_format::count) {
      scan_.scanner->count(batch_, tally_.by_id);
    } else {
      const std::vector<scan::record_match> found = scan_.scanner->find_all(batch_);
      write(found.size(), [&] { write_batch(found); });
    }
    ++tally_.batches;
    tally_.scanned += batch_.size();
    tally_.bytes += batch_.bytes().size();
  } catch (const error& failure) {
    if (!is_lack_of_memory(failure)) throw;
    // As streams, the files can be cut as small as their matches need.
    for (std::size_t index = 0; index < batch_.size(); ++index) {
      io::detail::memory_source source{batch_.text(index)};
      attempt(batch_.path(index), [&] { return scan_source(batch_.path(index), source); });
    }
  }
  batch_.clear();
}

void scan_job::write_batch(std::span<const scan::record_match> found) {
  std::vector<scan::match> matches;
  for (auto next = found.begin(); next != found.end(); matches.clear()) {
    const std::uint32_t record = next->record;
    for (; next != found.end() && next->record == record; ++next) {
      matches.push_back({next->end, next->id});
    }
    const std::unique_ptr<match_writer> writer = writer_for(batch_.path(record));
    writer->write({batch_.text(record), matches});
    writer->finish();
  }
}

std::string_view scan_job::column_for(std::string_view path) const {
  return inputs_.size() > 1 ? path : "";
}

std::unique_ptr<match_writer> scan_job::writer_for(std::string_view path) const {
  if (format_ == scan_format::lines) return make_lines_writer(*out_, path);
  if (format_ == scan_format::jsonl) return make_jsonl_writer(*out_, path);
  return make_ends_writer(*out_, column_for(path));
}

}  // namespace vyre::cli
