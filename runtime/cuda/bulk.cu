// The sorts and sums that graphs, Datalog, e-graphs and rule induction use on the CUDA backend.
#include <cstdint>

#include <vyre/backends/cuda_bulk.cuh>

namespace vyre::detail {

using narrow = std::uint32_t;
using wide = std::uint64_t;

template void bulk_library<cuda_backend>::sort_by_key(span<const narrow>, span<const narrow>,
                                                      span<narrow>, span<narrow>, unsigned);
template void bulk_library<cuda_backend>::sort_by_key(span<const wide>, span<const narrow>,
                                                      span<wide>, span<narrow>, unsigned);
template void bulk_library<cuda_backend>::sort_by_key(span<const narrow>, span<const wide>,
                                                      span<narrow>, span<wide>, unsigned);
template void bulk_library<cuda_backend>::exclusive_scan(span<const narrow>, span<narrow>, narrow,
                                                         wrapping_sum);
template void bulk_library<cuda_backend>::exclusive_scan(span<const wide>, span<wide>, wide,
                                                         wrapping_sum);

}  // namespace vyre::detail
