extern const vyre::egraph::node_list nodes;
extern const vyre::buffer<vyre::egraph::class_pair> unions;
extern const std::vector<vyre::egraph::rewrite> rewrites;
extern const vyre::buffer<bool> zeros;
