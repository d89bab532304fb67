extern const vyre::egraph::operator_id times;
extern const vyre::buffer<double> costs;
