#include "datalog/plan/value_writer.hpp"

#include <algorithm>

#include <vyre/datalog/detail/run/host_work.hpp>

namespace vyre::datalog::detail {

void value_writer::bind_bits(variable name, value bits) {
  const value ordinal = flip_if(rule_.variables[name].type == column_type::number, bits);
  forms_[{name, form::bits}] = bits;
  forms_[{name, form::ordinal}] = ordinal;
  bind(name, is_closed(name) ? steps_.write(opcode::encode, steps_.read(ordinal), domain_of(name))
                             : ordinal);
}

void value_writer::assign(variable name, const term& to, column_type type) {
  if (!has_code_in(to, name)) return bind_bits(name, bits_of(to, type));
  if (to.is_constant()) {
    constants_[name] = &to;
  } else {
    bind(name, code_of(to.value));
  }
}

void value_writer::test(const constraint& each) {
  const auto type_of = [&](const term& side) {
    return side.is_variable() ? rule_.variables[side.value].type : each.type;
  };
  const auto write = [&](auto form_of) {
    const value left = form_of(each.left);
    const value right = form_of(each.right);
    steps_.write(opcode::require, steps_.read(left), steps_.read(right),
                 static_cast<std::uint16_t>(each.test));
  };
  const term& named = each.left.is_variable() ? each.left : each.right;
  if (named.is_variable() && has_code_in(each.left, named.value) &&
      has_code_in(each.right, named.value))
    return write([&](const term& side) { return code_in(side, named.value); });
  write([&](const term& side) {
    return each.test < comparison::less ? bits_of(side, type_of(side))
                                        : ordinal_of(side, each.type);
  });
}

value value_writer::constant(std::uint32_t bits) {
  return steps_.write(opcode::constant, bits);
}

value value_writer::code_of(variable name) {
  return constants_[name] != nullptr ? code_in(*constants_[name], name) : codes_[name];
}

value value_writer::bits_of(const term& each, column_type type) {
  return calculate(each, type, none);
}

value value_writer::bound_on(variable name, const term& limit) {
  if (has_code_in(limit, name)) return code_in(limit, name);
  const value ordinal = ordinal_of(limit, rule_.variables[name].type);
  return is_closed(name) ? steps_.write(opcode::rank, steps_.read(ordinal), domain_of(name))
                         : ordinal;
}

void value_writer::end_step() {
  forms_.clear();
  steps_.end_step();
}

bool value_writer::has_code_in(const term& each, variable like) const {
  if (each.is_variable()) return domain_of(each.value) == domain_of(like);
  return each.is_constant() &&
         (!is_closed(like) ||
          std::ranges::binary_search(program_.domains[domain_of(like)].constants, each.value));
}

value value_writer::code_in(const term& each, variable like) {
  if (each.is_variable()) return code_of(each.value);
  if (!is_closed(like)) return ordinal_of(each, rule_.variables[like].type);
  const std::vector<std::uint32_t>& constants = program_.domains[domain_of(like)].constants;
  return constant(measured_.constants[domain_of(
      like)][std::ranges::lower_bound(constants, each.value) - constants.begin()]);
}

value value_writer::ordinal_of(const term& each, column_type type) {
  if (each.is_constant()) return constant(detail::ordinal_of(each.value, type, measured_));
  if (!each.is_variable()) return flip_if(type == column_type::number, bits_of(each, type));
  const variable name = each.value;
  if (constants_[name] != nullptr) return ordinal_of(*constants_[name], rule_.variables[name].type);
  if (!is_closed(name)) return codes_[name];
  const auto [known, is_new] = forms_.try_emplace({name, form::ordinal});
  if (is_new)
    known->second = steps_.write(opcode::decode, steps_.read(codes_[name]), domain_of(name));
  return known->second;
}

/// Where `guard` is 0, a `land` or a `lor` has its answer already, and a division must not fail.
value value_writer::calculate(const term& each, column_type type, value guard) {
  if (each.is_constant())
    return each.is == term::kind::symbol ? ordinal_of(each, type) : constant(each.value);
  if (each.is_variable()) {
    const column_type own = rule_.variables[each.value].type;
    if (constants_[each.value] != nullptr) return bits_of(*constants_[each.value], own);
    if (const auto known = forms_.find({each.value, form::bits}); known != forms_.end())
      return known->second;
    return forms_[{each.value, form::bits}] =
               flip_if(own == column_type::number, ordinal_of(each, own));
  }
  const value left = calculate(each.operands[0], type, guard);
  value right_guard = guard;
  if ((each.op == operation::logical_and || each.op == operation::logical_or) &&
      each.operands[1].is_partial()) {
    right_guard =
        apply(operation::logical_xor, left, constant(each.op == operation::logical_or ? 1 : 0));
    if (guard != none) right_guard = apply(operation::logical_and, right_guard, guard);
  }
  value right = calculate(each.operands[1], type, right_guard);
  if (guard != none &&
      divides_by_zero(each.op, true, 0, each.op == operation::power ? sign_bit : 0)) {
    const value needed = apply(operation::multiply, right, guard);
    right = apply(operation::bit_or, needed, apply(operation::logical_xor, guard, constant(1)));
  }
  return apply(each.op, left, right, type == column_type::number);
}

value value_writer::apply(operation op, value a, value b, bool is_signed) {
  return steps_.write(
      opcode::calculate, steps_.read(a), steps_.read(b),
      static_cast<std::uint16_t>(2 * static_cast<unsigned>(op) + (is_signed ? 1 : 0)));
}

value value_writer::flip_if(bool is_signed, value each) {
  return is_signed ? steps_.write(opcode::flip_sign, steps_.read(each)) : each;
}

}  // namespace vyre::datalog::detail
