// Brings bytes from the host to the device in pieces, through a ring of buffers. While the caller
// works on one piece, threads read the next ones in blocks and queue each block's copy.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/span.hpp>
#include <vyre/io/source.hpp>

namespace vyre::io::detail {

/// One piece in the caller's hands, one on the bus, and one being read.
inline constexpr std::size_t ring_slots = 3;

/// The memory of one piece. It is kept from one input to the next, since pinning is slow.
template <class Backend>
struct ring_slot {
  buffer<char> device;
  buffer<char> pinned;
  /// Its own, so that waiting for this piece does not wait for the next. Last, to be gone first.
  std::optional<typename Backend::copy_queue> queue;
};

template <class Backend>
using ring_memory = std::array<ring_slot<Backend>, ring_slots>;

/// The size of a piece, by default. A CPU's is small enough to be still in its caches when it is
/// scanned, and spares a short job the first touch of many pages.
[[nodiscard]] std::uint64_t bytes_read_at_once(const backend_traits& backend);

/// `wanted`, or for 0, one for each core up to 16.
[[nodiscard]] unsigned reading_threads(unsigned wanted);

struct ring_shape {
  std::uint64_t piece_bytes;
  std::uint64_t headroom_bytes;  ///< Of device memory before each piece.
  unsigned threads;
  /// The most that a thread reads at a stretch: enough for the bus's full rate, and few for even
  /// shares.
  std::uint64_t block_bytes = std::uint64_t{2} << 20U;
};

struct device_piece {
  std::string_view host;
  span<char> device;
  bool paused;  ///< Whether the source had nothing more for the moment.
};

/// All that the ring's threads need of a backend, and of the caller.
class ring_device {
 public:
  /// Makes a slot large enough, and returns the host memory that a piece is read into.
  virtual char* prepare(std::size_t slot, std::uint64_t piece_bytes) = 0;
  [[nodiscard]] virtual bool is_host() const = 0;
  virtual void synchronize() = 0;
  /// Queues a copy to `offset` in the slot's piece. Any thread may call it.
  virtual void copy_async(std::size_t slot, std::uint64_t offset, std::string_view bytes) = 0;
  virtual void wait_for_copies(std::size_t slot) = 0;
  virtual void deliver(std::size_t slot, std::string_view piece, bool paused) = 0;

 protected:
  ~ring_device() = default;
};

void run_ring(ring_device& device, ring_shape shape, source& from, const char* in_place);

/// One input's pass through the ring.
template <class Backend>
class piece_ring final : ring_device {
 public:
  /// `in_place` is null, or all the bytes of `from` where the device can copy them without a read.
  piece_ring(const Backend& backend, ring_memory<Backend>& memory, ring_shape shape, source& from,
             const char* in_place = nullptr)
      : backend_{backend},
        slots_{memory.data()},
        shape_{shape},
        from_{&from},
        in_place_{in_place} {}

  /// Calls `visit` in order and on this thread; a piece is empty only to tell of a pause. If the
  /// source throws, that is rethrown after the bytes before it. On any return the source is no
  /// longer in use.
  template <class Visit>
  void run(const Visit& visit) {
    visit_ = std::cref(visit);
    run_ring(*this, shape_, *from_, in_place_);
  }

 private:
  [[nodiscard]] char* on_device(std::size_t slot) const {
    return slots_[slot].device.data() + shape_.headroom_bytes;
  }

  char* prepare(std::size_t slot, std::uint64_t piece_bytes) override {
    ring_slot<Backend>& own = slots_[slot];
    vyre::detail::grow(backend_, own.device, shape_.headroom_bytes + piece_bytes);
    if (backend_.is_host) return on_device(slot);
    if (!own.queue) own.queue.emplace(backend_);
    if (in_place_ == nullptr && own.pinned.size() < piece_bytes) {
      own.pinned = {};
      own.pinned = buffer<char>{backend_, piece_bytes, pinned_host};
    }
    return own.pinned.data();
  }

  [[nodiscard]] bool is_host() const override { return backend_.is_host; }
  void synchronize() override { backend_.synchronize(); }

  void copy_async(std::size_t slot, std::uint64_t offset, std::string_view bytes) override {
    if (backend_.is_host) return;
    slots_[slot].queue->copy_to_device_async({bytes.data(), bytes.size()},
                                             span<char>{on_device(slot) + offset, bytes.size()});
  }

  void wait_for_copies(std::size_t slot) override {
    if (!backend_.is_host) slots_[slot].queue->wait();
  }

  void deliver(std::size_t slot, std::string_view piece, bool paused) override {
    visit_({piece, {on_device(slot), piece.size()}, paused});
  }

  Backend backend_;
  ring_slot<Backend>* slots_;
  ring_shape shape_;
  source* from_;
  const char* in_place_;
  std::function<void(const device_piece&)> visit_;
};

}  // namespace vyre::io::detail
