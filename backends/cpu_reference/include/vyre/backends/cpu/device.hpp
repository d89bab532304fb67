// The CPU as a device: a pool of workers, each of which runs one `Block` at a time. Work is done
// when the call that queued it returns, and calls from several threads take turns, as on a stream.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/backends/cpu/context.hpp>
#include <vyre/backends/cpu/copy_queue.hpp>
#include <vyre/backends/cpu/function_ref.hpp>
#include <vyre/backends/cpu/memory.hpp>
#include <vyre/backends/cpu/options.hpp>
#include <vyre/backends/cpu/worker_pool.hpp>
#include <vyre/core/error.hpp>
#include <vyre/core/launch.hpp>
#include <vyre/core/trace_range.hpp>

namespace vyre::detail::cpu {

template <class Block>
class device {
 public:
  using context = cpu::context<Block>;
  using options = cpu_options;
  using copy_queue = cpu::copy_queue;
  static constexpr std::string_view name = Block::name;
  /// With more lanes it stands in for a GPU, so callers should take a GPU's paths.
  static constexpr bool is_host = Block::lanes == 1;

  explicit device(const options& settings)
      : traits_{.lanes = Block::lanes,
                .multiprocessors = settings.threads != 0 ? settings.threads : default_workers(),
                .max_block_threads = Block::max_threads,
                .max_shared_bytes = settings.max_shared_bytes,
                .max_wave_blocks = settings.max_wave_blocks,
                .reaches_host_memory = true},
        next_seed_{settings.seed << 32U},
        blocks_(traits_.multiprocessors),
        pool_{traits_.multiprocessors} {}

  [[nodiscard]] const backend_traits& traits() const noexcept { return traits_; }
  static void* stream() noexcept { return nullptr; }

  static std::shared_ptr<memory_resource> make_resource() {
    return std::make_shared<heap_resource>(/*poisoned=*/Block::lanes > 1);
  }

  static std::shared_ptr<memory_resource> make_pinned_resource() { return make_resource(); }

  template <class Kernel>
  [[nodiscard]] kernel_attributes attributes(unsigned /*threads*/,
                                             std::size_t /*shared_bytes*/) const {
    return {.resident_blocks = traits_.multiprocessors};
  }

  template <class Kernel>
  void launch(launch_config config, wave part, const Kernel& kernel) {
    run_grid(config, part, kernel);
  }

  template <class Body>
  void loop(loop_config config, const Body& body) {
    run_loop(config, body);
  }

  void fill(void* memory, std::uint8_t byte, std::size_t bytes) {
    const std::lock_guard turn{stream_};
    std::memset(memory, byte, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) {
    const std::lock_guard turn{stream_};
    std::memcpy(to, from, bytes);
  }

  void read(void* to, const void* from, std::size_t bytes) { copy(to, from, bytes); }
  void synchronize() { const std::lock_guard turn{stream_}; }
  static bool reads_in_place(const void* /*host*/) { return false; }
  static bool reaches(const void* /*address*/) { return true; }
  static bool host_reaches(const void* /*address*/) { return true; }

  // Not static: GCC 12 would then want to copy the result when this is called through an object.
  trace_range trace(const char* /*label*/) const { return trace_range{}; }

 private:
  static unsigned default_workers() { return Block::lanes == 1 ? usable_cores() : 2; }

  // Kernels reach these without their types, so that a user's file compiles them once.

  [[gnu::noinline]] void run_grid(launch_config config, wave part,
                                  function_ref<void(context&)> kernel) {
    const std::lock_guard turn{stream_};
    run_blocks(config, part, kernel);
  }

  [[gnu::noinline]] void run_loop(loop_config config,
                                  function_ref<bool(context&, std::uint64_t)> body) {
    const std::uint64_t blocks = min<std::uint64_t>(config.max_blocks, traits_.multiprocessors);
    const std::lock_guard turn{stream_};
    for (std::uint64_t step = 0;; ++step) {
      std::atomic<bool> some_go_on = false;
      std::atomic<bool> some_stop = false;
      run_blocks({blocks, config.threads, config.shared_bytes}, {0, blocks}, [&](context& ctx) {
        (body(ctx, step) ? some_go_on : some_stop).store(true, std::memory_order_relaxed);
        // A GPU's grid barrier starts with this one, which a warp that left the step early would
        // pair with a barrier inside it.
        ctx.sync_block({"the end of the loop's step", 0});
      });
      if (!some_go_on) return;
      if (some_stop) {
        throw error{errc::kernel_fault, "loop, step " + std::to_string(step),
                    "some threads asked for another step and some did not",
                    "decide from values that no thread writes during the step"};
      }
    }
  }

  void run_blocks(launch_config config, wave part, function_ref<void(context&)> kernel) {
    // A block's seed does not depend on the worker that happens to take it.
    const std::uint64_t first_seed = next_seed_;
    next_seed_ += config.blocks;
    pool_.for_each(config.blocks, [&](unsigned worker, std::uint64_t index) {
      Block& block = blocks_[worker];
      block.run(config.threads, config.shared_bytes, first_seed + index, [&](unsigned thread) {
        context ctx{block, {thread, config.threads, part.first_block + index, part.grid_blocks}};
        kernel(ctx);
      });
    });
  }

  backend_traits traits_;
  std::mutex stream_;  // Guards all that follows.
  std::uint64_t next_seed_;
  std::vector<Block> blocks_;
  worker_pool pool_;
};

}  // namespace vyre::detail::cpu
