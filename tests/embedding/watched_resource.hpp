// A caller's allocator that notes how it is used. It overwrites memory, in stream order, as it
// hands it out and takes it back, so work on another stream or on stale memory gives a wrong
// answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

#include <vyre/core/memory_resource.hpp>
#include <vyre/core/span.hpp>

namespace vyre::test {

template <class Backend>
class watched_resource final : public memory_resource {
 public:
  std::uint64_t allocations = 0;
  std::uint64_t wrong_frees = 0;  ///< Of an unknown address, or with another size.
  std::map<void*, std::size_t> outstanding;
  std::set<void*> streams;

  /// It takes memory from `upstream`, and writes on that backend's stream.
  explicit watched_resource(const Backend& upstream) : upstream_{upstream} {}

  void* allocate(std::size_t bytes, void* stream) override {
    void* pointer = upstream_.resource()->allocate(bytes, stream);
    if (pointer == nullptr) return nullptr;
    ++allocations;
    outstanding[pointer] = bytes;
    streams.insert(stream);
    upstream_.fill_bytes(span{static_cast<std::byte*>(pointer), bytes}, 0xA5);
    return pointer;
  }

  void deallocate(void* pointer, std::size_t bytes, void* stream) noexcept override {
    const auto known = outstanding.extract(pointer);
    if (known.empty() || known.mapped() != bytes) ++wrong_frees;
    streams.insert(stream);
    upstream_.fill_bytes(span{static_cast<std::byte*>(pointer), bytes}, 0x5A);
    upstream_.resource()->deallocate(pointer, bytes, stream);
  }

 private:
  Backend upstream_;
};

}  // namespace vyre::test
