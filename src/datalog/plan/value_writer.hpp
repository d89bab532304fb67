// Writes a rule's arithmetic and comparisons. It knows each variable's code, and turns that into
// the form that an instruction needs.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "datalog/plan/step_writer.hpp"
#include "datalog/rules/rule.hpp"

namespace vyre::datalog::detail {

class value_writer {
 public:
  value_writer(const rule& each, const compiled_program& program, const measures& measured,
               step_writer& steps)
      : rule_{each},
        program_{program},
        measured_{measured},
        steps_{steps},
        codes_(each.variables.size(), none),
        constants_(each.variables.size()) {}

  [[nodiscard]] bool is_bound(variable name) const {
    return codes_[name] != none || constants_[name] != nullptr;
  }
  void bind(variable name, value code) { codes_[name] = code; }
  void bind_bits(variable name, value bits);
  void assign(variable name, const term& to, column_type type);
  void test(const constraint& each);

  value constant(std::uint32_t bits);
  value code_of(variable name);
  value bits_of(const term& each, column_type type);

  /// A code of `name` such that no lesser one has a value of at least `limit`, and no greater one a
  /// value of at most that.
  value bound_on(variable name, const term& limit);

  /// Only codes are handed on. The other forms are cheaper to make again.
  void end_step();

 private:
  enum class form : std::uint8_t { ordinal, bits };

  [[nodiscard]] std::uint32_t domain_of(variable name) const {
    return rule_.variables[name].domain;
  }
  [[nodiscard]] bool is_closed(variable name) const {
    return program_.domains[domain_of(name)].is_closed;
  }
  [[nodiscard]] bool has_code_in(const term& each, variable like) const;
  value code_in(const term& each, variable like);
  value ordinal_of(const term& each, column_type type);
  value calculate(const term& each, column_type type, value guard);
  value apply(operation op, value a, value b, bool is_signed = false);
  value flip_if(bool is_signed, value each);

  const rule& rule_;
  const compiled_program& program_;
  const measures& measured_;
  step_writer& steps_;
  std::vector<value> codes_;
  std::vector<const term*> constants_;
  std::map<std::pair<variable, form>, value> forms_;
};

}  // namespace vyre::datalog::detail
