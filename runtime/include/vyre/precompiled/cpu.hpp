// The instantiations that a file need not compile, because its target links them.
#pragma once

#include <vyre/backends/cpu_reference.hpp>
#include <vyre/scan/lexer.hpp>
#include <vyre/scan/record_scanner.hpp>
#include <vyre/scan/scanner.hpp>
#include <vyre/scan/start_finder.hpp>
#include <vyre/scan/stream.hpp>

extern template class vyre::scan::lexer<vyre::cpu_backend>;
extern template class vyre::scan::record_scanner<vyre::cpu_backend>;
extern template class vyre::scan::scanner<vyre::cpu_backend>;
extern template class vyre::scan::start_finder<vyre::cpu_backend>;
extern template class vyre::scan::stream<vyre::cpu_backend>;
