extern const vyre::egraph::operator_id times, zero;
extern const vyre::buffer<double> costs;
