// Takes a text and its matches apart into lines. A match lies in the line that holds its last byte,
// and a newline in the line that it ends.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "scan/match_writer.hpp"

namespace vyre::cli {

class line_walker : public match_writer {
 public:
  void write(const scanned_part& part) override;
  std::uint64_t finish() final;

 protected:
  /// Whole lines without a match, each with its newline. Most text passes this way.
  virtual void pass_lines(std::string_view lines, const newline_index& newlines) = 0;

  /// More of a line that the next part goes on with.
  virtual void begin_line(std::string_view bytes) = 0;

  /// The rest of any other line, less its newline.
  virtual void end_line(std::string_view rest) = 0;

  [[nodiscard]] virtual std::uint64_t selected() const = 0;

  /// Those that have matched in the current line so far, ascending.
  [[nodiscard]] std::span<const std::uint32_t> ids() const { return ids_; }

 private:
  std::uint64_t offset_ = 0;
  bool is_inside_line_ = false;
  std::vector<std::uint32_t> ids_;
};

}  // namespace vyre::cli
