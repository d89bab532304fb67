#include "spans/lane_instances.hpp"

template class vyre::scan::lexer<vyre::cpu_lanes_backend<32>>;
template class vyre::scan::start_finder<vyre::cpu_lanes_backend<32>>;
#ifndef VYRE_SANITIZED
template class vyre::scan::lexer<vyre::cpu_lanes_backend<64>>;
template class vyre::scan::start_finder<vyre::cpu_lanes_backend<64>>;
#endif
