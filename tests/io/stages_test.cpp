// Decompression and decoding of bytes that arrive in awkward parts, or that are damaged.
#include <gtest/gtest.h>
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <vyre/io/detail/typed_text.hpp>

#include "io/streams/stages.hpp"
#include "stored_bytes.hpp"
#include "support/errors.hpp"

namespace vyre::io::detail {
namespace {

using namespace std::string_literals;
using test::pack;

/// Gives up to `most` bytes at a time, often none. If it `stays_open`, it never ends.
class dripping_source final : public source {
 public:
  dripping_source(std::string bytes, std::size_t most, bool stays_open)
      : bytes_{std::move(bytes)}, most_{most}, stays_open_{stays_open} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    const std::size_t wanted = std::min<std::size_t>(into.size(), random_() % (most_ + 1));
    const std::size_t count = bytes_.copy(into.data(), wanted, offset);
    return {count, !stays_open_ && offset + count == bytes_.size() && random_() % 2 == 0};
  }

 private:
  std::string bytes_;
  std::size_t most_;
  bool stays_open_;
  std::minstd_rand random_{bytes_.size() + most_};
};

struct delivery {
  std::size_t most_in = 1 << 16;
  std::size_t most_out = 1 << 16;
  bool stays_open = false;
  std::string name = "f";
};

/// The text of `stored`, up to its end or until nothing has come for a long while.
std::string text_of(const std::string& stored, const delivery& how = {}) {
  const auto from =
      decoded(decompressed(std::make_unique<dripping_source>(stored, how.most_in, how.stays_open),
                           how.name),
              how.name);
  std::string text;
  std::string part(how.most_out, '\0');
  for (std::size_t idle = 0; idle < 100 + (10 * stored.size()); ++idle) {
    const source::outcome got = from->read(text.size(), part);
    text.append(part, 0, got.bytes);
    if (got.ended) return how.stays_open ? "an early end" : text;
    if (got.bytes != 0) idle = 0;
  }
  return how.stays_open ? text : "no end";
}

std::string some_lines(std::size_t count) {
  std::string lines;
  for (std::size_t line = 0; line < count; ++line) lines += std::to_string(line * line) + '\n';
  return lines;
}

/// With its mark, in units of 2 or 4 bytes. A surrogate in `text` is written as it is.
std::string encode(std::u32string_view text, unsigned unit_bytes, std::endian order) {
  std::string bytes;
  const auto put = [&](std::uint32_t unit) {
    for (unsigned index = 0; index < unit_bytes; ++index) {
      const unsigned place = order == std::endian::big ? unit_bytes - 1 - index : index;
      bytes += static_cast<char>(unit >> (8 * place));
    }
  };
  put(0xFEFF);
  for (const std::uint32_t code : text) {
    const bool needs_pair = unit_bytes == 2 && code > 0xFFFF;
    if (needs_pair) put(0xD7C0 + (code >> 10U));
    put(needs_pair ? 0xDC00 + (code & 0x3FFU) : code);
  }
  return bytes;
}

TEST(Decompression, JoinsStreamsHoweverTheyArrive) {
  const std::string lines = some_lines(300);
  for (const char* format : test::extensions) {
    const std::string stored = pack(format, lines) + pack(format, "") + pack(format, "end");
    for (const std::size_t most_in : {1, 7, 1 << 16}) {
      for (const std::size_t most_out : {1, 100, 1 << 16}) {
        EXPECT_EQ(text_of(stored, {most_in, most_out}), lines + "end") << format;
      }
    }
    EXPECT_EQ(text_of(pack(format, "")), "") << format;
  }
}

TEST(Decompression, GivesAllThatHasArrivedWhileThePipeIsOpen) {
  const std::string lines = some_lines(40'000);
  for (const char* format : test::extensions) {
    EXPECT_TRUE(text_of(pack(format, lines), {.stays_open = true}) == lines) << format;
  }
  for (const char* line : {"\n", "a\n", "B\n", "BZh\n", "BZh9\n", "(\n", "P*M\n", "\xEF\n"}) {
    EXPECT_EQ(text_of(line, {.most_in = 1, .stays_open = true}), line);
  }
}

TEST(Decompression, LeavesTextThatStartsLikeAMagicNumber) {
  for (const char* text : {"", "BZh", "BZh91AY&S", "BZh9 is a level", "BZh01AY&SY", "(", "\xFF"}) {
    EXPECT_EQ(text_of(text, {.most_in = 1}), text);
  }
}

TEST(Decompression, PassesOverSkippableFramesAndAcceptsALongWindow) {
  const std::string skippable = "\x5E\x2A\x4D\x18\x02\0\0\0xy"s;
  EXPECT_EQ(text_of(skippable + pack(".zst", "a") + skippable + pack(".zst", "b") + skippable),
            "ab");
  // A frame that declares a window of 256 MiB, with one raw block.
  EXPECT_EQ(text_of("\x28\xB5\x2F\xFD\0\x90\x11\0\0hi"s), "hi");
}

TEST(Decompression, AcceptsThePaddingThatEachToolDoesAndNothingElse) {
  const auto refuses = [](const std::string& stored) {
    return test::throws(errc::io, " data is ", [&] { return text_of(stored, {.most_in = 3}); });
  };
  const std::string zeros(512, '\0');
  for (const char* format : {".gz", ".bz2"}) {
    EXPECT_EQ(text_of(pack(format, "a") + zeros + '\0', {.most_in = 3}), "a");
    EXPECT_TRUE(refuses(pack(format, "a") + zeros + pack(format, "b")));
  }
  EXPECT_EQ(text_of(pack(".xz", "a") + zeros + pack(".xz", "b") + zeros), "ab");
  EXPECT_TRUE(refuses(pack(".xz", "a") + '\0'));
  EXPECT_TRUE(refuses(pack(".zst", "a") + zeros));
  for (const char* format : test::extensions) {
    EXPECT_TRUE(refuses(pack(format, "a") + "\n")) << format;
    EXPECT_TRUE(refuses(pack(format, "a") + "a line that was appended\n")) << format;
  }
}

TEST(Decompression, RefusesEveryCutInsideAStream) {
  for (const char* format : test::extensions) {
    const std::string stream = pack(format, some_lines(30));
    for (std::size_t size = 0; size < 2 * stream.size(); ++size) {
      if (size == stream.size()) continue;
      EXPECT_TRUE(test::throws(
          errc::io, "data is truncated",
          [&] { return text_of((stream + stream).substr(0, size), {.name = "f"s + format}); }))
          << format << size;
    }
  }
}

// Some bits mean nothing, such as those of gzip's time stamp.
TEST(Decompression, NoFlippedBitChangesTheTextUnnoticed) {
  const std::string lines = some_lines(30);
  for (const char* format : test::extensions) {
    const std::string stream = pack(format, lines);
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < 8 * stream.size(); ++bit) {
      std::string damaged = stream;
      damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
      try {
        EXPECT_EQ(text_of(damaged, {.name = "f"s + format}), lines) << format << bit;
      } catch (const error& failure) {
        EXPECT_EQ(failure.code(), errc::io);
        ++refused;
      }
    }
    EXPECT_GT(refused, 7 * stream.size()) << format;
  }
}

TEST(Decoding, GivesUtf8ForEachMarkedEncodingHoweverItArrives) {
  const std::pair<char32_t, std::string_view> characters[]{
      {U'a', "a"}, {U'\n', "\n"}, {U'é', "é"}, {U'€', "€"}, {U'😀', "😀"}};
  std::minstd_rand random{1};
  std::u32string codes;
  std::string expected;
  while (codes.size() < 70'000) {
    const auto& [code, bytes] = characters[random() % std::size(characters)];
    codes += code;
    expected += bytes;
  }
  EXPECT_TRUE(text_of("\xEF\xBB\xBF" + expected, {.most_in = 2}) == expected);
  for (const unsigned unit_bytes : {2U, 4U}) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      const std::string stored = encode(codes, unit_bytes, order);
      EXPECT_TRUE(text_of(stored, {5, 3}) == expected);
      EXPECT_TRUE(text_of(stored, {.most_in = 1 << 20, .stays_open = true}) == expected);
      EXPECT_TRUE(typed_text(stored, "f").whole() == expected);
      EXPECT_EQ(text_of(encode(U"", unit_bytes, order)), "");
    }
  }
}

TEST(Decoding, ReplacesWhatIsMalformed) {
  const char32_t high = 0xD801;
  const char32_t low = 0xDC01;
  const std::u32string strays{U'a', high, U'b', low, low, high, U'😀', high};
  for (const std::size_t most_in : {1, 100}) {
    EXPECT_EQ(text_of(encode(strays, 2, std::endian::little), {most_in}), "a�b���😀�");
    EXPECT_EQ(text_of(encode(U"a", 2, std::endian::big) + 'b', {most_in}), "a�");
    EXPECT_EQ(text_of(encode(std::u32string{0x110000, U'a'}, 4, std::endian::big), {most_in}),
              "�a");
  }
  EXPECT_TRUE(test::throws(errc::syntax, "f:2: the file starts as UTF-32", [] {
    return typed_text{encode(U"a\n", 4, std::endian::little) + 'b', "f"};
  }));
}

}  // namespace
}  // namespace vyre::io::detail
