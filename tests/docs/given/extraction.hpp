extern const vyre::egraph::image_view graph;
extern const vyre::egraph::operator_id times;
extern const vyre::buffer<vyre::egraph::class_id> roots;
extern const vyre::buffer<double> costs;
