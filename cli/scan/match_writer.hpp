// The formats of `vyre scan` that are made from the list of matches.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include <vyre/scan/match_span.hpp>

#include "output.hpp"
#include "scan/scanned_part.hpp"

namespace vyre::cli {

/// Writes the matches of one input.
class match_writer {
 public:
  match_writer() = default;
  match_writer(const match_writer&) = delete;
  match_writer& operator=(const match_writer&) = delete;
  virtual ~match_writer() = default;

  virtual void write(const scanned_part& part) = 0;

  /// Writes what was held back for a part that might have followed.
  virtual void finish() {}
};

/// `PATH:LINE:ID:TEXT`.
std::unique_ptr<match_writer> make_lines_writer(output& out, std::string_view path,
                                                std::uint64_t first_number = 1);

/// `END ID`, after `PATH` unless that is empty.
std::unique_ptr<match_writer> make_ends_writer(output& out, std::string_view path);

std::unique_ptr<match_writer> make_jsonl_writer(output& out, std::string_view path);

/// `START END ID`, after `PATH` unless that is empty.
void write_spans(output& out, std::string_view path, std::span<const scan::match_span> spans);

}  // namespace vyre::cli
