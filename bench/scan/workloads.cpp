#include "scan/workloads.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <random>
#include <utility>

#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>

#include "scan/contenders.hpp"

namespace vyre::bench {
namespace {

std::string tiled(const std::string& tile, std::uint64_t bytes) {
  std::string text;
  text.reserve(bytes);
  while (text.size() < bytes) text.append(tile, 0, bytes - text.size());
  // Hyperscan's UTF-8 mode is undefined on a character that is cut short.
  for (auto last = text.rbegin(); last != text.rend() && (*last & 0x80) != 0; ++last) *last = ' ';
  return text;
}

std::vector<scan::match> reference_matches(const std::vector<scan::rule>& rules, std::string text) {
#ifdef VYRE_BENCH_HYPERSCAN
  const contender_ptr reference = on_hyperscan(rules, true);
#else
  const contender_ptr reference = on_cpu(rules, scan::engine::automatic);
#endif
  std::vector<scan::match> matches;
  reference->load(std::move(text));
  reference->visit([&](std::uint64_t end, std::uint32_t id) { matches.push_back({end, id}); });
  return matches;
}

// Every copy of the tile but the first and the last has the same matches, so the reference scans a
// text of three copies, and the middle one stands for all the others.
workload repeating(std::string name, std::vector<scan::rule> rules, std::string tile_text) {
  struct sample {
    std::uint64_t bytes = 0;
    std::vector<scan::match> matches;
  };
  const auto tile = std::make_shared<const std::string>(std::move(tile_text));
  const auto expected = [rules, tile, known = std::make_shared<sample>()](
                            std::uint64_t bytes, const match_visitor& visit) {
    const std::uint64_t period = tile->size();
    const std::uint64_t left_out = std::max<std::uint64_t>(bytes / period, 3) - 3;
    if (const std::uint64_t sample_bytes = bytes - left_out * period;
        known->bytes != sample_bytes) {
      *known = {sample_bytes, reference_matches(rules, tiled(*tile, sample_bytes))};
    }
    for (const scan::match& found : known->matches) {
      const std::uint64_t first = found.end > 2 * period ? left_out : 0;
      const std::uint64_t last = found.end > period ? left_out : 0;
      for (std::uint64_t copy = first; copy <= last; ++copy)
        visit(found.end + copy * period, found.id);
    }
  };
  return {std::move(name),
          std::move(rules),
          scan::engine::automatic,
          true,
          [tile](std::uint64_t bytes) { return tiled(*tile, bytes); },
          expected};
}

void add_real_sets(std::vector<workload>& all, const std::string& folder) {
  constexpr std::pair<const char*, const char*> sets[]{{"few-literals", "subtitles-en.txt"},
                                                       {"few", "sherlock.txt"},
                                                       {"few-utf8", "subtitles-ru.txt"},
                                                       {"few-classes", "sherlock.txt"},
                                                       {"prosite", "proteins.fasta"},
                                                       {"dictionary", "subtitles-en.txt"},
                                                       {"dictionary-large", "subtitles-en.txt"},
                                                       {"secrets", "logs-planted.txt"},
                                                       {"logs", "logs.txt"},
                                                       {"useragents", "useragents.txt"}};
  for (const auto& [name, haystack] : sets) {
    const std::string path = folder + name + ".rules";
    io::rule_list list;
    list.add_file(io::read_file(path), path);
    all.push_back(repeating(name, {list.rules().begin(), list.rules().end()},
                            io::read_file(folder + haystack + ".zst")));
  }
}

void add_generated_sets(std::vector<workload>& all) {
  std::mt19937 random{1};
  std::vector<std::string> words(20'000);
  for (std::string& word : words) {
    word.resize(2 + random() % 10);
    for (char& letter : word) letter = static_cast<char>('a' + random() % (1 + random() % 26));
  }
  std::string text;
  while (text.size() < 500'000)
    text += words[random() % (1 + random() % words.size())] + (random() % 10 == 0 ? '\n' : ' ');

  std::vector<scan::rule> literals;
  std::vector<scan::rule> motifs;
  for (const std::string& word : words) {
    const auto id = static_cast<std::uint32_t>(literals.size());
    if (word.size() < 10 || id == 400) continue;
    literals.push_back({id, word});
    motifs.push_back(
        {id, '[' + word.substr(0, 3) + "].{3}" + word.substr(3, 2) + ".{2,6}" + word.substr(5, 4)});
  }
  all.push_back(repeating("generated-few", {literals.begin(), literals.begin() + 5}, text));
  all.push_back(repeating("generated-words", literals, text));
  all.push_back(repeating("generated-motifs", motifs, text));
}

// The longest run of whole cycles within `bytes`.
std::uint64_t whole(std::uint64_t bytes, std::uint64_t cycle) {
  return bytes / cycle * cycle;
}

// A hundred gaps open early and close at the very end. `^` holds only before them, so the cycle is
// alive over the first sixteenth; in the multiline variant it holds after them, and all stay alive.
workload many_gaps(bool multiline) {
  constexpr std::uint32_t gaps = 100;
  std::vector<scan::rule> rules{{gaps, "^(a{251})*b", multiline ? "m" : ""}};
  std::string openers;
  std::string closers;
  for (std::uint32_t gap = 0; gap < gaps; ++gap) {
    rules.push_back({gap, 'x' + std::to_string(gap) + ".*y" + std::to_string(gap), "s"});
    openers += 'x' + std::to_string(gap);
    closers += 'y' + std::to_string(gap);
  }
  openers += '\n';
  const auto cycle_end = [=](std::uint64_t bytes) {
    return multiline ? openers.size() + whole(bytes - openers.size() - closers.size() - 1, 251)
                     : whole(bytes / 16, 251);
  };
  const auto text = [=](std::uint64_t bytes) {
    std::string made(bytes, 'a');
    made[cycle_end(bytes)] = 'b';
    made.replace(multiline ? 0 : cycle_end(bytes) + 1, openers.size(), openers);
    return made.replace(bytes - closers.size(), closers.size(), closers);
  };
  const auto expected = [=](std::uint64_t bytes, const match_visitor& visit) {
    visit(cycle_end(bytes) + 1, gaps);
    for (std::uint32_t gap = 0; gap < gaps; ++gap) {
      const std::string closer = 'y' + std::to_string(gap);
      for (auto at = closers.find(closer); at != std::string::npos;
           at = closers.find(closer, at + 1)) {
        visit(bytes - closers.size() + at + closer.size(), gap);
      }
    }
  };
  return {multiline ? "worst-many-gaps-multiline" : "worst-many-gaps",
          rules,
          scan::engine::bit_parallel,
          false,
          text,
          expected};
}

void add_worst_cases(std::vector<workload>& all) {
  all.push_back({"worst-gap",
                 {{0, "a.*b", "s"}},
                 scan::engine::automatic,
                 false,
                 [](std::uint64_t bytes) { return 'a' + std::string(bytes - 2, 'x') + 'b'; },
                 [](std::uint64_t bytes, const match_visitor& visit) { visit(bytes, 0); }});
  all.push_back(
      {"worst-parity",
       {{0, "^(aa)*b"}},
       scan::engine::automatic,
       false,
       [](std::uint64_t bytes) {
         return std::string(whole(bytes - 1, 2), 'a').append(2 - bytes % 2, 'b');
       },
       [](std::uint64_t bytes, const match_visitor& visit) { visit(whole(bytes - 1, 2) + 1, 0); }});
  all.push_back(many_gaps(false));
  all.push_back(many_gaps(true));
}

}  // namespace

std::vector<workload> scan_workloads() {
  std::vector<workload> all;
  if (const char* root = std::getenv("VYRE_DATA_DIR")) {
    add_real_sets(all, std::string{root} + "/scan/");
  } else {
    add_generated_sets(all);
  }
  add_worst_cases(all);
  return all;
}

}  // namespace vyre::bench
