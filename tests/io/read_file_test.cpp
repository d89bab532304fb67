// Files and pipes through open_file and read_file: what keeps its size, what waits, and what fails.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>
#include <array>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include <vyre/io/read_file.hpp>

#include "stored_bytes.hpp"
#include "support/errors.hpp"

namespace vyre::io {
namespace {

using namespace std::string_literals;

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

  static std::string read_as(const std::string& path, decoding wanted) {
    return detail::read_whole(*open_file(path, wanted), path, unlimited);
  }

 private:
  std::string folder_ = ::testing::TempDir() + "vyre-read-file-" + std::to_string(getpid());
};

TEST_F(ReadFile, GivesEveryByteWhateverTheName) {
  constexpr std::size_t buffer = std::size_t{128} << 10U;
  for (const std::size_t size : {0UL, 1UL, buffer - 1, buffer, buffer + 1, 3 * buffer}) {
    for (const unsigned values : {1U, 256U}) {
      const std::string bytes = test::random_bytes(size, values);
      EXPECT_TRUE(read_file(file("plain", bytes)) == bytes) << size;
      for (const char* format : test::extensions) {
        const std::string path =
            file(size % 2 == 0 ? "data" : "data.gz", test::pack(format, bytes));
        EXPECT_TRUE(read_file(path) == bytes) << size << format;
      }
    }
  }
}

TEST_F(ReadFile, DecodesAsFarAsAsked) {
  const std::string utf16 = "\xFF\xFEh\0\xE9\0"s;
  const std::string stored = test::pack(".xz", utf16);
  const std::string path = file("text.xz", stored);
  EXPECT_EQ(read_as(path, decoding::none), stored);
  EXPECT_EQ(read_as(path, decoding::decompress), utf16);
  EXPECT_EQ(read_as(path, decoding::text), "hé");
  EXPECT_EQ(read_as(file("text", utf16), decoding::text), "hé");
}

TEST_F(ReadFile, KeepsTheSizeOfAFileThatNeedsNoStage) {
  const std::string marked = file("marked", "\xEF\xBB\xBFline");
  EXPECT_EQ(open_file(marked)->size(), 7U);
  EXPECT_EQ(open_file(file("plain.gz", "line"), decoding::text)->size(), 4U);
  EXPECT_EQ(open_file(file("packed", test::pack(".gz", "line")))->size(), std::nullopt);
  EXPECT_EQ(read_as(file("mark", "\xEF\xBB\xBF"), decoding::text), "");

  const auto text = open_file(marked, decoding::text);
  EXPECT_EQ(text->size(), 4U);
  std::string middle(2, ' ');
  EXPECT_EQ(text->read(1, middle).bytes, 2U);
  EXPECT_EQ(middle, "in");
}

TEST_F(ReadFile, ANameThatPromisesAFormatAllowsOnlyTextBeside) {
  for (const std::string format : test::extensions) {
    EXPECT_EQ(read_file(file("saved" + format, "a\tb\r\n")), "a\tb\r\n");
    EXPECT_EQ(read_as(file("saved" + format, "\xFE\xFF\0a"s), decoding::text), "a");
    EXPECT_TRUE(test::throws(errc::io, "data is truncated",
                             [&] { return read_file(file("empty" + format, "")); }));
  }
  EXPECT_TRUE(test::throws(errc::io, "hole.GZ: its name says gzip",
                           [&] { return read_file(file("hole.GZ", std::string(512, '\0'))); }));
  EXPECT_EQ(read_as(file("empty.gz", ""), decoding::none), "");
}

TEST_F(ReadFile, ReadsFilesThatAreWrongAboutTheirSize) {
  EXPECT_TRUE(read_file("/proc/self/status").starts_with("Name:"));
  const std::string claims_a_page = "/sys/devices/system/cpu/online";
  if (std::filesystem::exists(claims_a_page)) {
    EXPECT_TRUE(read_file(claims_a_page).ends_with('\n'));
  }
}

TEST_F(ReadFile, RefusesAFileThatShrinksButNotOneThatGrows) {
  const std::string path = file("log", std::string(1000, 'a'));
  const auto read_resized = [&](std::size_t size) {
    const auto opened = open_file(path);
    std::filesystem::resize_file(path, size);
    return detail::read_whole(*opened, path, unlimited).size();
  };
  EXPECT_EQ(read_resized(2000), 2000U);
  for (const std::size_t size : {1999U, 0U}) {
    EXPECT_TRUE(test::throws(errc::io, "log: the file shrank", [&] { return read_resized(size); }));
  }
}

TEST_F(ReadFile, ANamedPipeOpensBeforeItsWriterAndEndsAfterIt) {
  const std::string path = folder() + "/pipe";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const auto from = open_file(path, decoding::text);
  std::array<char, 16> bytes{};
  EXPECT_FALSE(from->read(0, bytes).ended);

  const int writer = open(path.c_str(), O_WRONLY);
  ASSERT_EQ(write(writer, "B\n", 2), 2);
  EXPECT_EQ(from->read(0, bytes).bytes, 2U);
  close(writer);
  EXPECT_TRUE(from->read(2, bytes).ended);
}

TEST_F(ReadFile, NamesWhatItCannotRead) {
  EXPECT_TRUE(test::throws(errc::io, "/absent: No such file",
                           [&] { return read_file(folder() + "/absent"); }));
  EXPECT_TRUE(
      test::throws(errc::io, folder() + ": Is a directory", [&] { return read_file(folder()); }));
}

TEST_F(ReadFile, HoldsTheDecompressedSizeToTheLimit) {
  const std::string bytes(1000, 'a');
  for (const std::string& path : {file("plain", bytes), file("packed", test::pack(".gz", bytes))}) {
    EXPECT_EQ(read_file(path, 1000), bytes);
    EXPECT_TRUE(
        test::throws(errc::out_of_budget, "999 bytes", [&] { return read_file(path, 999); }));
  }
}

}  // namespace
}  // namespace vyre::io
