#include "scan/workloads.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <random>
#include <tuple>
#include <unordered_map>
#include <utility>

#include <vyre/io/read_file.hpp>
#include <vyre/io/rule_list.hpp>

#include "c_inputs.hpp"  // Written by CMake.
#include "scan/c_tokens.hpp"

namespace vyre::bench {
namespace {

/// `divisible` says that every match is short, so that the peer may cut the text among its threads.
lazy<contender_ptr> peer_for(const task& job, [[maybe_unused]] bool divisible) {
#ifdef VYRE_BENCH_HYPERSCAN
  return lazy<contender_ptr>{[=] { return on_hyperscan(job, divisible); }};
#else
  return lazy<contender_ptr>{[=] { return on_cpu(job); }};
#endif
}

// Between the first copy of the tile and the last, the matches repeat: with every second copy,
// since a rule may count quotes. So the reference scans a short text, in which one pair stands for
// all.
workload repeating(std::string name, const task& job, const lazy<std::string>& tile,
                   bool divisible = true) {
  struct sample {
    std::uint64_t bytes = 0;
    std::vector<scan::match_span> matches;
  };
  lazy<contender_ptr> peer;
  if (job.result != result_kind::tokens) peer = peer_for(job, divisible);
  const auto reference = [peer](std::string_view text) {
    if (!peer) return c_tokens(text);
    peer.get()->load(text, {});
    return peer.get()->list();
  };
  const auto expected = [=, has_starts = job.result != result_kind::ends,
                         known = std::make_shared<sample>()](std::uint64_t bytes,
                                                             const match_visitor& visit) {
    const std::uint64_t copy = tile.get().size();
    const std::uint64_t period = 2 * copy;
    const std::uint64_t left_out = (std::max<std::uint64_t>(bytes / copy, 4) - 4) / 2;
    if (const std::uint64_t sample_bytes = bytes - left_out * period;
        known->bytes != sample_bytes) {
      std::string text;
      write_tiled(tile.get(), sample_bytes, text);
      *known = {sample_bytes, reference(text)};
    }
    for (const scan::match_span& found : known->matches) {
      const std::uint64_t first = found.end > copy + period ? left_out : 0;
      const std::uint64_t last = found.end > copy ? left_out : 0;
      for (std::uint64_t shift = first * period; shift <= last * period; shift += period) {
        visit({has_starts ? found.start + shift : 0, found.end + shift, found.id});
      }
    }
  };
  return {std::move(name),
          job,
          [tile](std::uint64_t bytes, std::string& text) { write_tiled(tile.get(), bytes, text); },
          expected,
          peer,
          tile};
}

/// A text whose matches follow from how it is built.
workload constructed(std::string name, const task& job, bool divisible,
                     decltype(workload::write_text) write_text,
                     decltype(workload::expected) expected) {
  return {std::move(name), job, std::move(write_text), std::move(expected),
          peer_for(job, divisible)};
}

// Every stretch of the text is most of the last rule. Its one match is at the very end.
workload near_miss(std::vector<scan::rule> rules) {
  static constexpr std::string_view word = "MB00000000";
  const std::uint32_t id = rules.back().id + 1;
  rules.push_back({id, std::string{word}});
  return constructed(
      "worst-near-miss", {rules}, true,
      [](std::uint64_t bytes, std::string& text) { text.assign(bytes - word.size(), '0') += word; },
      [id](std::uint64_t bytes, const match_visitor& visit) { visit({0, bytes, id}); });
}

/// All the files below the folder, by name.
std::string joined_files(const std::filesystem::path& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  std::string text;
  for (const std::string& path : paths) text += io::read_file(path) + '\n';
  return text;
}

void add_tokens(std::vector<workload>& all) {
  const char* chosen = std::getenv("VYRE_BENCH_HEADERS");
  const std::string folder = chosen != nullptr ? chosen : toolkit_headers;
  if (!std::filesystem::is_directory(folder)) return;
  all.push_back(repeating("tokens-c", {parse_rules(c_rules, "c.rules"), result_kind::tokens},
                          lazy<std::string>{[folder] { return joined_files(folder); }}));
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
  const auto rules_of = [&](const char* name) {
    const std::string path = folder + name + ".rules";
    return parse_rules(io::read_file(path), path);
  };
  const auto text_of = [&](const char* name) {
    return lazy<std::string>{[path = folder + name + ".zst"] { return io::read_file(path); }};
  };
  for (const auto& [name, haystack] : sets) {
    all.push_back(repeating(name, {rules_of(name)}, text_of(haystack)));
  }
  all.push_back(
      repeating("spans-few", {rules_of("few"), result_kind::spans}, text_of("sherlock.txt")));
  all.push_back(near_miss(rules_of("dictionary")));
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
  const lazy<std::string> tile{[text] { return text; }};
  const std::vector<scan::rule> few{literals.begin(), literals.begin() + 5};
  all.push_back(repeating("generated-few", {few}, tile));
  all.push_back(repeating("generated-spans", {few, result_kind::spans}, tile));
  all.push_back(repeating("generated-words", {literals}, tile));
  all.push_back(repeating("generated-motifs", {motifs}, tile));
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
  const auto text = [=](std::uint64_t bytes, std::string& made) {
    made.assign(bytes, 'a');
    made[cycle_end(bytes)] = 'b';
    made.replace(multiline ? 0 : cycle_end(bytes) + 1, openers.size(), openers);
    made.replace(bytes - closers.size(), closers.size(), closers);
  };
  const auto expected = [=](std::uint64_t bytes, const match_visitor& visit) {
    visit({0, cycle_end(bytes) + 1, gaps});
    for (std::uint32_t gap = 0; gap < gaps; ++gap) {
      const std::string closer = 'y' + std::to_string(gap);
      for (auto at = closers.find(closer); at != std::string::npos;
           at = closers.find(closer, at + 1)) {
        visit({0, bytes - closers.size() + at + closer.size(), gap});
      }
    }
  };
  return constructed(multiline ? "worst-many-gaps-multiline" : "worst-many-gaps",
                     {.rules = rules, .choices = {.engine = scan::engine::bit_parallel}}, false,
                     text, expected);
}

void add_worst_cases(std::vector<workload>& all) {
  all.push_back(constructed(
      "worst-gap", {{{0, "a.*b", "s"}}}, false,
      [](std::uint64_t bytes, std::string& text) {
        text.assign(1, 'a').append(bytes - 2, 'x') += 'b';
      },
      [](std::uint64_t bytes, const match_visitor& visit) { visit({0, bytes, 0}); }));
  all.push_back(constructed(
      "worst-parity", {{{0, "^(aa)*b"}}}, false,
      [](std::uint64_t bytes, std::string& text) {
        text.assign(whole(bytes - 1, 2), 'a').append(2 - bytes % 2, 'b');
      },
      [](std::uint64_t bytes, const match_visitor& visit) {
        visit({0, whole(bytes - 1, 2) + 1, 0});
      }));
  all.push_back(many_gaps(false));
  all.push_back(many_gaps(true));
}

}  // namespace

void write_tiled(std::string_view tile, std::uint64_t bytes, std::string& text) {
  text.clear();
  text.reserve(bytes);
  while (text.size() < bytes) text.append(tile, 0, bytes - text.size());
  // Hyperscan's UTF-8 mode is undefined on a character that is cut short.
  for (auto last = text.rbegin(); last != text.rend() && (*last & 0x80) != 0; ++last) *last = ' ';
}

std::vector<scan::rule> parse_rules(std::string contents, std::string_view name) {
  io::rule_list list;
  list.add_file(std::move(contents), name);
  return {list.rules().begin(), list.rules().end()};
}

std::string_view workload::text(std::uint64_t size) const {
  static std::string text;
  static std::string written_for;
  if (written_for != name || text.size() != size) {
    text.reserve(input_bytes());
    write_text(size, text);
    written_for = name;
  }
  return text;
}

std::vector<workload> hard_workloads() {
  const char* root = std::getenv("VYRE_DATA_DIR");
  if (root == nullptr) return {};
  const std::string folder = std::string{root} + "/scan/";
  // The lists of the last two would not fit a device for a longer text.
  const std::tuple<std::string, std::string, const char*, std::uint64_t> sets[]{
      {"gitleaks", "gitleaks", "source", 1},
      {"gitleaks-planted", "gitleaks", "source-planted", 1},
      {"spamassassin", "spamassassin", "mail", 16},
      {"crs", "crs", "http", 16}};
  std::vector<workload> all;
  for (const auto& [name, set, haystack, fraction] : sets) {
    const std::string path = folder + set + ".rules";
    const std::vector<scan::rule> rules = parse_rules(io::read_file(path), path);
    const lazy<std::string> tile{
        [file = folder + haystack + ".txt.zst"] { return io::read_file(file); }};
    all.push_back(repeating(name, {rules}, tile, /*divisible=*/false));
    all.back().bytes /= fraction;
    if (name == "gitleaks") continue;
    all.push_back(repeating("fired-" + set, {rules, result_kind::fired}, tile));
    all.back().bytes /= std::min(fraction, std::uint64_t{4});
  }
  return all;
}

workload word_list(std::uint32_t count) {
  std::mt19937 random{count};
  const auto ids = std::make_shared<std::unordered_map<std::string, std::uint32_t>>();
  task job;
  std::string tile;
  while (job.rules.size() < count) {
    std::string word(10 + random() % 5, ' ');
    for (char& letter : word) letter = static_cast<char>('a' + random() % (1 + random() % 26));
    const auto id = static_cast<std::uint32_t>(job.rules.size());
    if (!ids->emplace(word, id).second) continue;
    if (id % 50 == 0) tile += word + ' ';
    job.rules.push_back({id, word});
  }
  const auto write = [tile](std::uint64_t bytes, std::string& text) {
    write_tiled(tile, bytes, text);
  };
  const auto expected = [=](std::uint64_t bytes, const match_visitor& visit) {
    std::string text;
    write(bytes, text);
    for (std::size_t size = 10; size <= 14; ++size) {
      for (std::size_t end = size; end <= bytes; ++end) {
        const auto found = ids->find(text.substr(end - size, size));
        if (found != ids->end()) visit({0, end, found->second});
      }
    }
  };
  return {"words-" + std::to_string(count), std::move(job), write, expected};
}

std::vector<workload> scan_workloads() {
  std::vector<workload> all;
  if (const char* root = std::getenv("VYRE_DATA_DIR")) {
    add_real_sets(all, std::string{root} + "/scan/");
  } else {
    add_generated_sets(all);
  }
  add_tokens(all);
  add_worst_cases(all);
  return all;
}

}  // namespace vyre::bench
