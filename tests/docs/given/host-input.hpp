extern const std::string text_in_a_string;
