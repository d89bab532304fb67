// Lays the factors out for the filter: a bitmap of their windows, and a hash table behind it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <vyre/core/lean_vector.hpp>
#include <vyre/scan/filter/filter_data.hpp>
#include <vyre/scan/filter/probe_choice.hpp>

namespace vyre::scan::detail {

class key_image {
 public:
  lean_vector<probe> probes;
  key_bitmap bitmap{};
  lean_vector<std::uint32_t> bitmap_words;
  lean_vector<key_range> buckets;
  lean_vector<vector16> contexts;
  lean_vector<filter_key> keys;
  lean_vector<letter_block> letters;

  key_image(const factor_set& set, std::span<const probe_shape> shapes,
            std::uint64_t most_bitmap_bytes)
      : set_{set}, shapes_{shapes} {
    lean_vector<std::uint64_t> key_counts(shapes.size());
    for (const factor& literal : set.factors) {
      const std::uint32_t index = probe_of(literal);
      key_counts[index] += shapes[index].keys_for(literal.length);
      first_windows_.push_back(rarest_windows(set.letters_of(literal), shapes[index]));
    }
    for (std::size_t index = 0; index < shapes.size(); ++index) {
      add_probe(shapes[index], key_counts[index]);
    }
    const std::uint64_t words = min(buckets.size() * bitmap_words_per_bucket,
                                    std::bit_floor(most_bitmap_bytes / sizeof(std::uint32_t)));
    bitmap.words = static_cast<std::uint32_t>(words);
    bitmap_words.resize(words);
    sort_keys_into_buckets();
  }

 private:
  static constexpr std::size_t bitmap_words_per_bucket = 1;

  [[nodiscard]] std::uint32_t probe_of(const factor& literal) const {
    auto index = static_cast<std::uint32_t>(shapes_.size() - 1);
    while (shapes_[index].least_length > literal.length) --index;
    return index;
  }

  // The first of the `stride` neighbouring windows that should be hit least.
  std::uint32_t rarest_windows(std::span<const letter> literal, probe_shape shape) {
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

  void add_probe(probe_shape shape, std::uint64_t key_count) {
    const auto factor_for = [](std::uint32_t bytes, std::uint32_t odd) {
      return bytes == 0 ? 0 : odd << (32 - 8 * bytes);
    };
    const std::uint32_t low_bytes = min(shape.window, 4U);
    const std::uint64_t count = std::bit_ceil(2 * key_count + 16);
    probes.push_back({factor_for(low_bytes, 0x9E3779B1),
                      factor_for(shape.window - low_bytes, 0x85EBCA6B), shape.stride,
                      1U << shape.stride, static_cast<std::uint32_t>(buckets.size()),
                      32 - static_cast<std::uint32_t>(std::countr_zero(count))});
    buckets.resize(buckets.size() + count);
  }

  // Calls `visit(window, context, hash, bucket)`.
  template <class Visit>
  void for_each_key(std::size_t index, Visit visit) const {
    const auto literal = set_.letters_of(set_.factors[index]);
    const probe& prober = probes[probe_of(set_.factors[index])];
    const probe_shape& shape = shapes_[probe_of(set_.factors[index])];
    for (std::uint32_t key = 0; key < shape.keys_for(set_.factors[index].length); ++key) {
      const std::uint32_t window = first_windows_[index] + key % shape.stride;
      vector16 context{};
      for (std::uint32_t byte = 0, padding = key; byte < sizeof context; ++byte) {
        const std::uint32_t at = window + byte - context_lead;
        std::uint32_t folded = at < literal.size() ? literal[at].folded() : 0;
        if (at >= literal.size() && at < shape.window) {
          folded = padding % folded_bytes / case_bit * 2 * case_bit + case_bit + padding % case_bit;
          padding /= folded_bytes;
        }
        context.word[byte / 4] |= folded << (byte % 4 * 8);
      }
      const std::uint32_t hashed = prober.hash(context.word[1], context.word[2]);
      visit(window, context, hashed, prober.bucket(hashed));
    }
  }

  void sort_keys_into_buckets() {
    for (std::size_t index = 0; index < set_.factors.size(); ++index) {
      for_each_key(index, [&](std::uint32_t /*window*/, vector16 /*context*/, std::uint32_t hashed,
                              std::uint32_t bucket) {
        ++buckets[bucket].end;
        bitmap_words[bitmap.word_of(hashed)] |=
            1U << key_bitmap::first_bit(hashed) | 1U << key_bitmap::second_bit(hashed);
      });
    }
    std::uint32_t total = 0;
    for (key_range& bucket : buckets) {
      const std::uint32_t count = bucket.end;
      bucket = {total, total};
      total += count;
    }
    contexts.resize(total);
    keys.resize(total);
    const std::size_t words = set_.words.size();
    for (std::size_t index = 0; index < set_.factors.size(); ++index) {
      const factor& literal = set_.factors[index];
      const std::uint32_t first_block = add_letters(set_.letters_of(literal));
      for_each_key(index, [&](std::uint32_t window, vector16 context, std::uint32_t /*hashed*/,
                              std::uint32_t bucket) {
        const std::uint32_t slot = buckets[bucket].end++;
        contexts[slot] = context;
        keys[slot] = {first_block, static_cast<std::uint16_t>(literal.length),
                      static_cast<std::uint16_t>(window),
                      index < words ? filter_key::word : static_cast<std::uint32_t>(index - words),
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
  std::span<const probe_shape> shapes_;
  lean_vector<std::uint32_t> first_windows_;  // By factor.
  lean_vector<double> frequencies_;
};

}  // namespace vyre::scan::detail
