// The regex compiler, and the scanner and its streams for the CPU backend with the default policy.
#include <vyre/scan.hpp>

namespace vyre::scan {

template class scanner<cpu_backend>;
template class stream<cpu_backend>;
template detail::lean_vector<detail::unit> detail::compile_units<detail::rule_compiler>(
    std::span<const rule>);

}  // namespace vyre::scan
