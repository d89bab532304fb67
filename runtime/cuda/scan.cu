// The scan on the CUDA backend, with the default policy.
#include <vyre/precompiled/cuda.cuh>

template class vyre::scan::lexer<vyre::cuda_backend>;
template class vyre::scan::record_scanner<vyre::cuda_backend>;
template class vyre::scan::scanner<vyre::cuda_backend>;
template class vyre::scan::start_finder<vyre::cuda_backend>;
template class vyre::scan::stream<vyre::cuda_backend>;
