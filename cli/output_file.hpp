// A file for results, which is whole or absent however the program ends. They go to a draft that
// has no name, and so leaves no trace, and that takes the file's place once it is finished.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace vyre::cli {

/// Pipes, devices and standard output get no draft. Every failure throws errc::io.
class output_file {
 public:
  explicit output_file(std::string path);

  void write(std::string_view bytes);
  void finish();

 private:
  /// Closes its file.
  class descriptor {
   public:
    explicit descriptor(int number = -1) : number_{number} {}
    descriptor(const descriptor&) = delete;
    descriptor& operator=(const descriptor&) = delete;
    ~descriptor() { reset(-1); }

    /// Returns whether `number` is open.
    bool reset(int number);
    [[nodiscard]] int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

   private:
    int number_;
  };

  bool open_draft(const std::filesystem::path& folder);
  bool rename_draft();
  bool name_draft(const std::filesystem::path& name);
  void write_over_old_file();
  [[noreturn]] void fail() const;

  std::string path_;
  /// With its links followed. Empty if the draft is to be copied into `old_`.
  std::filesystem::path real_path_;
  descriptor old_;  ///< What `path_` named at the start, if anything.
  descriptor draft_;
};

}  // namespace vyre::cli
