// The instantiations that a file need not compile, because vyre::cuda links them.
#pragma once

#include <vyre/backends/cuda.cuh>
#include <vyre/scan.hpp>

extern template class vyre::scan::lexer<vyre::cuda_backend>;
extern template class vyre::scan::record_scanner<vyre::cuda_backend>;
extern template class vyre::scan::scanner<vyre::cuda_backend>;
extern template class vyre::scan::start_finder<vyre::cuda_backend>;
extern template class vyre::scan::stream<vyre::cuda_backend>;
