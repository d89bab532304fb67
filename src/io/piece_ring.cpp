#include <vyre/io/detail/piece_ring.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <vyre/core/detail/checked.hpp>
#include <vyre/core/detail/huge_pages.hpp>

namespace vyre::io::detail {
namespace {

class ring_pass {
 public:
  ring_pass(ring_device& device, ring_shape shape, source& from, const char* in_place)
      : device_{&device}, shape_{shape}, from_{&from}, size_{from.size()}, in_place_{in_place} {
    // A byte more than expected lets the last read find the end.
    if (size_ && *size_ < shape_.piece_bytes) {
      shape_.piece_bytes = std::min(shape_.piece_bytes, std::max(*size_ + 1, least_piece_bytes));
      slots_ = 1;
    }
    // Each thread gets a block of each piece, if that leaves it enough to do.
    shape_.block_bytes = std::min(shape_.block_bytes,
                                  std::max(shape_.piece_bytes / shape_.threads, least_block_bytes));
    if (!size_ || in_place_ != nullptr) shape_.block_bytes = shape_.piece_bytes;
    blocks_ = vyre::detail::ceil_div(shape_.piece_bytes, shape_.block_bytes);
    for (std::size_t slot = 0; slot < slots_; ++slot) {
      read_targets_[slot] = device.prepare(slot, shape_.piece_bytes);
      if (device.is_host()) vyre::detail::advise_huge(read_targets_[slot], shape_.piece_bytes);
    }
    device.synchronize();
  }

  void run() {
    try {
      for (unsigned count = reader_count(); readers_.size() < count;) {
        readers_.emplace_back([this] { read_blocks(true); });
      }
      for (bool ended = false; !ended;) ended = deliver_piece();
    } catch (...) {
      stop();
      throw;
    }
    stop();
  }

 private:
  using clock = std::chrono::steady_clock;

  /// In case a small file has grown, or was wrong about its size.
  static constexpr std::uint64_t least_piece_bytes = std::uint64_t{64} << 10U;

  static constexpr std::uint64_t least_block_bytes = std::uint64_t{1} << 20U;

  /// Of a block, or of a piece as far as its blocks are in.
  struct filling {
    std::uint64_t bytes = 0;  ///< From the start of the piece.
    bool ended = false;
    bool paused = false;
    std::exception_ptr failure = nullptr;
  };

  struct progress {
    std::uint64_t blocks_in = 0;
    filling result{};
  };

  /// None where there is nothing to overlap, or only copies to queue; the caller then does it.
  [[nodiscard]] unsigned reader_count() const {
    if (!size_) return 1;
    if (in_place_ != nullptr || (slots_ == 1 && blocks_ == 1)) return 0;
    return static_cast<unsigned>(std::min<std::uint64_t>(shape_.threads, slots_ * blocks_));
  }

  [[nodiscard]] const char* on_host(std::uint64_t piece) const {
    return in_place_ != nullptr ? in_place_ + (piece * shape_.piece_bytes)
                                : read_targets_[piece % slots_];
  }

  /// Returns whether this piece was the last.
  bool deliver_piece() {
    if (readers_.empty()) read_blocks(false);
    std::unique_lock lock{mutex_};
    const std::uint64_t piece = pieces_done_;
    progress& state = progress_[piece % slots_];
    piece_filled_.wait(lock, [&] { return state.blocks_in == blocks_; });
    const filling result = state.result;
    lock.unlock();

    if (result.bytes != 0 || result.paused) {
      device_->wait_for_copies(piece % slots_);
      device_->deliver(piece % slots_, {on_host(piece), result.bytes}, result.paused);
      device_->synchronize();
    }
    if (result.failure) std::rethrow_exception(result.failure);

    lock.lock();
    state = {};
    ++pieces_done_;
    slot_freed_.notify_all();
    return result.ended;
  }

  // Blocks are taken in order, so the piece that the caller waits for is never left behind.
  void read_blocks(bool may_wait) {
    std::unique_lock lock{mutex_};
    while (!stopping_ && next_block_ / blocks_ <= last_piece_) {
      if (next_block_ / blocks_ == pieces_done_ + slots_) {
        if (!may_wait) return;
        slot_freed_.wait(lock);
        continue;
      }
      const std::uint64_t piece = next_block_ / blocks_;
      const std::uint64_t first = next_block_++ % blocks_ * shape_.block_bytes;
      lock.unlock();
      const filling block = fill(piece, first);
      lock.lock();

      // A piece stops at its earliest end, or else after its last block.
      progress& state = progress_[piece % slots_];
      if (state.result.ended ? block.ended && block.bytes < state.result.bytes
                             : block.ended || block.bytes >= state.result.bytes) {
        state.result = block;
      }
      if (block.ended) last_piece_ = std::min(last_piece_, piece);
      if (++state.blocks_in == blocks_) piece_filled_.notify_one();
    }
  }

  filling fill(std::uint64_t piece, std::uint64_t first) {
    const std::uint64_t last = std::min(first + shape_.block_bytes, shape_.piece_bytes);
    filling block{first};
    const auto attempt = [&block](const auto& step) {
      try {
        step();
      } catch (...) {
        block.ended = true;
        block.failure = std::current_exception();
      }
    };
    if (in_place_ != nullptr) {
      block.bytes = std::min(last, *size_ - (piece * shape_.piece_bytes));
      block.ended = block.bytes < last;
    } else {
      attempt([&] { size_ ? read_at_offset(piece, block, last) : read_in_order(piece, block); });
    }
    // The bytes count only once their copy is queued.
    const std::uint64_t count = std::exchange(block.bytes, first) - first;
    attempt([&] {
      device_->copy_async(piece % slots_, first, {on_host(piece) + first, count});
      block.bytes += count;
    });
    return block;
  }

  std::size_t read_into(std::uint64_t piece, filling& block, std::uint64_t last,
                        std::uint64_t offset) {
    const source::outcome got =
        from_->read(offset, {read_targets_[piece % slots_] + block.bytes, last - block.bytes});
    block.bytes += got.bytes;
    block.ended = got.ended;
    return got.bytes;
  }

  void read_at_offset(std::uint64_t piece, filling& block, std::uint64_t last) {
    while (block.bytes < last && !block.ended && !stopping_) {
      read_into(piece, block, last, (piece * shape_.piece_bytes) + block.bytes);
    }
  }

  // A piece goes once its first byte has waited for a while, so a slow source is not held up.
  void read_in_order(std::uint64_t piece, filling& block) {
    clock::time_point due = clock::time_point::max();
    clock::time_point quiet_since = clock::now();
    while (block.bytes < shape_.piece_bytes && !block.ended && !stopping_) {
      const std::size_t count = read_into(piece, block, shape_.piece_bytes, bytes_read_);
      const clock::time_point now = clock::now();
      if (count != 0) {
        bytes_read_ += count;
        quiet_since = now;
        due = std::min(due, now + source::patience);
      }
      if (now - quiet_since >= source::patience && bytes_read_ != last_pause_) {
        block.paused = true;
        last_pause_ = bytes_read_;
        return;
      }
      if (now >= due) return;
    }
  }

  void stop() {
    {
      const std::lock_guard lock{mutex_};
      stopping_ = true;
    }
    slot_freed_.notify_all();
    for (std::thread& reader : readers_) reader.join();
    readers_.clear();
    for (std::uint64_t piece = pieces_done_; piece * blocks_ < next_block_; ++piece) {
      device_->wait_for_copies(piece % slots_);
    }
  }

  ring_device* device_;
  std::array<char*, ring_slots> read_targets_{};
  ring_shape shape_;
  source* from_;
  std::optional<std::uint64_t> size_;
  const char* in_place_;
  std::size_t slots_ = ring_slots;
  std::uint64_t blocks_ = 0;  // In a piece.
  // These two are for the one reader of a source without a size.
  std::uint64_t bytes_read_ = 0;
  std::uint64_t last_pause_ = 0;
  std::vector<std::thread> readers_;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable slot_freed_;
  std::condition_variable piece_filled_;
  std::array<progress, ring_slots> progress_{};
  std::uint64_t next_block_ = 0;
  std::uint64_t pieces_done_ = 0;
  std::uint64_t last_piece_ = unlimited;
};

}  // namespace

std::uint64_t bytes_read_at_once(const backend_traits& backend) {
  const std::uint64_t mebibytes =
      backend.lanes == 1 ? std::clamp<std::uint64_t>(backend.multiprocessors, 2, 32) : 32;
  return mebibytes << 20U;
}

unsigned reading_threads(unsigned wanted) {
  return wanted != 0 ? wanted : std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
}

void run_ring(ring_device& device, ring_shape shape, source& from, const char* in_place) {
  ring_pass{device, shape, from, in_place}.run();
}

}  // namespace vyre::io::detail
