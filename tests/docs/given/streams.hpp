extern const vyre::buffer<char> bytes;
extern const vyre::buffer<std::int32_t> offsets;
