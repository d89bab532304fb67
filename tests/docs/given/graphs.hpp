extern const vyre::buffer<std::uint32_t> offsets, sources, targets, kinds, owners;
extern const vyre::buffer<std::uint64_t> masks;
extern const vyre::graph::node_id source;
extern const std::uint64_t calls;
extern const std::size_t queries;
extern const std::vector<std::byte> payload;
