// The part of a `scan_job` that takes its inputs through the matcher: in blocks where they come
// alone, and as records where they come in a batch.
#include <vyre/io/detail/memory_source.hpp>

#include "scan/block_reader.hpp"
#include "scan/job.hpp"
#include "scan/perl/byte_order_mark.hpp"

namespace vyre::cli {

/// Whether a byte order mark is printed, though it is no part of the first line.
bool scan_job::keeps_marks() const {
  return request_->passthru && !request_->raw;
}

scan_outcome scan_job::match_source(const std::string& path, io::source& source,
                                    text_origin origin) {
  const std::unique_ptr<block_writer> writer =
      results_.block_writer_for(path, inputs_.size() == 1, origin);
  if (writer->has_enough()) return {};
  // In a count, the scanner's rules stream the same blocks, so that a pipe is read once.
  std::unique_ptr<match_writer> counter;
  std::unique_ptr<text_feed> feed;
  if (scan_.scanner) {
    counter = writer_for(path);
    feed = counts_without_list()
               ? scan_.scanner->open_count(results_.scanner_counts(), origin.offset)
               : scan_.scanner->open_list([&](const scanned_part& part) { counter->write(part); },
                                          origin.offset);
  }
  const auto subject_of = [&](const text_block& block) {
    return keeps_marks() ? without_byte_order_mark(block, path) : block;
  };
  std::uint64_t bytes = 0;
  block_reader blocks{{scan_.matcher->cuts(), piece_bytes(), scan_.report().most_whole_bytes(),
                       origin, request_->numbers_lines()}};
  blocks.read_from(source, true);
  for_each_block(
      blocks, [&](const text_block& block) { return scan_.matcher->find(subject_of(block)); },
      [&](const text_block& block, found_matches& found) {
        const text_block subject = subject_of(block);
        out_->print(block.text.substr(0, block.text.size() - subject.text.size()));
        write(*writer, found.in(subject));
        out_->flush();
        found = {};  // The scanner may need its memory.
        if (io::detail::memory_source again{block.text}; feed) feed->feed(again);
        announce(path, bytes += block.text.size());
        return !writer->has_enough();
      });
  if (feed) {
    feed->finish();
    counter->finish();
  }
  return {bytes, writer->finish()};
}

void scan_job::write(block_writer& writer, const matched_block& block) {
  clock_.enter("write");
  writer.write(block);
  tally_.matches += block.spans.size();
  clock_.enter("scan");
}

void scan_job::write_batch(const found_matches& found) {
  for (std::uint32_t record = 0; record < batch_.size(); ++record) {
    const std::string& path = batch_.path(record);
    const std::unique_ptr<block_writer> writer = results_.block_writer_for(path, false, {});
    write(*writer, found.in({batch_.text(record)}, record));
    const scan_outcome outcome{batch_.text(record).size(), writer->finish()};
    if (!scan_.scanner) conclude(path, outcome);
  }
  out_->flush();
}

}  // namespace vyre::cli
