// nlohmann-json's event parser, with what its events lack: the place of each, a limit on nesting,
// and errors in vyre's form. No tree of the document is built.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/text_position.hpp>

namespace vyre::io::detail {

enum class json_type : std::uint8_t { null, boolean, number, string, array, object };

constexpr const char* name_of(json_type type) {
  constexpr const char* names[] = {"null",     "true or false", "a number",
                                   "a string", "an array",      "an object"};
  return names[static_cast<unsigned>(type)];
}

/// A whole value, the start of an array or object, or a key.
struct json_event {
  json_type type;
  std::size_t offset;  ///< Of its first byte.
  std::string_view text{};
  double number = 0;  ///< 1 for true.
};

struct json_document {
  std::string_view text;
  std::string_view file;

  [[noreturn]] void refuse(std::size_t offset, std::string_view cause, std::string_view remedy,
                           errc code = errc::syntax) const {
    throw error{code, position_after(text.substr(0, offset)).in(file), cause, remedy};
  }
};

/// Calls a `Reader`'s `on_key` and `on_value` with a `json_event`, and `on_end` after an array or
/// object. The public members, but for `run`, are nlohmann-json's interface.
template <class Reader>
class json_events {
 public:
  static constexpr std::size_t max_depth = 256;

  json_events(json_document document, Reader& reader) : document_{document}, reader_{&reader} {}

  void run() {
    const char* const first = document_.text.data();
    nlohmann::json::sax_parse(cursor{first, &read_}, cursor{first + document_.text.size(), &read_},
                              this);
  }

  bool null() { return value({json_type::null, token_start()}); }
  bool boolean(bool truth) {
    return value({json_type::boolean, token_start(), {}, truth ? 1. : 0});
  }
  bool number_integer(std::int64_t whole) { return number(static_cast<double>(whole)); }
  bool number_unsigned(std::uint64_t whole) { return number(static_cast<double>(whole)); }
  bool number_float(double real, const std::string& /*text*/) { return number(real); }
  bool string(const std::string& text) { return value({json_type::string, token_start(), text}); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(json_type::array); }
  bool start_object(std::size_t /*size*/) { return open(json_type::object); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }

  bool key(const std::string& text) {
    reader_->on_key({json_type::string, token_start(), text});
    return true;
  }

  bool parse_error(std::size_t bytes, const std::string& /*token*/, const std::exception& fault) {
    // Its message starts with a code and a place, and may end with a token of any length.
    std::string_view cause = fault.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200));
    const bool ended = bytes > document_.text.size();
    const std::size_t offset = std::max<std::size_t>(bytes, 1) - 1;
    document_.refuse(offset, "this is not JSON: " + std::string{cause},
                     ended ? "give the whole file, as it ends too soon"
                           : "correct it; JSON has no comments, trailing commas or NaN, and has "
                             "null for Infinity");
  }

 private:
  /// Counts the bytes that the parser has taken.
  struct cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    std::size_t* count;

    reference operator*() const { return *at; }
    cursor& operator++() {
      ++at;
      ++*count;
      return *this;
    }
    bool operator==(const cursor& other) const { return at == other.at; }
  };

  /// Only blanks and separators lie between the last event and this one.
  std::size_t token_start() {
    std::size_t start = last_end_;
    const auto is_filler = [](char each) {
      return is_blank(each) || each == '\n' || each == ',' || each == ':';
    };
    while (start < read_ && is_filler(document_.text[start])) ++start;
    last_end_ = read_;
    return start;
  }

  bool number(double real) { return value({json_type::number, token_start(), {}, real}); }

  bool value(const json_event& event) {
    reader_->on_value(event);
    return true;
  }

  bool open(json_type type) {
    const std::size_t start = token_start();
    if (++depth_ > max_depth) {
      document_.refuse(start, "the JSON is nested more than " + std::to_string(max_depth) + " deep",
                       "remove this value", errc::limit_exceeded);
    }
    return value({type, start});
  }

  bool close() {
    last_end_ = read_;
    --depth_;
    reader_->on_end();
    return true;
  }

  json_document document_;
  Reader* reader_;
  std::size_t read_ = 0;
  std::size_t last_end_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace vyre::io::detail
