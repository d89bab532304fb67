// Lets an input be read a second time from its start, even a pipe, by keeping what it gave.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <vyre/io/source.hpp>

namespace vyre::cli {

class rewindable_source final : public io::source {
 public:
  explicit rewindable_source(io::source& from) : from_{&from}, keeps_{!from.size()} {}
  explicit rewindable_source(std::unique_ptr<io::source> from) : rewindable_source{*from} {
    owned_ = std::move(from);
  }

  outcome read(std::uint64_t offset, std::span<char> into) override {
    if (from_->size()) return from_->read(offset, into);
    if (is_rewound_ && !kept_.empty()) return {give_again(into), false};
    if (failure_) std::rethrow_exception(failure_);
    if (has_ended_) return {0, true};
    try {
      const outcome got = from_->read(offset, into);
      has_ended_ = got.ended;
      keep(into.first(got.bytes));
      return got;
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return from_->size(); }

  // These three may be called while another thread reads.

  [[nodiscard]] bool can_rewind() const { return keeps_ || from_->size(); }
  [[nodiscard]] std::uint64_t kept_bytes() const { return kept_bytes_; }
  /// Keeps no more, and frees what it has.
  void forget() { keeps_ = false; }

  /// Once, while it `can_rewind` and nothing reads it.
  void rewind() {
    is_rewound_ = true;
    keeps_ = false;
  }

 private:
  void keep(std::span<const char> bytes) {
    if (!keeps_) return kept_.clear();
    if (!bytes.empty()) kept_.emplace_back(bytes.data(), bytes.size());
    kept_bytes_ += bytes.size();
  }

  std::size_t give_again(std::span<char> into) {
    const std::size_t count = kept_.front().copy(into.data(), into.size(), given_);
    given_ += count;
    if (given_ == kept_.front().size()) {
      kept_.pop_front();
      given_ = 0;
    }
    return count;
  }

  io::source* from_;
  std::unique_ptr<io::source> owned_;
  std::atomic<bool> keeps_;
  std::atomic<std::uint64_t> kept_bytes_ = 0;
  std::deque<std::string> kept_;
  std::size_t given_ = 0;  // Of the first of those.
  bool is_rewound_ = false;
  // How the first reading stopped, since a source need not say so twice.
  bool has_ended_ = false;
  std::exception_ptr failure_ = nullptr;
};

}  // namespace vyre::cli
