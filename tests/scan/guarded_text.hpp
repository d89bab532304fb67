// A page of host memory between two that are unmapped, so that a read outside it faults.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include <gtest/gtest.h>

#include "any_scanner.hpp"

namespace vyre::test {

class guarded_page {
 public:
  guarded_page()
      : size_{static_cast<std::size_t>(sysconf(_SC_PAGESIZE))},
        mapping_{mmap(nullptr, 3 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)} {
    if (mapping_ == MAP_FAILED || mprotect(data(), size_, PROT_READ | PROT_WRITE) != 0) {
      throw std::runtime_error{"cannot map a guarded page"};
    }
    std::fill_n(data(), size_, 'a');
  }
  guarded_page(const guarded_page&) = delete;
  guarded_page& operator=(const guarded_page&) = delete;
  ~guarded_page() { munmap(mapping_, 3 * size_); }

  [[nodiscard]] char* data() const { return static_cast<char*>(mapping_) + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::size_t size_;
  void* mapping_;
};

/// Scans texts that touch either end of the page, which `backend` must be able to reach.
template <class Backend>
void expect_no_read_outside(const Backend& backend, const guarded_page& page) {
  const scan::program program = scan::compile({{1, "^a.*a$"}, {2, "aaaaaaaab"}});
  for (const plan_choice plan : every_plan) {
    const auto scanner = make_scanner(backend, program, {plan.engine, 0, plan.filter});
    for (const std::size_t size : {0U, 1U, 17U, 128U, 300U}) {
      const std::uint64_t expected = size > 1 ? 1 : 0;
      EXPECT_EQ(scanner->count({page.data(), size}), expected);
      EXPECT_EQ(scanner->count({page.data() + page.size() - size, size}), expected);
    }
  }
}

}  // namespace vyre::test
