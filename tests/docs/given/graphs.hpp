extern const vyre::buffer<std::uint32_t> offsets, sources, targets, kinds;
extern const std::vector<std::byte> payload;
