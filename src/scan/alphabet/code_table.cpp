#include "scan/alphabet/code_table.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <vyre/core/detail/interner.hpp>

#include "regex/named_classes.hpp"

namespace vyre::scan::detail {
namespace {

using namespace regex;

// The codes from each of these on are one kind of symbol.
constexpr std::uint32_t first_word_code = 0x80;
constexpr std::uint32_t first_other_code = 0xC0;

constexpr std::uint32_t kelvin_sign = 0x212A;
constexpr std::uint32_t long_s = 0x17F;

bool has(std::span<const interval> set, std::uint32_t code_point) {
  return overlaps({code_point, code_point}, set);
}

class code_encoding final : public character_encoding {
 public:
  code_encoding(std::vector<std::uint32_t> samples, std::vector<std::uint8_t> codes)
      : samples_{std::move(samples)}, codes_{std::move(codes)} {}

  node_id add_character(expression& tree, std::span<const interval> set) override {
    return tree.add_symbols(symbols_for(set));
  }

  node_id add_lenient_run(expression& tree, std::span<const interval> set,
                          repeat_bounds bounds) override {
    return tree.add_repeat(tree.add_symbols(symbols_for(set).set(alphabet::stray_byte)), bounds);
  }

  kind_set word_kinds() override { return kinds::word | kind_of(first_word_code); }

 private:
  [[nodiscard]] symbol_set symbols_for(std::span<const interval> set) const {
    symbol_set symbols = byte_symbols(set, last_ascii);
    for (std::size_t cell = 0; cell < codes_.size(); ++cell) {
      symbols[codes_[cell]] = has(set, samples_[cell]);
    }
    return symbols;
  }

  std::vector<std::uint32_t> samples_;
  std::vector<std::uint8_t> codes_;
};

}  // namespace

void code_table::refine(std::span<const interval> set) {
  constexpr std::uint32_t unseen = ~0U;
  std::vector<std::uint32_t> numbers(2 * samples_.size(), unseen);
  samples_.clear();
  std::uint32_t first = beyond_ascii.first;
  for (const run old : std::exchange(runs_, {})) {
    while (first <= old.last) {
      while (!set.empty() && set[0].last < first) set = set.subspan(1);
      const bool inside = !set.empty() && set[0].first <= first;
      const std::uint32_t limit = set.empty() ? old.last : inside ? set[0].last : set[0].first - 1;
      std::uint32_t& number = numbers[(2 * old.cell) + (inside ? 1 : 0)];
      if (number == unseen) {
        number = static_cast<std::uint32_t>(samples_.size());
        samples_.push_back(first);
      }
      runs_.push_back({std::min(limit, old.last), number});
      first = runs_.back().last + 1;
    }
  }
}

bool code_table::fits() const {
  return assign_codes().size() == samples_.size();
}

std::vector<std::uint8_t> code_table::assign_codes() const {
  std::vector<std::uint8_t> codes;
  std::uint32_t next = first_word_code;
  std::uint32_t next_other = first_other_code;
  for (const std::uint32_t sample : samples_) {
    const bool is_other = tells_words_ && !has(unicode_word_characters(), sample);
    const std::uint32_t code = is_other ? next_other++ : next++;
    if (code == (tells_words_ && !is_other ? first_other_code : alphabet::stray_byte)) break;
    codes.push_back(static_cast<std::uint8_t>(code));
  }
  if (!folds_) return codes;
  for (const auto& [code_point, letter] : {std::pair{kelvin_sign, 'k'}, std::pair{long_s, 's'}}) {
    const run& own = *std::ranges::lower_bound(runs_, code_point, {}, &run::last);
    codes[own.cell] = static_cast<std::uint8_t>(letter);
  }
  return codes;
}

alphabet code_table::make_alphabet() const {
  const std::vector<std::uint8_t> codes = assign_codes();
  alphabet made;
  vyre::detail::basic_interner<std::uint8_t> blocks;
  auto next = runs_.begin();
  std::vector<std::uint8_t> block(beyond_ascii.first);
  for (std::uint32_t first = 0; first <= last_code_point;
       first += alphabet::block_size, block.clear()) {
    const auto earliest = next;
    while (block.size() < alphabet::block_size) {
      if (next->last < first + block.size()) ++next;
      block.resize(std::min(next->last + 1 - first, alphabet::block_size), codes[next->cell]);
    }
    const std::uint32_t known = blocks.size();
    made.block_of.push_back(static_cast<std::uint16_t>(blocks.intern(block)));
    if (blocks.size() != known) made.codes.insert(made.codes.end(), block.begin(), block.end());
    if (first == 0 || next != earliest) continue;
    // Most blocks lie in a few long runs, and are alike there.
    for (; first + (2 * alphabet::block_size) - 1 <= next->last; first += alphabet::block_size)
      made.block_of.push_back(made.block_of.back());
  }
  return made;
}

text_encoding code_table::make_encoding() const {
  return {make_alphabet(), std::make_shared<code_encoding>(samples_, assign_codes())};
}

}  // namespace vyre::scan::detail
