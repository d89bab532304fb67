// A Datalog program, checked and cut into strata on the host. It needs no backend, and any number
// of threads may evaluate it at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/core/error.hpp>

namespace vyre::detail {}

namespace vyre::datalog {
namespace detail {
using namespace vyre::detail;
struct schedule;
}  // namespace detail

inline constexpr std::size_t max_columns = 16;
inline constexpr std::uint64_t max_rows = UINT32_MAX - 1;

/// Each has 32 bits. A symbol is the number of its text in the caller's own table.
enum class column_type : std::uint8_t { number, unsigned_number, symbol };

/// One relation of an `.input` or an `.output`.
struct file_directive {
  std::string filename;  ///< As given, or else `NAME.facts` or `NAME.csv`.
  std::string delimiter = "\t";
  std::size_t line = 0;
};

struct declaration {
  std::string name;
  std::size_t line = 0;
  std::vector<std::string> column_names;
  std::vector<column_type> column_types;
  std::vector<file_directive> inputs;
  std::vector<file_directive> outputs;
  bool prints_size = false;
};

/// Cheap to copy.
class program {
 public:
  /// What errors call its file.
  [[nodiscard]] const std::string& name() const;

  /// In the order of the text.
  [[nodiscard]] std::span<const declaration> relations() const;

  /// The place of a relation among those. Throws errc::invalid_argument, with close spellings.
  [[nodiscard]] std::size_t index_of(std::string_view relation) const;

  /// The symbols that the text spells out.
  [[nodiscard]] std::span<const std::string> symbols() const;

  /// For the library's own use.
  [[nodiscard]] const detail::schedule& schedule() const { return *schedule_; }

 private:
  friend program compile(std::string_view text, std::string_view name);
  program() = default;

  std::shared_ptr<const detail::schedule> schedule_;
};

/// Throws errc::syntax, errc::unsupported or errc::limit_exceeded, at `name` and a line.
[[nodiscard]] program compile(std::string_view text, std::string_view name = "program");

}  // namespace vyre::datalog
