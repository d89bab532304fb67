// What every fuzz target shares: the shape of its input, and what any refusal must look like.
#pragma once

#include <optional>
#include <source_location>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>

namespace vyre::fuzz {

/// Each target defines it. It returns whether the input is worth mutating further, and any
/// exception that leaves it is a finding.
bool test_input(std::string_view input);

/// The name under which the targets read their text.
inline constexpr std::string_view file = "input";

/// Aborts unless `holds`, so that libFuzzer keeps the input.
void require(bool holds, std::string_view context = {},
             std::source_location where = std::source_location::current());

void require_equal(std::string_view found, std::string_view expected,
                   std::source_location where = std::source_location::current());

/// Removes the first part from `input` and returns it. A line `----` stands between two parts.
std::string_view take_part(std::string_view& input);

/// `message` must be one printable line that reads "PLACE: CAUSE. Fix: REMEDY.".
void check_message(std::string_view message, std::string_view place);

/// As `check_message`, where the place is a line that `text` has.
void check_message_on_line(std::string_view message, std::string_view text);

/// As `check_message`, where a column that follows `owner` lies in `text` or just after it.
void check_message_in_column(std::string_view message, std::string_view owner,
                             std::string_view text);

/// The same lines as another system would save them: with a byte order mark, other line ends, or in
/// UTF-16. Nothing, if `text` may be such a file already.
std::optional<std::string> saved_elsewhere(std::string_view text);

/// `read(text)` checks what it reads, and spells all of it out. This checks a refusal, and that the
/// outcome does not depend on how the text was saved.
template <class Read>
void check_reader(std::string_view text, const Read& read) {
  const auto outcome = [&](std::string_view bytes) -> std::string {
    try {
      return read(std::string{bytes});
    } catch (const error& refusal) {
      if (refusal.code() == errc::invalid_argument) {
        check_message(refusal.what(), "--");
      } else {
        check_message_on_line(refusal.what(), bytes);
      }
      return refusal.what();
    }
  };
  const std::string expected = outcome(text);
  if (const auto other = saved_elsewhere(text)) require_equal(outcome(*other), expected);
}

/// `call()`, whose input is one that must not be refused.
template <class Call>
auto accepted(const Call& call, std::source_location where = std::source_location::current()) {
  try {
    return call();
  } catch (const error& refusal) {
    require(false, refusal.what(), where);
    throw;
  }
}

}  // namespace vyre::fuzz
