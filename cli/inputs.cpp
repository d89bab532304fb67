#include "inputs.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include <vyre/io/detail/file_source.hpp>

namespace vyre::cli {
namespace {

namespace fs = std::filesystem;

class input_walker {
 public:
  input_walker() {
    output_is_file_ = fstat(STDOUT_FILENO, &output_) == 0 && S_ISREG(output_.st_mode);
  }

  void add_operand(const std::string& path) {
    std::error_code left_to_the_reader;
    if (path == io::detail::standard_input) {
      inputs_.push_back({path});
    } else if (fs::is_directory(path, left_to_the_reader)) {
      add_folder(path);
    } else {
      add_file(path);
    }
  }

  [[nodiscard]] std::vector<input> take() && { return std::move(inputs_); }

 private:
  /// The system's limit on the length of a path bounds the recursion.
  void add_folder(const fs::path& folder) {
    std::error_code failure;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator next{folder, failure}; !failure && next != end(next);
         next.increment(failure)) {
      entries.push_back(*next);
    }
    if (failure) add_fault(folder, failure);
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const fs::file_status status = entry.symlink_status(failure);
      if (failure) add_fault(entry.path(), failure);
      if (fs::is_directory(status)) add_folder(entry.path());
      if (fs::is_regular_file(status)) add_file(entry.path());
    }
  }

  void add_file(const std::string& path) {
    inputs_.push_back({path});
    struct stat file{};
    if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return;
    inputs_.back().size = static_cast<std::uint64_t>(file.st_size);
    if (output_is_file_ && file.st_dev == output_.st_dev && file.st_ino == output_.st_ino) {
      inputs_.back().fault = error{errc::io, path, "this input is also the output",
                                   "write the results somewhere else"};
    }
  }

  void add_fault(const std::string& path, std::error_code failure) {
    inputs_.push_back({path, io::detail::file_error(path, failure)});
  }

  struct stat output_{};
  bool output_is_file_ = false;
  std::vector<input> inputs_;
};

}  // namespace

std::vector<input> list_inputs(std::span<const std::string> operands) {
  input_walker walker;
  for (const std::string& operand : operands) walker.add_operand(operand);
  return std::move(walker).take();
}

}  // namespace vyre::cli
