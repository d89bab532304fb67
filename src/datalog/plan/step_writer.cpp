// A frame has, step after step, the step's loop and the values that it hands on. Its other values
// lie over the deeper steps' registers, which are idle while it runs.
#include "datalog/plan/step_writer.hpp"

#include <algorithm>
#include <utility>

namespace vyre::datalog::detail {

void step_writer::rewind() {
  is_final_ = true;
  registers_.resize(lifetimes_.size());
  steps_ = step_;
  step_ = 0;
  written_ = 0;
  begin_step();
}

std::uint32_t step_writer::read(value each) {
  if (is_final_) return registers_[each];
  lifetimes_[each].last_step = step_;
  lifetimes_[each].last_reader = written_;
  return 0;
}

value step_writer::write(opcode code, std::uint32_t a, std::uint32_t b, std::uint16_t variant) {
  const value made = written_++;
  if (!is_final_) {
    lifetimes_.push_back({step_, step_, made});
    return made;
  }
  std::erase_if(temporaries_, [&](value each) {
    if (lifetimes_[each].last_reader > made) return false;
    free_registers_.push_back(registers_[each]);
    return true;
  });
  (outlives_step(made) ? kept_ : temporaries_).push_back(made);
  if (outlives_step(made)) {
    registers_[made] = next_kept_++;
  } else if (free_registers_.empty()) {
    registers_[made] = next_temporary_++;
  } else {
    registers_[made] = free_registers_.back();
    free_registers_.pop_back();
  }
  code_.instructions.push_back({code, variant, registers_[made], a, b});
  return made;
}

std::uint32_t step_writer::add_access(access use, const std::vector<key_field>& fields) {
  if (!is_final_) return 0;
  use.first_field = static_cast<std::uint32_t>(code_.fields.size());
  code_.fields.insert(code_.fields.end(), fields.begin(), fields.end());
  code_.accesses.push_back(use);
  return static_cast<std::uint32_t>(code_.accesses.size() - 1);
}

void step_writer::begin_step() {
  step_begins_ = static_cast<std::uint32_t>(code_.instructions.size());
  next_kept_ = level_.end_inherited + (step_ + 1 < steps_ ? join_loop_registers : 0);
  next_temporary_ = next_kept_ + static_cast<std::uint32_t>(
                                     std::ranges::count_if(lifetimes_, [&](const lifetime& each) {
                                       return each.first_step <= step_ && step_ < each.last_step;
                                     }));
  temporaries_.clear();
  free_registers_.clear();
}

void step_writer::end_step() {
  if (!is_final_) {
    ++step_;
    return;
  }
  for (const value each : inherited_) {
    if (!outlives_step(each)) continue;
    code_.instructions.push_back({opcode::copy, 0, next_kept_, registers_[each], 0});
    registers_[each] = next_kept_++;
    kept_.push_back(each);
  }
  code_.steps.push_back(
      {level_, step_begins_, static_cast<std::uint32_t>(code_.instructions.size())});
  code_.registers = std::max(code_.registers, next_temporary_);
  code_.most_inherited = std::max(code_.most_inherited, static_cast<std::uint32_t>(kept_.size()));
  level_ = {next_kept_ - static_cast<std::uint32_t>(kept_.size()), next_kept_, seeks_one_match_};
  inherited_ = std::exchange(kept_, {});
  ++step_;
  begin_step();
}

}  // namespace vyre::datalog::detail
