#include <vyre/core/memory_resource.hpp>

#include <string>

namespace vyre::detail {

void* memory_account::allocate(std::size_t bytes) {
  const auto refusal = [bytes](errc code, std::string_view cause, std::string_view remedy) {
    return error{code, "allocating " + std::to_string(bytes) + " bytes", cause, remedy};
  };
  // The bytes are counted first, so that two threads cannot both take the last of the budget.
  std::uint64_t before = in_use_;
  do {
    if (bytes > budget_ - before) {
      throw refusal(errc::out_of_budget,
                    std::to_string(before) + " of the budget's " + std::to_string(budget_) +
                        " bytes are in use",
                    "raise the budget, or work on less at a time");
    }
  } while (!in_use_.compare_exchange_weak(before, before + bytes));

  try {
    // No object is larger than this, and allocators that round a size up would wrap.
    void* pointer = bytes <= PTRDIFF_MAX ? resource_->allocate(bytes, stream_) : nullptr;
    if (pointer == nullptr) {
      throw refusal(errc::out_of_memory, "the memory resource has no room",
                    "free other memory, or work on less at a time");
    }
    if (reinterpret_cast<std::uintptr_t>(pointer) % allocation_alignment != 0) {
      resource_->deallocate(pointer, bytes, stream_);
      throw refusal(errc::invalid_argument, "the memory resource returned a misaligned address",
                    "align its allocations to vyre::allocation_alignment");
    }
    std::uint64_t peak = peak_;
    while (peak < before + bytes && !peak_.compare_exchange_weak(peak, before + bytes)) {
    }
    ++allocations_;
    return pointer;
  } catch (...) {
    in_use_ -= bytes;
    throw;
  }
}

}  // namespace vyre::detail
