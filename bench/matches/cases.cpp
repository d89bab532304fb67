// match/NAME/CONTENDER: Perl's matches of real rules, by vyre and by PCRE2's JIT on all cores.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <vyre/io/read_file.hpp>
#include <vyre/runtime/open_backend.hpp>
#include <vyre/scan.hpp>

#include "harness.hpp"
#include "matches/pcre2_jit.hpp"
#include "scan/workloads.hpp"

namespace vyre::bench {
namespace {

struct match_task {
  std::vector<scan::rule> rules;
  lazy<std::string> tile;
  bool has_groups;
  std::uint64_t device_bytes;
  std::uint64_t host_bytes;

  [[nodiscard]] std::string text(std::uint64_t bytes) const {
    std::string made;
    write_tiled(tile.get(), bytes, made);
    return made;
  }
};

/// Of the matches that end by `end`, with each group as one more.
digest expected_by(const match_task& job, std::uint64_t end) {
  digest all;
  pcre2_jit{job.rules}.search(
      job.tile.get(), [&](std::uint32_t id, std::size_t first, std::span<const std::size_t> found) {
        if (first + found[1] > end) return;
        for (std::size_t slot = 0; slot < (job.has_groups ? found.size() : 2); slot += 2) {
          if (found[slot] != PCRE2_UNSET)
            all.add({first + found[slot], first + found[slot + 1], id});
        }
      });
  return all;
}

digest found_by(const any_backend& backend, const scan::match_table& table, std::uint64_t end) {
  const auto head = [&](const auto& array, std::uint64_t size) {
    return to_host(backend, array.view().first(std::min<std::uint64_t>(array.size(), size)));
  };
  // No set here has as much as a match for each byte.
  const auto spans = head(table.spans, end);
  const auto offsets = head(table.group_offsets, end + 1);
  const auto groups = head(table.groups, offsets.empty() ? 0 : offsets.back());
  digest all;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    if (spans[index].end > end) continue;
    all.add(spans[index]);
    if (offsets.empty()) continue;
    for (std::uint64_t group = offsets[index]; group < offsets[index + 1]; ++group) {
      if (groups[group].took_part())
        all.add({groups[group].start, groups[group].end, spans[index].id});
    }
  }
  return all;
}

/// With `is_new`, each call makes its own matcher, which has planned and learnt nothing.
trial matcher_trial(const match_task& job, backend_choice choice, std::uint64_t bytes,
                    bool is_new = false) {
  const any_backend backend = open_backend({.choice = choice, .budget = unlimited});
  const auto matcher = std::make_shared<scan::matcher<any_backend>>(backend, job.rules);
  const auto text = std::make_shared<buffer<char>>(to_device(backend, job.text(bytes)));
  const auto find = [=] {
    if (is_new) *matcher = {backend, job.rules};
    return job.has_groups ? matcher->groups(*text) : matcher->matches(*text);
  };
  const scan::match_table found = find();
  const std::uint64_t checked_bytes = std::min<std::uint64_t>(job.tile.get().size(), bytes) / 2;
  if (found_by(backend, found, checked_bytes) != expected_by(job, checked_bytes))
    throw std::runtime_error{"wrong digest"};
  return {
      bytes,
      [=] {
        static_cast<void>(find());
        backend.synchronize();
      },
      std::to_string(bytes >> 20U) + " MiB, " + std::to_string(found.spans.size()) + " matches"};
}

/// Each match is followed by a copy of its first group, so the groups are needed too.
trial replace_trial(const match_task& job, backend_choice choice, std::uint64_t bytes) {
  const any_backend backend = open_backend({.choice = choice, .budget = unlimited});
  const auto matcher = std::make_shared<scan::matcher<any_backend>>(backend, job.rules);
  const auto text = std::make_shared<buffer<char>>(to_device(backend, job.text(bytes)));
  const auto replace = [=] {
    const std::uint64_t size = matcher->replace(*text, {"$0$1"}).size();
    backend.synchronize();
    return size;
  };
  const scan::match_table found = matcher->groups(*text);
  const auto offsets = to_host(backend, found.group_offsets);
  const auto groups = to_host(backend, found.groups);
  std::uint64_t size = bytes;
  for (const std::uint64_t first : std::span{offsets}.first(found.spans.size()))
    size += groups[first].end - groups[first].start;
  if (replace() != size) throw std::runtime_error{"wrong size"};
  return {bytes, replace, std::to_string(bytes >> 20U) + " MiB"};
}

struct hard_pattern {
  const char* name;
  const char* pattern;
  std::uint64_t matches;
};

constexpr std::uint64_t run_bytes = 100'000'000;
constexpr hard_pattern hard_patterns[]{
    {"nested", "(a+)+$", 0}, {"lookahead", "(?=(a*))a*b", 0}, {"fallback", "a*b|a", run_bytes}};

/// On a run of `a` that something else ends.
trial hard_trial(const hard_pattern& hard) {
  const any_backend backend = open_backend({.choice = backend_choice::cuda, .budget = unlimited});
  const auto matcher = std::make_shared<scan::matcher<any_backend>>(
      backend, std::vector<scan::rule>{{0, hard.pattern}},
      scan::options{.filter = scan::filter::off});
  const auto text =
      std::make_shared<buffer<char>>(to_device(backend, std::string(run_bytes, 'a') + '!'));
  const auto count = [=] { return matcher->count(*text); };
  if (count() != hard.matches) throw std::runtime_error{"wrong count"};
  return {run_bytes, count, hard.pattern};
}

/// The text is cut between lines, so a block loses the matches that span a cut.
trial jit_trial(const match_task& job) {
  const std::size_t pieces = std::size_t{4} * std::max(std::thread::hardware_concurrency(), 1U);
  const auto run = [pieces, peer = pcre2_jit{job.rules}, text = job.text(job.host_bytes)] {
    const auto cut = [&](std::size_t piece) {
      return piece == 0
                 ? 0
                 : std::min(text.find('\n', text.size() * piece / pieces), text.size() - 1) + 1;
    };
    on_all_cores(pieces, [&](std::size_t piece) {
      peer.search(std::string_view{text}.substr(cut(piece), cut(piece + 1) - cut(piece)),
                  [](auto... /*match*/) {});
    });
  };
  return {job.host_bytes, run, std::to_string(job.host_bytes >> 20U) + " MiB"};
}

}  // namespace

void add_match_benchmarks(bool with_gpu) {
  for (const hard_pattern& hard : hard_patterns) {
    if (!with_gpu) break;  // A CPU takes seconds for each.
    add_benchmark(std::string{"match/linear-"} + hard.name + "/cuda",
                  [&hard] { return hard_trial(hard); });
  }
  const char* root = std::getenv("VYRE_DATA_DIR");
  if (root == nullptr) return;
  struct real_set {
    std::string name;
    const char* haystack;
    bool by_lines;  ///< Those have groups too.
    unsigned device_shift;
    unsigned host_shift;
  };
  const std::string folder = std::string{root} + "/match/";
  for (const real_set& set : {real_set{"access", "access.log", true, 0, 2},
                              {"grok-lines", "../scan/logs.txt", true, 2, 7},
                              {"pii", "pii.txt", false, 2, 8},
                              {"split", "../scan/subtitles-en.txt", false, 0, 4}}) {
    const std::string path = folder + set.name + ".rules";
    match_task job{
        parse_rules(io::read_file(path), path),
        lazy<std::string>{[file = folder + set.haystack + ".zst"] { return io::read_file(file); }},
        set.by_lines, input_bytes() >> set.device_shift, input_bytes() >> set.host_shift};
    if (set.name == "split") job.rules = {job.rules[1]};
    for (scan::rule& rule : job.rules) rule.by_line = set.by_lines;
    const std::string prefix = "match/" + set.name + '/';
    if (with_gpu) {
      add_benchmark(prefix + "cuda",
                    [job] { return matcher_trial(job, backend_choice::cuda, job.device_bytes); });
      add_benchmark(prefix + "cuda_first", [job] {
        return matcher_trial(job, backend_choice::cuda, job.device_bytes, /*is_new=*/true);
      });
    }
    add_benchmark(prefix + "pcre2_jit", [job] { return jit_trial(job); });
    add_benchmark(prefix + "cpu",
                  [job] { return matcher_trial(job, backend_choice::cpu, job.host_bytes); });
    if (set.name != "access") continue;
    if (with_gpu) {
      add_benchmark(prefix + "cuda_replace",
                    [job] { return replace_trial(job, backend_choice::cuda, job.device_bytes); });
    }
    add_benchmark(prefix + "cpu_replace",
                  [job] { return replace_trial(job, backend_choice::cpu, job.host_bytes); });
  }
}

}  // namespace vyre::bench
