#include "harness.hpp"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include <vyre/io/detail/compression.hpp>
#include <vyre/io/detail/encoding.hpp>

namespace vyre::fuzz {
namespace {

/// Of processor time, which unlike libFuzzer's -timeout does not depend on the machine's load.
/// Instrumented code is some 30 times slower.
constexpr std::clock_t slowest_input = 10 * CLOCKS_PER_SEC;
/// A message may quote a name, but must cut a long one short.
constexpr std::size_t longest_word = 256;

bool input_is_utf8 = false;

std::size_t number_after(std::string_view message, std::string_view prefix) {
  require(message.starts_with(prefix), message);
  std::size_t number = 0;
  std::from_chars(message.data() + prefix.size(), message.data() + message.size(), number);
  return number;
}

std::string with_line_ends(std::string_view text, std::string_view end) {
  std::string result;
  for (const char& each : text) result += each == '\n' ? end : std::string_view{&each, 1};
  return result;
}

std::string ascii_as_utf16(std::string_view text, bool big_endian) {
  std::string result = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char each : text) result += {big_endian ? '\0' : each, big_endian ? each : '\0'};
  return result;
}

}  // namespace

void require(bool holds, std::string_view context, std::source_location where) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this does not hold\n%s\n", where.file_name(), where.line(),
               std::string{context}.c_str());
  std::abort();
}

void require_equal(std::string_view found, std::string_view expected, std::source_location where) {
  if (found == expected) return;
  require(false, "found:\n" + std::string{found} + "\nexpected:\n" + std::string{expected}, where);
}

std::string_view take_part(std::string_view& input) {
  constexpr std::string_view divider = "\n----\n";
  const std::string_view part = input.substr(0, input.find(divider));
  input.remove_prefix(std::min(part.size() + divider.size(), input.size()));
  return part;
}

void check_message(std::string_view message, std::string_view place) {
  constexpr std::string_view fix = ". Fix: ";
  const std::size_t remedy = message.rfind(fix);
  require(message.starts_with(place) && message.ends_with('.'), message);
  require(remedy != std::string_view::npos && remedy > message.find(": ") + 2, message);
  require(remedy + fix.size() + 1 < message.size(), message);
  std::size_t word = 0;
  for (const char each : message) {
    word = each == ' ' || each == '\\' ? 0 : word + 1;
    require(word <= longest_word, message);
  }
  require(std::ranges::none_of(message, io::detail::is_control), message);
  require(!input_is_utf8 || io::detail::is_utf8(message), message);
}

void check_message_on_line(std::string_view message, std::string_view text) {
  check_message(message, file);
  const std::size_t line = number_after(message, std::string{file} + ':');
  const auto ends = std::ranges::count(text, '\n') + std::ranges::count(text, '\r');
  require(line >= 1 && line <= static_cast<std::size_t>(ends) + 1, message);
}

void check_message_in_column(std::string_view message, std::string_view owner,
                             std::string_view text) {
  check_message(message, owner);
  if (message[owner.size()] == ':') return;
  const std::size_t column = number_after(message, std::string{owner} + ", column ");
  require(column >= 1 && column <= text.size() + 1, message);
}

std::optional<std::string> saved_elsewhere(std::string_view text) {
  const bool marked = !text.empty() && (!io::detail::is_ascii(text[0]) || text[0] == '\0');
  if (marked || io::detail::compression_of(text) != nullptr ||
      text.find('\r') != std::string_view::npos) {
    return std::nullopt;
  }
  const std::size_t way = text.size() % 5;
  if (way < 2) return with_line_ends(text, way == 0 ? "\r\n" : "\r");
  if (way < 4 && std::ranges::all_of(text, io::detail::is_ascii)) {
    return ascii_as_utf16(text, way == 2);
  }
  return "\xEF\xBB\xBF" + std::string{text};
}

}  // namespace vyre::fuzz

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.

/// At the soft limit on processor time, which scripts/fuzz sets, libFuzzer is asked to finish.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  std::signal(SIGXCPU, [](int /*signal*/) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vyre::fuzz;
  const std::string_view input{reinterpret_cast<const char*>(data), size};
  input_is_utf8 = vyre::io::detail::is_utf8(input);
  const std::clock_t start = std::clock();
  const bool keep = test_input(input);
  require(std::clock() - start <= slowest_input, "the input is slow");
  return keep ? 0 : -1;
}

// NOLINTEND(readability-identifier-naming)
