extern cudaStream_t other_stream;
extern vyre::buffer<char> pinned, next;
