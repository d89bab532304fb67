#include "scan/sample.hpp"

#include <memory>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/read_file.hpp>

namespace vyre::cli {
namespace {

/// Gives `head`, and then goes on with the source that it was read from, unless that is null.
class replayed_source final : public io::source {
 public:
  replayed_source(std::string head, std::unique_ptr<io::source> rest)
      : head_{std::move(head)}, rest_{std::move(rest)} {}

  outcome read(std::uint64_t offset, std::span<char> into) override {
    if (offset < head_.size()) return {head_.copy(into.data(), into.size(), offset), false};
    return rest_ ? rest_->read(offset, into) : outcome{0, true};
  }

 private:
  std::string head_;
  std::unique_ptr<io::source> rest_;
};

}  // namespace

std::string take_sample(std::span<input> inputs, std::uint64_t bytes, io::decoding decoding) {
  std::string sample;
  for (input& next : inputs) {
    if (sample.size() == bytes) break;
    if (next.fault) continue;
    try {
      std::unique_ptr<io::source> file = io::open_file(next.path, decoding);
      std::string head;
      if (io::detail::append_from(*file, head, bytes - sample.size())) file.reset();
      sample += head;
      if (!next.size) next.opened = std::make_unique<replayed_source>(head, std::move(file));
    } catch (const error& failure) {
      if (failure.code() != errc::io) throw;
      next.fault = failure;
    }
  }
  return sample;
}

}  // namespace vyre::cli
