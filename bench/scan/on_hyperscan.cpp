// The peer: Hyperscan in block mode, a piece of the text on each core. Its time includes no list
// and no sort, only a callback that counts.
#include <hs/hs.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include <vyre/backends/cpu_reference.hpp>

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

class hyperscan final : public contender {
 public:
  hyperscan(const task& job, unsigned threads) : pieces_(threads) {
    std::vector<const char*> patterns;
    std::vector<unsigned> flags;
    std::vector<unsigned> ids;
    for (const scan::rule& rule : job.rules) {
      patterns.push_back(rule.pattern.c_str());
      flags.push_back(hyperscan_flags(rule.flags) |
                      (job.result == result_kind::spans ? HS_FLAG_SOM_LEFTMOST : 0));
      ids.push_back(rule.id);
    }
    hs_platform_info_t platform{};
    hs_populate_platform(&platform);
    hs_database_t* database = nullptr;
    hs_compile_error_t* refusal = nullptr;
    if (hs_compile_multi(patterns.data(), flags.data(), ids.data(),
                         static_cast<unsigned>(ids.size()), HS_MODE_BLOCK, &platform, &database,
                         &refusal) != HS_SUCCESS) {
      const std::string message = refusal->message;
      hs_free_compile_error(refusal);
      throw std::runtime_error{"Hyperscan: " + message};
    }
    database_.reset(database, hs_free_database);
    for (piece& each : pieces_) {
      hs_scratch_t* scratch = nullptr;
      if (hs_alloc_scratch(database, &scratch) != HS_SUCCESS) throw std::bad_alloc{};
      each.scratch.reset(scratch, hs_free_scratch);
      each.has_starts = job.result == result_kind::spans;
    }
  }

  void load(std::string_view text, std::span<const std::uint32_t> /*offsets*/) override {
    if (text.size() > std::numeric_limits<unsigned>::max())
      throw std::runtime_error{"Hyperscan's blocks end at 4 GiB"};
    text_ = text;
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

  void run(bool keep) {
    const auto scan_piece = [this, keep](piece& each) {
      each.keeps = keep;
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
};

}  // namespace

contender_ptr on_hyperscan(const task& job, bool divisible) {
  return std::make_shared<hyperscan>(job, divisible ? cpu_backend{}.traits().multiprocessors : 1);
}

}  // namespace vyre::bench
