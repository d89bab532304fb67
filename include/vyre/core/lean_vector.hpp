// The growable array of the library's host code. Every user's file compiles that code, and its
// forty kinds of std::vector took a third of that time; this has no allocator and no iterator
// types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <new>
#include <type_traits>

namespace vyre::detail {

/// Like `std::realloc`, which leaves `memory` as it was on failure, but it throws.
[[gnu::noinline]] inline void* reallocate(void* memory, std::size_t count, std::size_t size) {
  void* grown = count > PTRDIFF_MAX / size ? nullptr : std::realloc(memory, count * size);
  if (grown == nullptr) throw std::bad_alloc{};
  return grown;
}

/// Members do what their namesakes in `std::vector` do. Moving an element must not throw, and no
/// argument but `push_back`'s may refer to an element.
template <class T>
class lean_vector {
 public:
  using value_type = T;

  lean_vector() = default;
  explicit lean_vector(std::size_t count) : lean_vector() { resize(count); }
  lean_vector(std::size_t count, const T& value) : lean_vector() { resize(count, value); }
  lean_vector(std::initializer_list<T> values) : lean_vector() { append(values); }
  lean_vector(const lean_vector& other) : lean_vector() { append(other); }
  lean_vector(lean_vector&& other) noexcept { swap(other); }

  lean_vector& operator=(lean_vector other) noexcept {
    swap(other);
    return *this;
  }

  ~lean_vector() {
    clear();
    std::free(static_cast<void*>(data_));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  [[nodiscard]] T& back() { return (*this)[size_ - 1]; }
  [[nodiscard]] const T& back() const { return (*this)[size_ - 1]; }

  T& operator[](std::size_t index) {
    check(index);
    return data_[index];
  }
  const T& operator[](std::size_t index) const {
    check(index);
    return data_[index];
  }

  /// Grows at least twofold, so that calling it for each element stays linear.
  void reserve(std::size_t count) {
    if (count > capacity_) grow(count > 2 * capacity_ ? count : 2 * capacity_);
  }

  void push_back(T value) { emplace_back(static_cast<T&&>(value)); }

  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    reserve(size_ + 1);
    ::new (static_cast<void*>(data_ + size_)) T(static_cast<Arguments&&>(arguments)...);
    return data_[size_++];
  }

  template <class Range>
  void append(const Range& values) {
    reserve(size_ + values.size());
    if constexpr (sizeof(T) == 1 && std::is_trivially_copyable_v<T>) {
      // A stored byte might be part of `size_`, which would then be read again for each.
      T* next = end();
      for (const T& value : values) *next++ = value;
      size_ += values.size();
    } else {
      for (const T& value : values) place(value);
    }
  }

  void resize(std::size_t count, const T& value = T()) {
    reserve(count);
    while (size_ < count) place(value);
    truncate(count);
  }

  void assign(std::size_t count, const T& value) {
    clear();
    resize(count, value);
  }

  /// Keeps the first `count` elements, which must exist.
  void truncate(std::size_t count) {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      for (std::size_t index = count; index < size_; ++index) data_[index].~T();
    }
    size_ = count;
  }

  void pop_back() { truncate(size_ - 1); }
  void clear() { truncate(0); }

  void swap(lean_vector& other) noexcept {
    T* const data = data_;
    const std::size_t size = size_;
    const std::size_t capacity = capacity_;
    data_ = other.data_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.data_ = data;
    other.size_ = size;
    other.capacity_ = capacity;
  }

  friend bool operator==(const lean_vector& left, const lean_vector& right) {
    bool equal = left.size_ == right.size_;
    for (std::size_t index = 0; equal && index < left.size_; ++index)
      equal = left[index] == right[index];
    return equal;
  }

 private:
  // The standard library's switch for its own containers.
  void check([[maybe_unused]] std::size_t index) const {
#ifdef _GLIBCXX_ASSERTIONS
    if (index >= size_) std::abort();
#endif
  }

  void place(const T& value) {
    ::new (static_cast<void*>(data_ + size_)) T(value);
    ++size_;
  }

  [[gnu::noinline]] void grow(std::size_t capacity) {
    // What malloc gives. A GPU compiler's device pass may have a smaller max_align_t than the host.
    static_assert(alignof(T) <= 2 * sizeof(void*));
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers.
    constexpr std::size_t element_bytes = sizeof(T);
    if constexpr (std::is_trivially_copyable_v<T>) {
      data_ = static_cast<T*>(reallocate(static_cast<void*>(data_), capacity, element_bytes));
    } else {
      T* const grown = static_cast<T*>(reallocate(nullptr, capacity, element_bytes));
      for (std::size_t index = 0; index < size_; ++index) {
        ::new (static_cast<void*>(grown + index)) T(static_cast<T&&>(data_[index]));
        data_[index].~T();
      }
      std::free(static_cast<void*>(data_));
      data_ = grown;
    }
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace vyre::detail
