// Each subcommand's options and help. Only this folder includes CLI11, which is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include <vyre/io/table_options.hpp>

#include "invocation.hpp"

namespace vyre::cli {

void add_common_options(CLI::App& app, common_options& options);
void add_table_options(CLI::App& app, io::table_options& table, const char* other_order,
                       const char* usual_order);

void add_scan_options(CLI::App& app, scan_request& request);
void add_reach_options(CLI::App& app, reach_request& request);
void add_datalog_options(CLI::App& app, datalog_request& request);
void add_egraph_actions(CLI::App& app, egraph_request& request, common_options& options);
void add_induce_options(CLI::App& app, induce_request& request);
void add_mine_options(CLI::App& app, mine_request& request);

}  // namespace vyre::cli
