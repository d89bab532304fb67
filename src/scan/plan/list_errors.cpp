#include <vyre/scan/detail/matches/match_list.hpp>

#include <string>

namespace vyre::scan::detail {

void refuse_list(const error& failure, std::string_view call, std::uint64_t matches,
                 std::size_t match_bytes) {
  if (failure.code() != errc::out_of_budget && failure.code() != errc::out_of_memory) throw failure;
  throw error{
      failure.code(), call,
      "the list of " + std::to_string(matches) +
          (match_bytes == sizeof(match) ? " matches" : " spans") + " needs " +
          std::to_string(matches * match_bytes) + " bytes, which is over the " +
          (failure.code() == errc::out_of_budget ? "memory budget" : "free memory"),
      "count the matches instead, scan less at a time, narrow the rules, or allow more memory"};
}

}  // namespace vyre::scan::detail
