// The peer: Hyperscan in block mode, a piece of the text on each core. Its time includes no list
// and no sort, only a callback that counts.
#include <hs/hs.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/io/read_file.hpp>

#include "scan/contenders.hpp"

namespace vyre::bench {
namespace {

unsigned hyperscan_flags(const std::string& letters) {
  constexpr std::pair<char, unsigned> known[]{{'i', HS_FLAG_CASELESS},
                                              {'s', HS_FLAG_DOTALL},
                                              {'m', HS_FLAG_MULTILINE},
                                              {'8', HS_FLAG_UTF8}};
  unsigned flags = 0;
  for (const auto& [letter, flag] : known)
    flags |= letters.find(letter) != std::string::npos ? flag : 0;
  return flags;
}

hs_database_t* compile(const task& job) {
  std::vector<const char*> patterns;
  std::vector<unsigned> flags;
  std::vector<unsigned> ids;
  for (const scan::rule& rule : job.rules) {
    patterns.push_back(rule.pattern.c_str());
    flags.push_back(hyperscan_flags(rule.flags) |
                    (job.result == result_kind::spans ? HS_FLAG_SOM_LEFTMOST : 0) |
                    (job.result == result_kind::fired ? HS_FLAG_SINGLEMATCH : 0));
    ids.push_back(rule.id);
  }
  hs_database_t* database = nullptr;
  hs_compile_error_t* refusal = nullptr;
  if (hs_compile_multi(patterns.data(), flags.data(), ids.data(), static_cast<unsigned>(ids.size()),
                       HS_MODE_BLOCK, /*platform=*/nullptr, &database, &refusal) != HS_SUCCESS) {
    const std::string message = refusal->message;
    hs_free_compile_error(refusal);
    throw std::runtime_error{"Hyperscan: " + message};
  }
  return database;
}

/// Some sets take minutes to compile, so VYRE_BENCH_DATABASES may name a folder that keeps them.
hs_database_t* database_for(const task& job) {
  const char* folder = std::getenv("VYRE_BENCH_DATABASES");
  if (folder == nullptr) return compile(job);
  std::string source{static_cast<char>(job.result)};
  for (const scan::rule& rule : job.rules)
    source += std::to_string(rule.id) + '/' + rule.pattern + '/' + rule.flags + '\n';
  const std::string path =
      std::string{folder} + '/' + std::to_string(std::hash<std::string>{}(source));
  hs_database_t* database = nullptr;
  if (std::filesystem::exists(path)) {
    const std::string saved = io::read_file(path);
    if (hs_deserialize_database(saved.data(), saved.size(), &database) == HS_SUCCESS)
      return database;
  }
  database = compile(job);
  char* bytes = nullptr;
  std::size_t size = 0;
  if (hs_serialize_database(database, &bytes, &size) != HS_SUCCESS) throw std::bad_alloc{};
  std::ofstream{path, std::ios::binary}.write(bytes, static_cast<std::streamsize>(size));
  std::free(bytes);
  return database;
}

class hyperscan final : public contender {
 public:
  hyperscan(const task& job, unsigned threads)
      : database_{database_for(job), hs_free_database}, pieces_(threads) {
    for (piece& each : pieces_) {
      hs_scratch_t* scratch = nullptr;
      if (hs_alloc_scratch(database_.get(), &scratch) != HS_SUCCESS) throw std::bad_alloc{};
      each.scratch.reset(scratch, hs_free_scratch);
      each.has_starts = job.result == result_kind::spans;
    }
  }

  void load(std::string_view text, std::span<const std::uint32_t> offsets) override {
    if (text.size() > std::numeric_limits<unsigned>::max())
      throw std::runtime_error{"Hyperscan's blocks end at 4 GiB"};
    text_ = text;
    offsets_ = offsets;
    used_ = text.size() > overlap ? pieces_.size() : 1;
    for (std::size_t index = 0; index < used_; ++index) {
      piece& each = pieces_[index];
      each.first_end = (text_.size() + 1) * index / used_;
      each.past_end = (text_.size() + 1) * (index + 1) / used_;
      each.begin = character_start(each.first_end - std::min(each.first_end, overlap));
      each.end = character_start(std::min<std::uint64_t>(each.past_end + 8, text_.size()));
    }
  }

  void scan() override { run(false); }

  digest summarise() override {
    digest all;
    for (const scan::match_span& found : list()) all.add(found);
    return all;
  }

  std::vector<scan::match_span> list() override {
    run(true);
    std::vector<scan::match_span> all;
    for (piece& each : pieces_) {
      all.insert(all.end(), each.kept.begin(), each.kept.end());
      each.kept = std::vector<scan::match_span>{};
    }
    return all;
  }

  [[nodiscard]] std::string label() const override { return std::to_string(used_) + " threads"; }

 private:
  /// Longer than any match of a divisible workload; the digest would show if it were not.
  static constexpr std::uint64_t overlap = 4096;

  /// A cache line of its own keeps the counters apart.
  struct alignas(128) piece {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t first_end = 0;  ///< The piece owns the ends from here up to `past_end`.
    std::uint64_t past_end = 0;
    std::uint64_t count = 0;
    std::uint64_t record = 0;
    bool keeps = false;
    bool has_starts = false;
    std::vector<scan::match_span> kept;
    std::shared_ptr<hs_scratch_t> scratch;
    hs_error_t status = HS_SUCCESS;
  };

  [[nodiscard]] std::uint64_t character_start(std::uint64_t offset) const {
    while (offset > 0 && offset < text_.size() &&
           (static_cast<unsigned char>(text_[offset]) & 0xC0U) == 0x80U)
      --offset;
    return offset;
  }

  static int on_match(unsigned id, unsigned long long start, unsigned long long end,
                      unsigned /*flags*/, void* context) {
    piece& own = *static_cast<piece*>(context);
    end += own.begin;
    if (end >= own.first_end && end < own.past_end) {
      ++own.count;
      if (own.keeps) own.kept.push_back({own.has_starts ? own.begin + start : 0, end, id});
    }
    return 0;
  }

  static int on_fired(unsigned id, unsigned long long /*start*/, unsigned long long /*end*/,
                      unsigned /*flags*/, void* context) {
    piece& own = *static_cast<piece*>(context);
    ++own.count;
    if (own.keeps) own.kept.push_back({own.record, 0, id});
    return 0;
  }

  /// Those that begin in the piece.
  void scan_records(piece& own) const {
    own.record = std::ranges::lower_bound(offsets_, own.first_end) - offsets_.begin();
    for (; own.record + 1 < offsets_.size() && offsets_[own.record] < own.past_end &&
           own.status == HS_SUCCESS;
         ++own.record) {
      const std::uint32_t begin = offsets_[own.record];
      own.status = hs_scan(database_.get(), text_.data() + begin, offsets_[own.record + 1] - begin,
                           0, own.scratch.get(), on_fired, &own);
    }
  }

  void run(bool keep) {
    const auto scan_piece = [this, keep](piece& each) {
      each.keeps = keep;
      if (!offsets_.empty()) return scan_records(each);
      each.status = hs_scan(database_.get(), text_.data() + each.begin,
                            static_cast<unsigned>(each.end - each.begin), 0, each.scratch.get(),
                            on_match, &each);
    };
    {
      std::vector<std::jthread> threads;
      for (std::size_t index = 1; index < used_; ++index) {
        threads.emplace_back([&, index] { scan_piece(pieces_[index]); });
      }
      scan_piece(pieces_[0]);
    }
    for (const piece& each : pieces_) {
      if (each.status != HS_SUCCESS) throw std::runtime_error{"Hyperscan failed"};
    }
  }

  std::shared_ptr<hs_database_t> database_;
  std::vector<piece> pieces_;
  std::size_t used_ = 0;  // Of the pieces.
  std::string_view text_;
  std::span<const std::uint32_t> offsets_;
};

}  // namespace

contender_ptr on_hyperscan(const task& job, bool divisible) {
  return std::make_shared<hyperscan>(job, divisible ? cpu_backend{}.traits().multiprocessors : 1);
}

}  // namespace vyre::bench
