// What a `program` holds.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <vyre/scan/detail/tables/alphabet.hpp>

#include "regex/character_encoding.hpp"
#include "scan/rules/parsed_rules.hpp"

namespace vyre::scan::detail {

/// How a text is rewritten before it is scanned, and what characters are then.
struct text_encoding {
  alphabet codes;
  std::shared_ptr<regex::character_encoding> characters;
};

/// All the rules that have one id.
struct id_rules {
  index_list indices;
  bool single_match;
  nfa ends;  ///< Their alternation, reduced so that it keeps only where matches end.
};

struct compiled_rules {
  std::shared_ptr<parsed_rules> list;
  std::shared_ptr<text_encoding> encoding;  ///< Null for UTF-8 as it is stored.
  std::size_t rule_count = 0;
  std::vector<std::uint32_t> ids{};
  std::vector<std::uint32_t> single_match_ids{};
  std::vector<id_rules> by_rank{};
  /// The rules that run as a backtracker's code. Their ids have empty automata.
  index_list coded{};
  bool lines_only = false;  ///< As for `compile_group`.

  /// For one use, by one thread.
  [[nodiscard]] std::shared_ptr<regex::character_encoding> characters() const {
    return encoding ? encoding->characters : std::make_shared<regex::utf8_encoding>();
  }
};

}  // namespace vyre::scan::detail
