#include "inputs.hpp"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <system_error>
#include <utility>

#include <vyre/io/detail/file_source.hpp>

namespace vyre::cli {
namespace {

namespace fs = std::filesystem;

/// As in grep, the glob may stand for all of `name`, or for its end from after any slash.
bool fits_glob(const std::string& glob, const std::string& name) {
  for (std::size_t first = 0;; ++first) {
    if (fnmatch(glob.c_str(), name.c_str() + first, 0) == 0) return true;
    first = name.find('/', first);
    if (first == std::string::npos) return false;
  }
}

class input_walker {
 public:
  explicit input_walker(const walk_options& options) : options_{&options} {
    output_is_file_ = fstat(STDOUT_FILENO, &output_) == 0 && S_ISREG(output_.st_mode);
  }

  void add_operand(const std::string& path) {
    std::error_code left_to_the_reader;
    if (path == io::detail::standard_input) {
      list_.inputs.push_back({path});
    } else if (fs::is_directory(path, left_to_the_reader)) {
      if (wants_folder(path)) add_folder(path);
    } else if (wants_file(path) || !fs::exists(path, left_to_the_reader)) {
      add_file(path);
    }
  }

  [[nodiscard]] input_list take() && { return std::move(list_); }

 private:
  using file_identity = std::pair<dev_t, ino_t>;

  [[nodiscard]] bool wants_file(const std::string& name) const {
    const std::vector<file_glob>& globs = options_->globs;
    const auto last = std::find_if(globs.rbegin(), globs.rend(), [&](const file_glob& glob) {
      return fits_glob(glob.pattern, name);
    });
    return last != globs.rend() ? last->includes : globs.empty() || !globs.front().includes;
  }

  [[nodiscard]] bool wants_folder(const std::string& name) const {
    return std::ranges::none_of(options_->excluded_folders,
                                [&](const std::string& glob) { return fits_glob(glob, name); });
  }

  /// The system's limit on the length of a path bounds the recursion.
  void add_folder(const fs::path& folder) {
    struct stat status{};
    const bool is_known = stat(folder.c_str(), &status) == 0;
    const file_identity identity{status.st_dev, status.st_ino};
    // A link that leads back up adds nothing.
    if (is_known && std::ranges::count(enclosing_, identity) != 0) return;
    std::error_code failure;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator next{folder, failure}; !failure && next != end(next);
         next.increment(failure)) {
      entries.push_back(*next);
    }
    if (failure) add_fault(folder, failure);
    std::sort(entries.begin(), entries.end());
    enclosing_.push_back(identity);
    for (const fs::directory_entry& entry : entries) add_entry(entry);
    enclosing_.pop_back();
  }

  void add_entry(const fs::directory_entry& entry) {
    std::error_code failure;
    const fs::file_status status = entry.status(failure);
    const std::string name = entry.path().filename();
    if (!(fs::is_directory(status) ? wants_folder(name) : wants_file(name))) return;
    if (std::error_code same; !options_->follow_links && entry.is_symlink(same)) {
      ++list_.links_passed_over;
    } else if (failure) {
      add_fault(entry.path(), failure);
    } else if (fs::is_directory(status)) {
      add_folder(entry.path());
    } else if (fs::is_regular_file(status)) {
      add_file(entry.path());
    }
  }

  void add_file(const std::string& path) {
    input& added = list_.inputs.emplace_back(input{path});
    struct stat file{};
    if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return;
    added.size = static_cast<std::uint64_t>(file.st_size);
    if (output_is_file_ && file.st_dev == output_.st_dev && file.st_ino == output_.st_ino) {
      added.fault = error{errc::io, path, "this input is also the output",
                          "write the results somewhere else"};
    }
  }

  void add_fault(const std::string& path, std::error_code failure) {
    list_.inputs.push_back({path, io::detail::file_error(path, failure)});
  }

  const walk_options* options_;
  struct stat output_{};
  bool output_is_file_ = false;
  std::vector<file_identity> enclosing_;
  input_list list_;
};

}  // namespace

input_list list_inputs(std::span<const std::string> operands, const walk_options& options) {
  input_walker walker{options};
  for (const std::string& operand : operands) walker.add_operand(operand);
  return std::move(walker).take();
}

}  // namespace vyre::cli
