// What automata read. A text of n bytes is n + 2 symbols: `text_begin`, its bytes, then `text_end`.
// A newline that is the last byte is `final_newline`, which is how `$` sees two symbols ahead.
#pragma once

namespace vyre::detail {

inline constexpr unsigned text_begin = 256;
inline constexpr unsigned final_newline = 257;
inline constexpr unsigned text_end = 258;
inline constexpr unsigned symbol_count = 259;

}  // namespace vyre::detail
