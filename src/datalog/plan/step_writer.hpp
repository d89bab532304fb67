// Writes the instructions of one join's steps, and gives their values registers. A join is written
// twice: the first time only shows how long each value lives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <vyre/datalog/detail/tables/schedule.hpp>

namespace vyre::datalog::detail {

/// What one instruction makes. They are numbered in the order of writing.
using value = std::uint32_t;

class step_writer {
 public:
  explicit step_writer(stratum_code& code) : code_{code} {}

  /// Starts the second time, which alone adds to the code.
  void rewind();

  /// The register in which the next instruction finds a value.
  std::uint32_t read(value each);

  /// The value is of no use if the instruction has no result.
  value write(opcode code, std::uint32_t a = 0, std::uint32_t b = 0, std::uint16_t variant = 0);

  /// For the next instruction, and with the fields of its key.
  std::uint32_t add_access(access use, const std::vector<key_field>& fields);

  /// In the steps after this one.
  void only_seek_one_match() { seeks_one_match_ = is_final_; }

  /// Hands the values that later steps need to the next.
  void end_step();

 private:
  struct lifetime {
    std::uint32_t first_step;
    std::uint32_t last_step;
    value last_reader;
  };

  [[nodiscard]] bool outlives_step(value each) const { return lifetimes_[each].last_step > step_; }
  void begin_step();

  stratum_code& code_;
  bool is_final_ = false;
  bool seeks_one_match_ = false;
  std::vector<lifetime> lifetimes_;
  std::vector<std::uint32_t> registers_;
  value written_ = 0;
  std::uint32_t step_ = 0;
  std::uint32_t steps_ = 0;
  join_level level_{0, 0};
  std::uint32_t step_begins_ = 0;
  std::uint32_t next_kept_ = 0;
  std::uint32_t next_temporary_ = 0;
  std::vector<value> inherited_;
  std::vector<value> kept_;
  std::vector<value> temporaries_;
  std::vector<std::uint32_t> free_registers_;
};

}  // namespace vyre::datalog::detail
