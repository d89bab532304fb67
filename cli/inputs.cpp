#include "inputs.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <string_view>
#include <system_error>
#include <utility>

#include <vyre/io/detail/file_source.hpp>

namespace vyre::cli {
namespace {

/// As in grep, the glob may stand for all of `name`, or for its end from after any slash.
bool fits_glob(const std::string& glob, const std::string& name) {
  for (std::size_t first = 0;; ++first) {
    if (fnmatch(glob.c_str(), name.c_str() + first, 0) == 0) return true;
    first = name.find('/', first);
    if (first == std::string::npos) return false;
  }
}

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

struct close_folder {
  void operator()(DIR* folder) const { closedir(folder); }
};

struct folder_entry {
  std::string name;
  bool is_link = false;
  struct stat status{};  ///< Of where it leads.
  int failure = 0;
};

/// One call to the system for most entries, where std::filesystem makes two on whole paths.
folder_entry look_up(int folder, const dirent& found) {
  folder_entry entry{found.d_name};
  const auto fails = [&](int flags) {
    return fstatat(folder, found.d_name, &entry.status, flags) != 0;
  };
  if (fails(AT_SYMLINK_NOFOLLOW)) entry.failure = errno;
  entry.is_link = S_ISLNK(entry.status.st_mode);
  if (entry.is_link && fails(0)) entry.failure = errno;
  return entry;
}

class input_walker {
 public:
  input_walker(const walk_options& options, const std::atomic<bool>& is_abandoned)
      : options_{&options}, is_abandoned_{&is_abandoned} {
    output_is_file_ = fstat(STDOUT_FILENO, &output_) == 0 && S_ISREG(output_.st_mode);
  }

  void add_operand(const std::string& path) {
    struct stat status{};
    // The reader says what is wrong with a path.
    if (path == io::detail::standard_input || stat(path.c_str(), &status) != 0) {
      list_.inputs.push_back({path});
    } else if (S_ISDIR(status.st_mode)) {
      if (wants_folder(path)) add_folder(path);
    } else if (wants_file(path)) {
      add_file(path, status);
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
  void add_folder(const std::string& path) {
    if (*is_abandoned_) return;
    std::unique_ptr<DIR, close_folder> folder{opendir(path.c_str())};
    struct stat status{};
    if (!folder || fstat(dirfd(folder.get()), &status) != 0) return add_fault(path, errno);
    const file_identity identity{status.st_dev, status.st_ino};
    // A link that leads back up adds nothing.
    if (std::ranges::count(enclosing_, identity) != 0) return;
    std::vector<folder_entry> entries;
    const auto next = [&] {
      errno = 0;
      return readdir(folder.get());
    };
    while (const dirent* found = next()) {
      const std::string_view name = found->d_name;
      if (name != "." && name != "..") entries.push_back(look_up(dirfd(folder.get()), *found));
    }
    if (errno != 0) add_fault(path, errno);
    folder.reset();
    std::ranges::sort(entries, {}, &folder_entry::name);
    const std::string prefix = path.ends_with('/') ? path : path + '/';
    enclosing_.push_back(identity);
    for (const folder_entry& entry : entries) add_entry(prefix + entry.name, entry);
    enclosing_.pop_back();
  }

  void add_entry(std::string path, const folder_entry& entry) {
    const bool leads_to_folder = S_ISDIR(entry.status.st_mode);
    if (!(leads_to_folder ? wants_folder(entry.name) : wants_file(entry.name))) return;
    if (entry.is_link && !options_->follow_links) {
      ++list_.links_passed_over;
    } else if (entry.failure != 0) {
      add_fault(path, entry.failure);
    } else if (leads_to_folder) {
      add_folder(path);
    } else if (S_ISREG(entry.status.st_mode)) {
      add_file(std::move(path), entry.status);
    }
  }

  void add_file(std::string path, const struct stat& file) {
    input& added = list_.inputs.emplace_back(input{std::move(path)});
    if (!S_ISREG(file.st_mode)) return;
    added.size = static_cast<std::uint64_t>(file.st_size);
    if (output_is_file_ && file.st_dev == output_.st_dev && file.st_ino == output_.st_ino) {
      added.fault = error{errc::io, added.path, "this input is also the output",
                          "write the results somewhere else"};
    }
  }

  void add_fault(const std::string& path, int cause) {
    list_.inputs.push_back({path, io::detail::file_error(path, {cause, std::generic_category()})});
  }

  const walk_options* options_;
  const std::atomic<bool>* is_abandoned_;
  struct stat output_{};
  bool output_is_file_ = false;
  std::vector<file_identity> enclosing_;
  input_list list_;
};

}  // namespace

input_listing::input_listing(std::vector<std::string> operands, const walk_options& options) {
  const bool walks = std::ranges::any_of(operands, is_folder);
  list_ = std::async(walks ? std::launch::async : std::launch::deferred,
                     [this, &options, paths = std::move(operands)] {
                       input_walker walker{options, is_abandoned_};
                       for (const std::string& path : paths) walker.add_operand(path);
                       return std::move(walker).take();
                     });
}

}  // namespace vyre::cli
