// A file for results. It is opened before the work, so that a bad path costs no time, but what it
// holds is replaced only when the results are whole, so that it may also be the input.
#pragma once

#include <zstd.h>
#include <memory>
#include <string>
#include <string_view>

namespace vyre::cli {

/// A name that ends in `.zst` gets compressed. Every failure throws errc::io.
class output_file {
 public:
  explicit output_file(std::string path);
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  /// Removes the files that were created here and never finished.
  ~output_file();

  void write(std::string_view text);
  void finish();

 private:
  void spare_old_contents();
  void replace_old_contents();
  void drain(ZSTD_EndDirective directive);
  void put(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string path_;
  std::string real_path_;   ///< With its links followed.
  std::string draft_path_;  ///< Empty if the results go straight to `path_`.
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor_{nullptr, ZSTD_freeCCtx};
  std::string pending_;
  int descriptor_ = -1;
  bool is_new_ = false;
  bool has_begun_ = false;
};

}  // namespace vyre::cli
