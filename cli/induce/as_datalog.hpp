// Mined rules as a program for `vyre datalog` or Soufflé, which derives all that their bodies
// cover.
#pragma once

#include <string>

#include <vyre/induce/mined_rule.hpp>
#include <vyre/io/edge_list.hpp>

#include "output.hpp"

namespace vyre::cli {

/// The program reads the file at `path` if that is in Datalog's own format, and else has the facts
/// written out.
void print_datalog_facts(output& out, const io::edge_list& facts, const std::string& path);

void print_rule_as_datalog(output& out, const io::name_table& names,
                           const induce::mined_rule& rule);

}  // namespace vyre::cli
