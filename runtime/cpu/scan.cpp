// The scan on the CPU backend, with the default policy.
#include <vyre/scan.hpp>

template class vyre::scan::lexer<vyre::cpu_backend>;
template class vyre::scan::record_scanner<vyre::cpu_backend>;
template class vyre::scan::scanner<vyre::cpu_backend>;
template class vyre::scan::start_finder<vyre::cpu_backend>;
template class vyre::scan::stream<vyre::cpu_backend>;
