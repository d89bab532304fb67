extern const vyre::graph::resident_graph<> graph;
extern const vyre::graph::node_id source, nodes;
extern const std::uint64_t calls, imports, edges;
extern const std::size_t queries;
extern const vyre::buffer<std::uint32_t> sources, owners;
extern const vyre::buffer<std::uint64_t> masks;
