// How much memory this process can take on the host before the system swaps or kills it.
#include <unistd.h>
#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#include <vyre/runtime/open_backend.hpp>

namespace vyre {
namespace {

std::uint64_t available_bytes() {
  std::ifstream table{"/proc/meminfo"};
  for (std::string word; table >> word;) {
    std::uint64_t kibibytes = 0;
    if (word == "MemAvailable:" && table >> kibibytes) return kibibytes << 10U;
  }
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

std::uint64_t free_host_bytes() {
  std::uint64_t bytes = available_bytes();
  // Control groups, versions 2 and 1. Their usage is ignored: most of it tends to be page cache.
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream{path} >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace vyre
