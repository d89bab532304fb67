// Whole files, plain and compressed, at sizes around the readers' buffers.
#include <gtest/gtest.h>
#include <unistd.h>
#include <zstd.h>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include <vyre/io/read_file.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

using namespace std::string_literals;

constexpr std::size_t piece = std::size_t{128} << 10U;

/// With one value it compresses to almost nothing, and with 256 not at all.
std::string random_bytes(std::size_t size, unsigned values) {
  std::minstd_rand random{size};
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % values);
  return bytes;
}

std::string compress(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
  return frame;
}

class ReadFile : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] const std::string& folder() const { return folder_; }

  [[nodiscard]] std::string file(const std::string& name, std::string_view bytes) const {
    const std::string path = folder_ + "/" + name;
    std::ofstream{path, std::ios::binary} << bytes;
    return path;
  }

 private:
  std::string folder_ = ::testing::TempDir() + "vyre-read-file-" + std::to_string(getpid());
};

TEST_F(ReadFile, GivesEveryByte) {
  for (const std::size_t size : {0UL, 1UL, piece - 1, piece, piece + 1, 8 * piece}) {
    for (const unsigned values : {1U, 256U}) {
      const std::string bytes = random_bytes(size, values);
      EXPECT_TRUE(read_file(file("plain", bytes)) == bytes) << size;
      EXPECT_TRUE(read_file(file("packed.zst", compress(bytes))) == bytes) << size;
    }
  }
}

TEST_F(ReadFile, ReadsAFileThatClaimsToBeEmpty) {
  EXPECT_TRUE(read_file("/proc/self/status").starts_with("Name:"));
}

TEST_F(ReadFile, JoinsFramesAndPassesOverSkippableOnes) {
  const std::string skippable = "\x50\x2A\x4D\x18\x02\0\0\0xy"s;
  const std::string large = random_bytes(piece, 256);
  const std::string frames = compress(large) + skippable + compress("") + compress("end");
  EXPECT_TRUE(read_file(file("frames.zst", frames + skippable)) == large + "end");
}

TEST_F(ReadFile, AcceptsTheWindowOfLongMode) {
  // A frame that declares a window of 256 MiB, with one raw block.
  EXPECT_EQ(read_file(file("long.zst", "\x28\xB5\x2F\xFD\0\x90\x11\0\0hi"s)), "hi");
}

TEST_F(ReadFile, RefusesEveryCutInsideAFrame) {
  const std::string frame = compress(random_bytes(100, 16));
  const std::string frames = frame + frame;
  for (std::size_t size = 0; size < frames.size(); ++size) {
    if (size == frame.size()) continue;
    const std::string path = file("cut.zst", frames.substr(0, size));
    EXPECT_TRUE(test::throws(errc::io, "cut.zst: the Zstandard data is truncated", [&] {
      return read_file(path);
    })) << size;
  }
}

TEST_F(ReadFile, RefusesWhatIsNotZstandard) {
  for (const std::string& bytes : {"plain text"s, compress("a") + "plain text"}) {
    EXPECT_TRUE(test::throws(errc::io, "fake.zst: cannot decompress",
                             [&] { return read_file(file("fake.zst", bytes)); }));
  }
}

TEST_F(ReadFile, NamesWhatItCannotRead) {
  EXPECT_TRUE(test::throws(errc::io, "/absent: No such file",
                           [&] { return read_file(folder() + "/absent"); }));
  EXPECT_TRUE(
      test::throws(errc::io, folder() + ": Is a directory", [&] { return read_file(folder()); }));
}

TEST_F(ReadFile, HoldsTheDecompressedSizeToTheLimit) {
  const std::string bytes(1000, 'a');
  for (const std::string& path : {file("plain", bytes), file("packed.zst", compress(bytes))}) {
    EXPECT_EQ(read_file(path, 1000), bytes);
    EXPECT_TRUE(
        test::throws(errc::out_of_budget, "999 bytes", [&] { return read_file(path, 999); }));
  }
}

}  // namespace
}  // namespace vyre::io
