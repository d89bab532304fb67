// Expands a command's operands into the files to read, walking folders as `grep -r` does, but in
// an order that does not depend on the file system.
#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/source.hpp>

namespace vyre::cli {

struct input {
  std::string path;
  /// Why it cannot be read, if that is known already. It is reported when its turn comes.
  std::optional<error> fault = std::nullopt;
  /// On disk, for a regular file, which can be read more than once.
  std::optional<std::uint64_t> size = std::nullopt;
  /// What to read instead of `path`, if that was opened early.
  std::unique_ptr<io::source> opened = nullptr;
};

/// One --include or --exclude.
struct file_glob {
  bool includes;
  std::string pattern;
};

struct walk_options {
  bool follow_links = false;
  /// The last that fits a file decides. If none does, it counts unless the first includes.
  std::vector<file_glob> globs;
  std::vector<std::string> excluded_folders;
};

struct input_list {
  std::vector<input> inputs;
  std::uint64_t links_passed_over = 0;
};

/// Operands keep their order. A folder's entries go by the bytes of their names, depth first, and
/// of those only folders and regular files count: no pipes or devices.
class input_listing {
 public:
  /// Folders are walked in the background. `options` must outlive it.
  input_listing(std::vector<std::string> operands, const walk_options& options);
  input_listing(const input_listing&) = delete;
  input_listing& operator=(const input_listing&) = delete;
  ~input_listing() { is_abandoned_ = true; }

  /// Once. Waits for the walk.
  [[nodiscard]] input_list take() { return list_.get(); }

 private:
  std::atomic<bool> is_abandoned_ = false;
  std::future<input_list> list_;
};

}  // namespace vyre::cli
