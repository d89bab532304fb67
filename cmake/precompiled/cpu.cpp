// The scanner and its streams for the CPU backend with the default policy.
#include <vyre/scan.hpp>

namespace vyre::scan {

template class scanner<cpu_backend>;
template class stream<cpu_backend>;

}  // namespace vyre::scan
