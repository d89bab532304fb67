// The scan's calls, on rules and a text that need the filter, sweeps and the engines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <vyre/io/host_scanner.hpp>
#include <vyre/scan.hpp>
#ifdef __CUDACC__
#include <vyre/backends/cuda.cuh>
#endif

#include "embedding/jobs.hpp"

namespace vyre::test {

/// One program for all backends and threads.
inline const scan::program& shared_rules() {
  static const scan::program rules = scan::compile({{1, "needle[^!]*!"},
                                                    {2, R"(\bhaystack\b)"},
                                                    {3, "x+"},
                                                    {4, R"(\d\d)", "H"},
                                                    {5, "^y*"},
                                                    {6, "<.*>", "s"}});
  return rules;
}

inline constexpr scan::options with_filter{.filter = scan::filter::on};

/// Every needle's match is long, and the run of x has more matches than a tile has slots.
inline std::string sample_text() {
  std::string text = "yy<";
  for (int line = 0; line < 800; ++line) text += "needle haystack " + std::to_string(line) + '\n';
  return text + std::string(600, 'x') + "!>";
}

template <class Backend>
void add_matches(answer& found, const Backend& backend, span<const scan::match> list) {
  for (const scan::match each : to_host(backend, list)) found.add(each.end, each.id);
}

template <class Backend>
void add_spans(answer& found, const Backend& backend, span<const scan::match_span> list) {
  for (const scan::match_span each : to_host(backend, list))
    found.add(each.start, each.end, each.id);
}

template <class Backend>
struct block_job {
  Backend backend;
  std::optional<scan::scanner<Backend>> scanner{};

  answer run() {
    auto& blocks = once(scanner, backend, shared_rules(), with_filter);
    const auto text = to_device(backend, sample_text());
    answer found;
    found.add(blocks.count(text.view().first(100)));
    add_matches(found, backend, blocks.find_all(text));
    found.add_array(backend, blocks.count_by_id(text));
    return found;
  }
};

template <class Backend>
struct reserved_job {
  Backend backend;
  std::optional<scan::scanner<Backend>> scanner{};

  answer run() {
    auto& blocks = once(scanner, backend, shared_rules(), with_filter);
    const auto text = to_device(backend, sample_text());
    blocks.reserve({text.size()});
    buffer<scan::match> list{backend, text.size()};
    buffer<scan::scan_status> status{backend, 1};
    blocks.find_all_async(text, list, status.data());
    answer found;
    add_matches(found, backend, list.view().first(to_host(backend, status).front().written));
    return found;
  }
};

/// After an error it goes on from the call that failed, as a stream promises that it can.
template <class Backend>
struct stream_job {
  Backend backend;
  std::optional<scan::scanner<Backend>> scanner{};
  std::optional<scan::stream<Backend>> stream{};
  std::optional<scan::start_finder<Backend>> finder{};
  std::optional<buffer<scan::match>> matches{};
  std::size_t pieces_done = 0;
  answer found{};

  answer run() {
    auto& ends = once(stream, once(scanner, backend, shared_rules(), with_filter));
    auto& starts = once(finder, backend, shared_rules());
    const auto text = to_device(backend, sample_text());
    const std::size_t cuts[] = {0, 5, 900, text.size() - 300, text.size()};
    for (; pieces_done < 4; ++pieces_done) {
      const auto piece =
          text.view().subspan(cuts[pieces_done], cuts[pieces_done + 1] - cuts[pieces_done]);
      if (!matches) matches = ends.feed(piece);
      add_spans(found, backend, starts.feed(piece, *matches));
      matches.reset();
    }
    if (!matches) matches = ends.finish();
    add_spans(found, backend, starts.finish(*matches));
    matches.reset();
    pieces_done = 0;
    return std::exchange(found, {});
  }
};

template <class Backend>
struct records_job {
  Backend backend;
  std::optional<scan::scanner<Backend>> scanner{};
  std::optional<scan::record_scanner<Backend>> record_scanner{};

  answer run() {
    auto& records = once(record_scanner, once(scanner, backend, shared_rules(), with_filter));
    const auto text = to_device(backend, sample_text());
    const auto offsets = to_device(backend, std::vector<std::uint64_t>{0, 2, 2, 700, text.size()});
    answer found;
    found.add_array(backend, records.first_rules({text, offsets.view().first(3)}));
    for (const auto each : to_host(backend, records.find_all({text, offsets})))
      found.add(each.record, each.end, each.id);
    found.add_array(backend, records.count_by_id({text, offsets}));
    return found;
  }
};

/// With a DFA and without one.
template <class Backend>
struct spans_job {
  Backend backend;
  std::optional<scan::scanner<Backend>> scanner{};
  std::optional<scan::start_finder<Backend>> finder{};
  std::optional<scan::lexer<Backend>> by_table{};
  std::optional<scan::lexer<Backend>> by_sets{};

  answer run() {
    const auto text = to_device(backend, sample_text());
    const auto matches = once(scanner, backend, shared_rules()).find_all(text);
    const scan::options no_dfa{.engine = scan::engine::bit_parallel};
    answer found;
    add_spans(found, backend, once(finder, backend, shared_rules()).find(text, matches));
    add_spans(found, backend,
              once(by_table, backend, shared_rules()).tokenize(text.view().subspan(3)));
    add_spans(found, backend,
              once(by_sets, backend, shared_rules(), no_dfa).tokenize(text.view().subspan(3, 500)));
    return found;
  }
};

template <class Backend>
struct host_input_job {
  Backend backend;
  std::optional<scan::scanner<Backend>> scanner{};
  std::optional<io::host_scanner<Backend>> host_scanner{};

  answer run() {
    const io::host_options small_pieces{.piece_bytes = 8192, .threads = 1};
    answer found;
    once(host_scanner, once(scanner, backend, shared_rules()), small_pieces)
        .find_all(sample_text(),
                  [&](const io::piece& next) { add_matches(found, backend, next.matches); });
    return found;
  }
};

}  // namespace vyre::test
