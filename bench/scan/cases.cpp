// For the workloads and contenders that this machine can run: scan/NAME/CONTENDER,
// hard/NAME/CONTENDER, and on the GPU, or without one on the CPU, stream/NAME/INPUT,
// records/NAME/BACKEND, compile/NAME/BACKEND and size/NAME/BYTES/CONTENDER.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "harness.hpp"
#include "scan/contenders.hpp"
#include "scan/workloads.hpp"

namespace vyre::bench {
namespace {

struct named_backend {
  std::string name;
  contender_ptr (*make)(const task&);
};

named_backend best_backend() {
#ifdef VYRE_BENCH_CUDA
  if (has_gpu()) return {"cuda", on_cuda};
#endif
  return {"cpu", on_cpu};
}

/// Refuses to go on unless a loaded scanner gives the expected matches. That also warms it up.
trial checked(const contender_ptr& scanner, std::uint64_t bytes, const digest& expected) {
  const digest found = scanner->summarise();
  if (found != expected) {
    throw std::runtime_error{"wrong digest, of " + std::to_string(found.count) +
                             " matches against " + std::to_string(expected.count)};
  }
  return {bytes, [scanner] { scanner->scan(); },
          std::to_string(bytes >> 20U) + " MiB, " + std::to_string(found.count) + " matches, " +
              scanner->label()};
}

/// Records of 1,500 bytes, less the short tail, if the work is on records.
void load(const workload& work, contender& scanner, std::uint64_t bytes) {
  static std::vector<std::uint32_t> offsets;
  offsets.clear();
  for (std::uint32_t offset = 0; work.job.result == result_kind::fired && offset <= bytes;
       offset += 1500)
    offsets.push_back(offset);
  scanner.load(work.text(bytes), offsets);
}

trial checked_trial(const workload& work, const contender_ptr& scanner, std::uint64_t bytes,
                    const std::vector<std::uint32_t>& left_out = {}) {
  digest expected;
  if (work.job.result == result_kind::fired) {
    load(work, *work.peer.get(), bytes);
    expected = work.peer.get()->summarise();
  } else {
    work.expected(bytes, [&](scan::match_span found) {
      if (!std::binary_search(left_out.begin(), left_out.end(), found.id)) expected.add(found);
    });
  }
  load(work, *scanner, bytes);
  return checked(scanner, bytes, expected);
}

/// A CPU may need minutes for the whole text, so it gets as much as it scans in about half a
/// second.
std::uint64_t bytes_for_host(const workload& work, contender& scanner) {
  const auto seconds_for = [&](std::uint64_t bytes) {
    load(work, scanner, bytes);
    const auto start = std::chrono::steady_clock::now();
    scanner.scan();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  };
  std::uint64_t bytes = std::min(work.bytes, std::uint64_t{1} << 20U);
  double seconds = seconds_for(bytes);
  if (seconds < 0.02) seconds = seconds_for(bytes = std::min(32 * bytes, work.bytes));
  while (seconds < 0.25 && bytes < work.bytes) {
    seconds *= 2;
    bytes = std::min(2 * bytes, work.bytes);
  }
  return bytes;
}

trial host_trial(const workload& work, const contender_ptr& scanner) {
  return checked_trial(work, scanner, bytes_for_host(work, *scanner));
}

/// The contender is built ahead, as is the peer that checks it, and goes with its trial.
template <class Contender>
void add_row(const std::string& name, const workload& work, std::function<Contender()> make,
             const std::function<trial(const Contender&)>& prepare) {
  const lazy<Contender> made{std::move(make)};
  add_benchmark(name, [=] { return prepare(made.take()); },
                {[made] { made.get(); },
                 [peer = work.peer] {
                   if (peer) peer.get();
                 }});
}

void add_whole_row(const std::string& name, const workload& work, const task& job) {
  add_row<contender_ptr>(
      name, work, [job] { return best_backend().make(job); },
      [work](const contender_ptr& made) { return checked_trial(work, made, work.bytes); });
}

#ifdef VYRE_BENCH_CUDA
void add_table_row(const std::string& name, const workload& work) {
  struct tables {
    contender_ptr scanner;
    std::vector<std::uint32_t> left_out;
  };
  const auto make = [work] {
    const std::vector<std::uint32_t> left_out = ids_without_a_table(work.job.rules);
    task job = work.job;
    job.choices = {.engine = scan::engine::table};
    std::erase_if(job.rules, [&](const scan::rule& rule) {
      return std::binary_search(left_out.begin(), left_out.end(), rule.id);
    });
    return tables{on_cuda(job), left_out};
  };
  add_row<tables>(name, work, make, [work](const tables& made) {
    trial result = checked_trial(work, made.scanner, input_bytes(), made.left_out);
    if (made.left_out.empty()) return result;
    result.label += "; " + std::to_string(made.left_out.size()) + " rules fit no DFA:";
    for (const std::uint32_t id : made.left_out) result.label += ' ' + std::to_string(id);
    return result;
  });
}
#endif

void add_block_rows(const workload& work) {
  const std::string prefix = "scan/" + work.name + '/';
#ifdef VYRE_BENCH_CUDA
  if (has_gpu()) {
    add_whole_row(prefix + "cuda", work, work.job);
    if (work.job.result != result_kind::tokens) add_table_row(prefix + "table_dfa", work);
  }
#endif
#ifdef VYRE_BENCH_HYPERSCAN
  if (work.peer) {
    add_benchmark(prefix + "hyperscan", [work] { return host_trial(work, work.peer.get()); },
                  {[work] { work.peer.get(); }});
  }
#endif
  add_row<contender_ptr>(
      prefix + "cpu", work, [work] { return on_cpu(work.job); },
      [work](const contender_ptr& made) { return host_trial(work, made); });
}

void add_hard_rows(const workload& work) {
  const std::string prefix = "hard/" + work.name + '/';
#ifdef VYRE_BENCH_CUDA
  if (has_gpu()) add_whole_row(prefix + "cuda", work, work.job);
#endif
#ifdef VYRE_BENCH_HYPERSCAN
  // Cut among the cores, it misses the matches that span the cuts, so it is timed unchecked.
  const lazy<contender_ptr> peer{[work] { return on_hyperscan(work.job, /*divisible=*/true); }};
  add_benchmark(prefix + "hyperscan",
                [=] {
                  const contender_ptr made = peer.take();
                  const std::uint64_t bytes = bytes_for_host(work, *made);
                  load(work, *made, bytes);
                  return trial{bytes, [made] { made->scan(); },
                               std::to_string(bytes >> 20U) + " MiB, " + made->label()};
                },
                {[peer] { peer.get(); }});
#endif
  add_row<contender_ptr>(
      prefix + "cpu", work, [work] { return on_cpu(work.job); },
      [work](const contender_ptr& made) { return host_trial(work, made); });
  if (work.job.result != result_kind::ends) return;
  task from_file = work.job;
  from_file.input = input_kind::file;
  add_whole_row("stream/" + work.name + "/file", work, from_file);
}

void add_stream_rows(const workload& work) {
  for (const auto& [name, input] : {std::pair{"pinned", input_kind::pinned},
                                    {"pageable", input_kind::pageable},
                                    {"file", input_kind::file}}) {
    task job = work.job;
    job.input = input;
    add_whole_row("stream/" + work.name + '/' + name, work, job);
  }
}

/// Short texts, on which a call's fixed cost decides who wins.
void add_size_rows(const workload& work) {
  const auto add_contender = [&](const std::string& name, std::function<contender_ptr()> make) {
    const lazy<contender_ptr> made{std::move(make)};
    const std::uint64_t longest = std::min(input_bytes(), std::uint64_t{64} << 20U);
    for (std::uint64_t bytes = 1024; bytes <= longest; bytes *= 4) {
      add_benchmark("size/" + work.name + '/' + std::to_string(bytes) + '/' + name,
                    [=] { return checked_trial(work, made.get(), bytes); });
    }
  };
  task from_host = work.job;
  from_host.input = input_kind::pageable;
  add_contender(best_backend().name, [work] { return best_backend().make(work.job); });
  add_contender("pageable", [from_host] { return best_backend().make(from_host); });
#ifdef VYRE_BENCH_HYPERSCAN
  add_contender("hyperscan", [work] { return on_hyperscan(work.job, /*divisible=*/false); });
#endif
}

/// Records of 50 to 150 bytes, cut at the same places in each copy of the tile, so that the peer
/// need scan only those of one copy. `long_bytes` in the middle are one record instead.
trial records_trial(const workload& work, const contender_ptr& scanner, std::uint64_t long_bytes) {
  const std::string_view tile = work.tile.get();
  contender& peer = *work.peer.get();
  std::minstd_rand random{1};
  std::vector<std::uint32_t> tile_ends;
  std::vector<scan::match_span> tile_matches;
  for (std::size_t begin = 0; begin < tile.size(); begin = tile_ends.back()) {
    const std::string_view record = tile.substr(begin, 50 + (random() % 101));
    peer.load(record, {});
    for (const auto& found : peer.list())
      tile_matches.push_back({tile_ends.size(), found.end, found.id});
    tile_ends.push_back(static_cast<std::uint32_t>(begin + record.size()));
  }

  const std::uint64_t copies = std::max<std::uint64_t>(input_bytes() / tile.size(), 2);
  const std::uint64_t long_copies = (long_bytes + tile.size() - 1) / tile.size();
  digest expected;
  std::vector<std::uint32_t> offsets{0};
  for (std::uint64_t copy = 0; copy < copies;) {
    const std::uint64_t first = offsets.size() - 1;
    const std::uint32_t begin = offsets.back();
    if (copy == copies / 2 && long_copies != 0) {
      const std::uint64_t size = long_copies * tile.size();
      work.expected(size, [&](auto found) { expected.add({first, found.end, found.id}); });
      offsets.push_back(static_cast<std::uint32_t>(begin + size));
      copy += long_copies;
    } else {
      for (const auto& found : tile_matches)
        expected.add({first + found.start, found.end, found.id});
      for (const std::uint32_t end : tile_ends) offsets.push_back(begin + end);
      ++copy;
    }
    if (offsets.back() < begin) throw std::runtime_error{"32-bit offsets end at 4 GiB"};
  }
  scanner->load(work.text(offsets.back()), offsets);
  trial result = checked(scanner, offsets.back(), expected);
  result.label += ", " + std::to_string(offsets.size() - 1) + " records";
  return result;
}

void add_record_rows(const workload& work) {
  for (const auto& [suffix, long_bytes] :
       {std::pair{"/", std::uint64_t{0}}, {"-one-long/", input_bytes() / 10}}) {
    add_row<contender_ptr>(
        "records/" + work.name + suffix + best_backend().name, work,
        [work] { return best_backend().make(work.job); },
        [work, size = long_bytes](const contender_ptr& made) {
          return records_trial(work, made, size);
        });
  }
}

/// From the rules' text to a scanner with its tables on the device.
void add_compile_row(const workload& work) {
  const auto build = [work] { return best_backend().make(work.job); };
  add_row<contender_ptr>("compile/" + work.name + '/' + best_backend().name, work, build,
                         [=](const contender_ptr& made) {
                           checked_trial(work, made, std::uint64_t{256} << 10U);
                           return trial{0, build, std::to_string(work.job.rules.size()) + " rules"};
                         });
}

}  // namespace

void add_scan_benchmarks() {
  std::vector<workload> all = scan_workloads();
  for (const workload& work : all) {
    add_block_rows(work);
    // Sets that are faster than the bus show what the way in costs.
    for (const char* name : {"few-literals", "few", "few-classes", "dictionary", "dictionary-large",
                             "secrets", "logs", "useragents", "prosite", "generated-few"}) {
      if (work.name != name) continue;
      add_stream_rows(work);
      add_record_rows(work);
    }
    for (const char* name : {"few-literals", "secrets", "generated-few"}) {
      if (work.name == name) add_size_rows(work);
    }
  }
  for (const workload& work : hard_workloads()) {
    add_hard_rows(work);
    all.push_back(work);
  }
  for (const workload& work : all) {
    if (work.tile && work.job.result == result_kind::ends) add_compile_row(work);
  }
  for (const std::uint32_t words : {43'000, 430'000}) add_compile_row(word_list(words));
}

}  // namespace vyre::bench
