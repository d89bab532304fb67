// Builds an e-graph from nlohmann-json's events, with no tree of the document. It adds what those
// lack: the place of each, a limit on nesting, and errors in vyre's form.
#include <vyre/io/read_egraph.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>

namespace vyre::io {
namespace detail {
namespace {

enum class json_type : std::uint8_t { null, boolean, number, string, array, object };

constexpr const char* name_of(json_type type) {
  constexpr const char* names[] = {"null",     "true or false", "a number",
                                   "a string", "an array",      "an object"};
  return names[static_cast<unsigned>(type)];
}

/// A whole value, or the start of an array or object.
struct json_event {
  json_type type;
  std::size_t offset;  ///< Of its first byte.
  std::string_view text;
  double number;  ///< 1 for true.
};

/// Counts the bytes that the parser has taken.
struct counting_cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  std::size_t* count;

  reference operator*() const { return *at; }
  counting_cursor& operator++() {
    ++at;
    ++*count;
    return *this;
  }
  bool operator==(const counting_cursor& other) const { return at == other.at; }
};

/// What a value means, which follows from where it stands.
enum class egraph_role : std::uint8_t {
  document,
  nodes,
  node,
  op,
  eclass,
  children,
  child,
  cost,
  subsumed,
  roots,
  root,
  class_data,
  class_entry,
  datum,
  ignored
};

struct egraph_part {
  egraph_role role;
  egraph_role parent;
  std::string_view key;  ///< Empty for every element or member of the parent.
  json_type type;
  std::string_view name;  ///< In messages.
};

constexpr egraph_part egraph_document{
    egraph_role::document, {}, "", json_type::object, "the document"};
constexpr egraph_part egraph_ignored{egraph_role::ignored, {}, "", json_type::null, ""};

const egraph_part& part_within(egraph_role parent, std::string_view key) {
  using enum egraph_role;
  static constexpr egraph_part parts[] = {
      {child, children, "", json_type::string, "a child"},
      {node, nodes, "", json_type::object, "a node"},
      {op, node, "op", json_type::string, "'op'"},
      {eclass, node, "eclass", json_type::string, "'eclass'"},
      {children, node, "children", json_type::array, "'children'"},
      {cost, node, "cost", json_type::number, "'cost'"},
      {subsumed, node, "subsumed", json_type::boolean, "'subsumed'"},
      {nodes, document, "nodes", json_type::object, "'nodes'"},
      {roots, document, "root_eclasses", json_type::array, "'root_eclasses'"},
      {root, roots, "", json_type::string, "a root"},
      {class_data, document, "class_data", json_type::object, "'class_data'"},
      {class_entry, class_data, "", json_type::object, "an entry of 'class_data'"},
      {datum, class_entry, "", json_type::string, "a value in 'class_data'"}};
  for (const egraph_part& part : parts) {
    if (part.parent == parent && (part.key.empty() || part.key == key)) return part;
  }
  return egraph_ignored;
}

class egraph_reader {
  using role = egraph_role;

 public:
  egraph_reader(std::string_view text, std::string_view file) : text_{text}, file_{file} {}

  serialized_egraph read() && {
    const char* const first = text_.data();
    nlohmann::json::sax_parse(counting_cursor{first, &read_},
                              counting_cursor{first + text_.size(), &read_}, this);
    result_.graph.class_count = result_.class_ids.size();
    // A child may come before its node, and a root before its class, so they are looked up last.
    resolve_children();
    resolve_roots();
    for (auto& [name, data] : class_data_) {
      if (const auto id = result_.class_ids.find(name)) result_.class_data[*id] = std::move(data);
    }
    return std::move(result_);
  }

  // The parser calls these, and goes on while they return true.
  bool null() { return on_value(json_type::null); }
  bool boolean(bool truth) { return on_value(json_type::boolean, truth ? 1 : 0); }
  bool number_integer(std::int64_t whole) { return number_float(static_cast<double>(whole), {}); }
  bool number_unsigned(std::uint64_t whole) { return number_float(static_cast<double>(whole), {}); }
  bool number_float(double real, std::string_view /*text*/) {
    return on_value(json_type::number, real);
  }
  bool string(std::string_view text) { return on_value(json_type::string, 0, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return on_value(json_type::array); }
  bool start_object(std::size_t /*size*/) { return on_value(json_type::object); }
  bool end_array() { return end_object(); }

  bool end_object() {
    last_end_ = read_;
    const open_value& ended = open_.back();
    if (ended.is == role::document && !ended.has(role::nodes)) {
      refuse(ended.offset, "there is no 'nodes'", "give a file in egraph-serialize JSON");
    }
    if (ended.is == role::node) end_node(ended);
    open_.pop_back();
    return true;
  }

  bool key(std::string_view text) {
    key_ = text;
    key_offset_ = token_start();
    return true;
  }

  bool parse_error(std::size_t bytes, const std::string& /*token*/, const std::exception& fault) {
    // Its message starts with a code and a place, and may end with a token of any length.
    std::string_view cause = fault.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200));
    const bool ended = bytes > text_.size();
    const std::size_t offset = std::max<std::size_t>(bytes, 1) - 1;
    refuse(offset, "this is not JSON: " + std::string{cause},
           ended ? "give the whole file, as it ends too soon"
                 : "correct it; JSON has no comments, trailing commas or NaN, and has "
                   "null for Infinity");
  }

 private:
  static constexpr std::size_t max_depth = 256;

  struct open_value {
    role is;
    std::size_t offset;
    unsigned seen = 0;

    [[nodiscard]] bool has(role member) const { return (seen & bit(member)) != 0; }
    static unsigned bit(role member) { return 1U << static_cast<unsigned>(member); }
  };

  struct named_root {
    std::string name;
    std::size_t offset;
  };

  [[noreturn]] void refuse(std::size_t offset, std::string_view cause, std::string_view remedy,
                           errc code = errc::syntax) const {
    throw error{code, position_after(text_.substr(0, offset)).in(file_), cause, remedy};
  }

  /// Only blanks and separators lie between the last event and this one.
  std::size_t token_start() {
    std::size_t start = last_end_;
    const auto is_filler = [](char each) {
      return is_blank(each) || each == '\n' || each == ',' || each == ':';
    };
    while (start < read_ && is_filler(text_[start])) ++start;
    last_end_ = read_;
    return start;
  }

  bool on_value(json_type type, double number = 0, std::string_view text = {}) {
    const json_event value{type, token_start(), text, number};
    const bool opens = type == json_type::array || type == json_type::object;
    if (opens && open_.size() == max_depth) {
      refuse(value.offset, "the JSON is nested more than " + std::to_string(max_depth) + " deep",
             "remove this value", errc::limit_exceeded);
    }
    const egraph_part& part = open_.empty() ? egraph_document : part_within(open_.back().is, key_);
    if (part.role != role::ignored && (part.role != role::datum || type != json_type::null)) {
      check(part, value);
      take(part.role, value);
    }
    if (opens) open_.push_back({part.role, value.offset});
    return true;
  }

  [[nodiscard]] std::string last_node() const {
    return "node " + in_quotes(result_.node_ids[result_.node_ids.size() - 1]);
  }

  [[nodiscard]] std::string described(const egraph_part& part) const {
    const bool in_node = part.parent == role::node || part.parent == role::children;
    return std::string{part.name} + (in_node ? " of " + last_node() : "");
  }

  void check(const egraph_part& part, const json_event& value) {
    if (value.type != part.type && !(part.role == role::cost && value.type == json_type::null)) {
      refuse(value.offset, described(part) + " is " + name_of(value.type),
             std::string{"make it "} + name_of(part.type));
    }
    if (part.key.empty()) return;
    if (open_.back().has(part.role)) {
      refuse(key_offset_, described(part) + " is given twice", "keep one");
    }
    open_.back().seen |= open_value::bit(part.role);
  }

  void take(role what, const json_event& value) {
    host_egraph& graph = result_.graph;
    switch (what) {
      case role::node:
        begin_node();
        break;
      case role::op:
        graph.operators.push_back(result_.operators.add(value.text));
        break;
      case role::eclass:
        graph.classes.push_back(result_.class_ids.add(value.text));
        break;
      case role::child:
        add_child(value);
        break;
      case role::cost:
        // serde writes infinity as null. The sum makes 0 of -0.
        result_.costs.back() = value.type == json_type::null
                                   ? std::numeric_limits<double>::infinity()
                                   : value.number + 0.0;
        break;
      case role::subsumed:
        result_.subsumed.back() = value.number != 0;
        break;
      case role::root:
        roots_.push_back({std::string{value.text}, value.offset});
        break;
      case role::class_entry:
        data_ = &class_data_[key_];
        break;
      case role::datum:
        (*data_)[key_] = value.text;
        break;
      default:
        break;
    }
  }

  void begin_node() {
    if (result_.node_ids.add(key_) != result_.graph.nodes()) {
      refuse(key_offset_, "an earlier node has the id " + in_quotes(key_),
             "give each node its own id");
    }
    result_.costs.push_back(1);
    result_.subsumed.push_back(false);
  }

  void end_node(const open_value& node) {
    if (!node.has(role::op)) {
      refuse(node.offset, last_node() + " has no 'op'", "name its operator");
    }
    if (!node.has(role::eclass)) {
      refuse(node.offset, last_node() + " has no 'eclass'", "name its class");
    }
    host_egraph& graph = result_.graph;
    graph.child_offsets.push_back(static_cast<std::uint32_t>(graph.children.size()));
  }

  void add_child(const json_event& child) {
    std::vector<egraph::class_id>& children = result_.graph.children;
    if (children.size() == egraph::max_children) {
      refuse(child.offset, "the nodes have 2^32 children", "split the e-graph",
             errc::limit_exceeded);
    }
    children.push_back(child_names_.add(child.text));
    if (children.back() == first_uses_.size()) first_uses_.push_back(child.offset);
  }

  void resolve_children() {
    std::vector<egraph::class_id> class_of_name;
    for (std::uint32_t name = 0; name < child_names_.size(); ++name) {
      const std::string_view id = child_names_[name];
      const std::optional<std::uint32_t> node = result_.node_ids.find(id);
      if (!node) {
        refuse(first_uses_[name], "the child " + in_quotes(id) + " is no node",
               result_.class_ids.find(id) ? "name one of that class's nodes instead"
                                          : "add that node, or correct the id");
      }
      class_of_name.push_back(result_.graph.classes[*node]);
    }
    for (egraph::class_id& child : result_.graph.children) child = class_of_name[child];
  }

  void resolve_roots() {
    text_position position;
    std::size_t offset = 0;
    for (const named_root& root : roots_) {
      const std::optional<std::uint32_t> id = result_.class_ids.find(root.name);
      if (!id) {
        refuse(root.offset, "the root " + in_quotes(root.name) + " is no class",
               result_.node_ids.find(root.name) ? "name that node's 'eclass' instead"
                                                : "name the 'eclass' of some node");
      }
      position = position_after(text_.substr(offset, root.offset - offset), position);
      offset = root.offset;
      result_.graph.roots.push_back(*id);
      result_.root_positions.push_back(position);
    }
  }

  std::string_view text_;
  std::string_view file_;
  std::size_t read_ = 0;
  std::size_t last_end_ = 0;  // Of the last event.
  serialized_egraph result_;
  std::vector<open_value> open_;
  std::string key_;
  std::size_t key_offset_ = 0;
  name_table child_names_;  // At first, the graph's children are ids in this.
  std::vector<std::size_t> first_uses_;
  std::vector<named_root> roots_;
  std::map<std::string, std::map<std::string, std::string>> class_data_;
  std::map<std::string, std::string>* data_ = nullptr;
};

}  // namespace
}  // namespace detail

serialized_egraph parse_egraph(std::string contents, std::string_view name) {
  const detail::typed_text text{std::move(contents), name};
  return detail::egraph_reader{text.whole(), name}.read();
}

}  // namespace vyre::io
