// The formats of `vyre scan` that select lines, as grep does.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "scan/match_writer.hpp"
#include "scan/request.hpp"

namespace vyre::cli {

/// By a line's number, the text to print for it, or none if it is joined to the next line. It is
/// looked up when the line ends.
using line_edits = std::unordered_map<std::uint64_t, std::optional<std::string>>;

/// `PATH:LINE:ID:TEXT`, and `PATH-LINE-TEXT` for context. `follows_group` says whether any lines
/// have been printed, which a separator must then follow, and outlives the writer, as do `edits`.
std::unique_ptr<match_writer> make_line_printer(const writer_setting& setting,
                                                const line_selection& selection,
                                                bool& follows_group,
                                                const line_edits* edits = nullptr);

/// `PATH LINE ID`.
std::unique_ptr<match_writer> make_line_rules_writer(const writer_setting& setting,
                                                     const line_selection& selection);

/// It prints nothing.
std::unique_ptr<match_writer> make_line_counter(const line_selection& selection);

}  // namespace vyre::cli
