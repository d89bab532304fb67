// The compressed formats: how each is recognised, by its first bytes or by a file's name, and its
// library behind one interface.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>

namespace vyre::io::detail {

/// A library's complaint about the data, in its own words.
class codec_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Compresses or decompresses, a part at a time.
class codec {
 public:
  codec() = default;
  codec(const codec&) = delete;
  codec& operator=(const codec&) = delete;
  virtual ~codec() = default;

  /// Takes from the front of `input` and fills the front of `output`, and shortens both. `last`
  /// says that no input follows. Returns whether a stream has ended, with all its output given; a
  /// decoder is then ready for another. Throws codec_error or std::bad_alloc.
  virtual bool step(std::string_view& input, std::span<char>& output, bool last) = 0;
};

struct compression {
  std::string_view name;
  std::string_view extension;
  /// Whether its own tool passes over zeros after the last stream, as a tape or `dd` leaves them.
  /// xz has padding in the format, which its decoder handles.
  bool ignores_trailing_zeros;
  std::unique_ptr<codec> (*make_decoder)();
  std::unique_ptr<codec> (*make_encoder)();
};

/// The format that the extension of `path` names, in any letter case, or null.
[[nodiscard]] const compression* compression_named(std::string_view path);

/// The format whose magic number `bytes` start with, or null.
[[nodiscard]] const compression* compression_of(std::string_view bytes);

/// Whether `bytes` are the start of a magic number, but not all of it.
[[nodiscard]] bool is_partial_magic(std::string_view bytes);

}  // namespace vyre::io::detail
