// Where the relations under `.output` go, and their rows as text.
#pragma once

#include <string>
#include <vector>

#include <vyre/datalog/model.hpp>
#include <vyre/io/name_table.hpp>
#include <vyre/runtime/any_backend.hpp>

#include "output.hpp"
#include "progress.hpp"

namespace vyre::cli {

class result_files {
 public:
  /// Before the work, so that a bad place costs no time. It changes no file. `folder` may be `-`.
  result_files(const datalog::program& rules, const std::string& folder);

  /// Makes the folders that are missing.
  void write(const any_backend& backend, const datalog::model& derived,
             const io::name_table& symbols, output& out, console& messages, progress& steps) const;

 private:
  struct result_file {
    const datalog::declaration* relation;
    const datalog::file_directive* directive;
    std::string path;  ///< Empty for standard output.
  };

  std::vector<result_file> files_;
};

}  // namespace vyre::cli
