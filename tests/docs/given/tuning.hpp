extern const vyre::buffer<char> sample;
