// The instantiations for 32 and 64 lanes, which lane_instances.cpp compiles apart from the tests.
#pragma once

#include <vyre/backends/cpu_lanes.hpp>
#include <vyre/scan/lexer.hpp>
#include <vyre/scan/start_finder.hpp>

extern template class vyre::scan::lexer<vyre::cpu_lanes_backend<32>>;
extern template class vyre::scan::start_finder<vyre::cpu_lanes_backend<32>>;
#ifndef VYRE_SANITIZED
extern template class vyre::scan::lexer<vyre::cpu_lanes_backend<64>>;
extern template class vyre::scan::start_finder<vyre::cpu_lanes_backend<64>>;
#endif
