extern vyre::scan::stream<vyre::cuda_backend> stream;
