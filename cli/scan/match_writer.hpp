// The formats of `vyre scan` that are made from the list of matches.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include <vyre/scan/match.hpp>

#include "output.hpp"

namespace vyre::cli {

/// Writes the matches of one input.
class match_writer {
 public:
  match_writer() = default;
  match_writer(const match_writer&) = delete;
  match_writer& operator=(const match_writer&) = delete;
  virtual ~match_writer() = default;

  /// Takes the next piece of the sorted list.
  virtual void write(std::span<const scan::match> matches) = 0;

  /// Writes what was held back for a piece that might have followed.
  virtual void finish() {}
};

/// `PATH:LINE:ID:TEXT`. The text must outlive the writer.
std::unique_ptr<match_writer> make_lines_writer(output& out, std::string_view path,
                                                std::string_view text);

/// `END ID`, after `PATH` unless that is empty.
std::unique_ptr<match_writer> make_ends_writer(output& out, std::string_view path);

std::unique_ptr<match_writer> make_jsonl_writer(output& out, std::string_view path);

}  // namespace vyre::cli
