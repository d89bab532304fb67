// The tables of all the rules' code, on the host. Equal classes, guides and conditions are kept
// once.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include <vyre/core/detail/interner.hpp>
#include <vyre/scan/detail/tables/perl_tables.hpp>

#include "automata/condition.hpp"
#include "automata/intervals.hpp"

namespace vyre::scan::detail::perl {

/// By a guide's entries.
using byte_choice = std::bitset<guide::entries>;

/// Both lists are coalesced.
struct class_members {
  automata::interval_list bytes;
  automata::interval_list characters{};  ///< Beyond ASCII.
  bool takes_only_lone_bytes = false;    ///< Of those beyond ASCII.
  bool stops_at_crlf = false;
};

class code_image {
 public:
  std::vector<rule_code> rules;
  std::vector<instruction> code;

  std::uint32_t add_class(const class_members& members);
  std::uint32_t add_condition(automata::condition when);
  std::uint32_t add_guide(const byte_choice& goes_on, const byte_choice& goes_to_target = {});
  void add_foldings();

  [[nodiscard]] const class_members& members(std::uint32_t class_index) const {
    return members_[class_index];
  }
  [[nodiscard]] bool is_wide(std::uint32_t class_index) const {
    return classes_[class_index].has_wide_characters;
  }
  /// The bytes that a character of the class can begin with.
  [[nodiscard]] const byte_choice& first_bytes(std::uint32_t class_index) const {
    return first_bytes_[class_index];
  }
  /// The bytes that are a character of the class wherever they stand.
  [[nodiscard]] byte_choice certain_bytes(std::uint32_t class_index) const;
  [[nodiscard]] automata::condition condition(std::uint32_t index) const {
    return conditions_[index][0];
  }

  [[nodiscard]] code_tables upload(table_store& memory, uploader device) const;

 private:
  vyre::detail::basic_interner<automata::interval> class_keys_;
  std::vector<class_members> members_;
  std::vector<character_class> classes_;
  std::vector<byte_choice> first_bytes_;
  std::vector<code_point_pair> ranges_;
  vyre::detail::basic_interner<std::uint8_t> guides_;
  vyre::detail::basic_interner<automata::condition> conditions_;
  std::vector<code_point_pair> foldings_;
};

}  // namespace vyre::scan::detail::perl
