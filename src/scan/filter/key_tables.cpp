// Lays the factors out for the prefilter: a bitmap of their windows, and a hash table behind it.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "scan/filter/filter_plan.hpp"

namespace vyre::scan::detail {
namespace {

class key_image {
 public:
  std::vector<hasher> hashers;
  vyre::detail::bloom_filter bitmap{};
  std::vector<std::uint32_t> bitmap_words;
  std::vector<key_range> buckets;
  std::vector<vector16> contexts;
  std::vector<filter_key> keys;
  std::vector<letter_block> letters;

  key_image(const factor_set& set, std::span<const window_shape> shapes, unsigned lanes,
            std::uint64_t most_bitmap_bytes)
      : set_{set}, shapes_{shapes} {
    std::vector<std::uint64_t> key_counts(shapes.size());
    for (const factor& literal : set.factors) {
      const std::uint32_t index = hasher_of(literal);
      key_counts[index] += shapes[index].keys_for(literal.length);
      first_windows_.push_back(rarest_windows(set.letters_of(literal), shapes[index]));
    }
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      add_hasher(shapes[index], key_counts[index]);
    }
    const std::uint64_t words =
        min(wanted_words(std::reduce(key_counts.begin(), key_counts.end()), lanes),
            std::bit_floor(most_bitmap_bytes / sizeof(std::uint32_t)));
    bitmap.words = static_cast<std::uint32_t>(words);
    bitmap_words.resize(words);
    sort_keys_into_buckets();
  }

 private:
  // A false hit costs a lone lane more, and lanes that read one word of a small bitmap share it.
  [[nodiscard]] std::uint64_t wanted_words(std::uint64_t key_count, unsigned lanes) const {
    constexpr std::uint64_t small = vyre::detail::window_search::small_words;
    if (lanes == 1 && key_count <= small / 2) return small;
    return max(std::bit_ceil(buckets.size()), std::size_t{lanes == 1 ? 2048U : 4U});
  }

  [[nodiscard]] std::uint32_t hasher_of(const factor& literal) const {
    auto index = static_cast<std::uint32_t>(shapes_.size() - 1);
    while (shapes_[index].least_length > literal.length) --index;
    return index;
  }

  // The first of the `stride` neighbouring windows that should be hit least.
  std::uint32_t rarest_windows(std::span<const letter> literal, window_shape shape) {
    if (literal.size() < shape.window + shape.stride) return 0;
    frequencies_.clear();
    for (std::size_t first = 0; first + shape.window <= literal.size(); ++first) {
      frequencies_.push_back(set_.model.frequency(literal.subspan(first, shape.window)));
    }
    std::uint32_t best = 0;
    double least = 0;
    for (std::uint32_t first = 0; first + shape.stride <= frequencies_.size(); ++first) {
      double sum = 0;
      for (std::uint32_t window = first; window < first + shape.stride; ++window)
        sum += frequencies_[window];
      if (first == 0 || sum < least) {
        best = first;
        least = sum;
      }
    }
    return best;
  }

  void add_hasher(window_shape shape, std::uint64_t key_count) {
    const auto multiplier_for = [](std::uint32_t bytes, std::uint32_t odd) {
      return bytes == 0 ? 0 : odd << (32 - 8 * bytes);
    };
    const std::uint32_t low_bytes = min(shape.window, 4U);
    const std::uint64_t count = std::bit_ceil(2 * key_count + 16);
    hashers.push_back({{multiplier_for(low_bytes, 0x9E3779B1),
                        multiplier_for(shape.window - low_bytes, 0x85EBCA6B)},
                       shape.stride,
                       1U << shape.stride,
                       static_cast<std::uint32_t>(buckets.size()),
                       32 - static_cast<std::uint32_t>(std::countr_zero(count))});
    buckets.resize(buckets.size() + count);
  }

  // Calls `visit(window, context, bucket)`, and enters the windows in the bitmap. A short literal
  // has a window for whatever may follow it, but needs only one key in each bucket.
  template <class Visit>
  void for_each_key(std::size_t index, Visit visit) {
    const auto literal = set_.letters_of(set_.factors[index]);
    const hasher& own = hashers[hasher_of(set_.factors[index])];
    const window_shape& shape = shapes_[hasher_of(set_.factors[index])];
    const bool is_padded = literal.size() < shape.window;
    ++turn_;
    for (std::uint32_t key = 0; key < shape.keys_for(set_.factors[index].length); ++key) {
      const std::uint32_t window = first_windows_[index] + key % shape.stride;
      vector16 context{};
      vector16 padded{};
      for (std::uint32_t byte = 0, padding = key; byte < sizeof context; ++byte) {
        const std::uint32_t at = window + byte - context_lead;
        std::uint32_t folded = at < literal.size() ? literal[at].folded() : 0;
        context.word[byte / 4] |= folded << (byte % 4 * 8);
        if (at >= literal.size() && at < shape.window) {
          folded = padding % folded_bytes / case_bit * 2 * case_bit + case_bit + padding % case_bit;
          padding /= folded_bytes;
        }
        padded.word[byte / 4] |= folded << (byte % 4 * 8);
      }
      const std::uint32_t hashed = own.hash(padded.word[1], padded.word[2]);
      bitmap_words[bitmap.word_of(hashed)] |= bitmap.bits_of(hashed);
      const std::uint32_t bucket = own.bucket(hashed);
      if (!is_padded || std::exchange(last_turns_[bucket], turn_) != turn_)
        visit(window, context, bucket);
    }
  }

  void sort_keys_into_buckets() {
    last_turns_.resize(buckets.size());
    for (std::size_t index = 0; index < set_.factors.size(); ++index) {
      for_each_key(index, [&](std::uint32_t /*window*/, vector16 /*context*/,
                              std::uint32_t bucket) { ++buckets[bucket].end; });
    }
    std::uint32_t total = 0;
    for (key_range& bucket : buckets) {
      const std::uint32_t count = bucket.end;
      bucket = {total, total};
      total += count;
    }
    contexts.resize(total);
    keys.resize(total);
    const std::size_t strings = set_.strings.size();
    for (std::size_t index = 0; index < set_.factors.size(); ++index) {
      const factor& literal = set_.factors[index];
      const std::uint32_t first_block = add_letters(set_.letters_of(literal));
      for_each_key(index, [&](std::uint32_t window, vector16 context, std::uint32_t bucket) {
        const std::uint32_t slot = buckets[bucket].end++;
        contexts[slot] = context;
        keys[slot] = {first_block, static_cast<std::uint16_t>(literal.length),
                      static_cast<std::uint16_t>(window),
                      literal.cut >= factor::wakes_sweeps
                          ? literal.cut
                          : static_cast<std::uint32_t>(index - strings),
                      literal.found};
      });
    }
  }

  std::uint32_t add_letters(std::span<const letter> literal) {
    const auto first_block = static_cast<std::uint32_t>(letters.size());
    for (std::size_t index = 0; index < literal.size(); ++index) {
      if (index % 8 == 0) letters.push_back({});
      const std::uint64_t cared = literal[index].caseless ? 0xFF ^ case_bit : 0xFF;
      letters.back().bytes |= std::uint64_t{literal[index].byte} << (index % 8 * 8);
      letters.back().cared_bits |= cared << (index % 8 * 8);
    }
    return first_block;
  }

  const factor_set& set_;
  std::span<const window_shape> shapes_;
  std::vector<std::uint32_t> first_windows_;  // By factor.
  std::vector<double> frequencies_;
  std::vector<std::uint32_t> last_turns_;  // By bucket: the last call that gave it a padded key.
  std::uint32_t turn_ = 0;
};

}  // namespace

void upload_keys(const filter_plan& plan, const plan_limits& limits, filter_tables& out,
                 uploader device) {
  const key_image host{plan.factors, plan.windows.shapes, limits.lanes,
                       limits.bitmap_bytes[plan.factors.cut_rules.empty() ? 0 : 1]};
  filter_data& data = out.data;
  for (const hasher& each : host.hashers) data.hashers[data.hasher_count++] = each;
  data.bitmap = host.bitmap;
  data.bitmap_words = out.memory.keep(device, host.bitmap_words);
  data.buckets = out.memory.keep(device, host.buckets);
  data.contexts = out.memory.keep(device, host.contexts);
  data.keys = out.memory.keep(device, host.keys);
  data.letters = out.memory.keep(device, host.letters);
}

}  // namespace vyre::scan::detail
