extern const std::string text_in_a_string;
extern const vyre::buffer<char> bytes;
extern const vyre::buffer<std::int32_t> offsets;
