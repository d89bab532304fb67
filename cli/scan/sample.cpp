#include "scan/sample.hpp"

#include <memory>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/read_file.hpp>

#include "scan/rewindable_source.hpp"

namespace vyre::cli {

std::string take_sample(std::span<input> inputs, std::uint64_t bytes, io::decoding decoding) {
  std::string sample;
  for (input& next : inputs) {
    if (sample.size() == bytes) break;
    if (next.fault) continue;
    try {
      auto file = std::make_unique<rewindable_source>(io::open_file(next.path, decoding));
      std::string head;
      io::detail::append_from(*file, head, bytes - sample.size());
      sample += head;
      file->rewind();
      if (!next.size) next.opened = std::move(file);
    } catch (const error& failure) {
      if (failure.code() != errc::io) throw;
      next.fault = failure;
    }
  }
  return sample;
}

}  // namespace vyre::cli
