// How ranks tell that they have the same rules, where one may have read a stale copy.
#pragma once

#include <vyre/mpi/detail/peers.hpp>
#include <vyre/scan/program.hpp>

namespace vyre::mpi::detail {

inline fingerprint fingerprint_of(const scan::program& program) {
  fingerprint rules;
  for (const scan::rule& rule : program.source()) {
    rules.add(rule.id, rule.dialect, rule.extent, rule.by_line);
    rules.add_text(rule.pattern);
    rules.add_text(rule.flags);
    rules.add_text(rule.name);
  }
  return rules;
}

}  // namespace vyre::mpi::detail
