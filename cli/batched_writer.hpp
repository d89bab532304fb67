// Many short texts on their way to an `output_file`.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <vyre/io/detail/compression.hpp>

#include "output_file.hpp"

namespace vyre::cli {

/// Hands text to a file in large parts, through an encoder if there is one.
class batched_writer {
 public:
  batched_writer(output_file& file, const io::detail::compression* format)
      : file_{&file}, encoder_{format != nullptr ? format->make_encoder() : nullptr} {}

  void write(std::string_view text) {
    if (pending_.append(text).size() >= batch_bytes) drain(/*last=*/false);
  }

  void drain(bool last) {
    std::string_view text = pending_;
    if (!encoder_) file_->write(text);
    for (bool done = !encoder_; !done;) {
      std::span<char> room = packed_;
      done = encoder_->step(text, room, last) || (!last && text.empty());
      file_->write({packed_.data(), room.data()});
    }
    pending_.clear();
  }

 private:
  static constexpr std::size_t batch_bytes = std::size_t{256} << 10U;

  output_file* file_;
  std::unique_ptr<io::detail::codec> encoder_;
  std::string pending_;
  std::string packed_ = std::string(encoder_ ? batch_bytes : 0, '\0');
};

}  // namespace vyre::cli
