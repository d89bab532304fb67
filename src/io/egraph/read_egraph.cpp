#include <vyre/io/read_egraph.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/read_file.hpp>

#include "io/egraph/json_events.hpp"

namespace vyre::io {
namespace detail {
namespace {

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
  explicit egraph_reader(json_document document) : document_{document} {}

  void on_key(const json_event& key) {
    key_ = key.text;
    key_offset_ = key.offset;
  }

  void on_value(const json_event& value) {
    const egraph_part& part = open_.empty() ? egraph_document : part_within(open_.back().is, key_);
    if (part.role == role::datum && value.type == json_type::null) return;
    if (part.role != role::ignored) {
      check(part, value);
      take(part.role, value);
    }
    if (value.type == json_type::array || value.type == json_type::object) {
      open_.push_back({part.role, value.offset});
    }
  }

  void on_end() {
    const open_value& ended = open_.back();
    if (ended.is == role::document && !ended.has(role::nodes)) {
      document_.refuse(ended.offset, "there is no 'nodes'", "give a file in egraph-serialize JSON");
    }
    if (ended.is == role::node) end_node(ended);
    open_.pop_back();
  }

  /// A child may come before its node, and a root before its class, so they are looked up last.
  serialized_egraph finish() && {
    host_egraph& graph = result_.graph;
    graph.class_count = result_.class_ids.size();
    std::vector<egraph::class_id> class_of_name;
    for (std::uint32_t name = 0; name < child_names_.size(); ++name) {
      const std::optional<std::uint32_t> node = result_.node_ids.find(child_names_[name]);
      if (!node) refuse_child(name);
      class_of_name.push_back(graph.classes[*node]);
    }
    for (egraph::class_id& child : graph.children) child = class_of_name[child];
    resolve_roots();
    for (auto& [name, data] : class_data_) {
      if (const auto id = result_.class_ids.find(name)) result_.class_data[*id] = std::move(data);
    }
    return std::move(result_);
  }

 private:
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

  [[nodiscard]] std::string last_node() const {
    return "node " + vyre::detail::in_quotes(result_.node_ids[result_.node_ids.size() - 1]);
  }

  [[nodiscard]] std::string described(const egraph_part& part) const {
    const bool in_node = part.parent == role::node || part.parent == role::children;
    return std::string{part.name} + (in_node ? " of " + last_node() : "");
  }

  void check(const egraph_part& part, const json_event& value) {
    if (value.type != part.type && !(part.role == role::cost && value.type == json_type::null)) {
      document_.refuse(value.offset, described(part) + " is " + name_of(value.type),
                       std::string{"make it "} + name_of(part.type));
    }
    if (part.key.empty()) return;
    if (open_.back().has(part.role)) {
      document_.refuse(key_offset_, described(part) + " is given twice", "keep one");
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
      document_.refuse(key_offset_, "an earlier node has the id " + vyre::detail::in_quotes(key_),
                       "give each node its own id");
    }
    result_.costs.push_back(1);
    result_.subsumed.push_back(false);
  }

  void end_node(const open_value& node) {
    if (!node.has(role::op)) {
      document_.refuse(node.offset, last_node() + " has no 'op'", "name its operator");
    }
    if (!node.has(role::eclass)) {
      document_.refuse(node.offset, last_node() + " has no 'eclass'", "name its class");
    }
    host_egraph& graph = result_.graph;
    graph.child_offsets.push_back(static_cast<std::uint32_t>(graph.children.size()));
  }

  void add_child(const json_event& child) {
    std::vector<egraph::class_id>& children = result_.graph.children;
    if (children.size() == egraph::max_children) {
      document_.refuse(child.offset, "the nodes have 2^32 children", "split the e-graph",
                       errc::limit_exceeded);
    }
    children.push_back(child_names_.add(child.text));
    if (children.back() == first_uses_.size()) first_uses_.push_back(child.offset);
  }

  [[noreturn]] void refuse_child(std::uint32_t name) const {
    const std::string_view id = child_names_[name];
    document_.refuse(first_uses_[name], "the child " + vyre::detail::in_quotes(id) + " is no node",
                     result_.class_ids.find(id) ? "name one of that class's nodes instead"
                                                : "add that node, or correct the id");
  }

  void resolve_roots() {
    text_position position;
    std::size_t offset = 0;
    for (const named_root& root : roots_) {
      const std::optional<std::uint32_t> id = result_.class_ids.find(root.name);
      if (!id) {
        document_.refuse(root.offset,
                         "the root " + vyre::detail::in_quotes(root.name) + " is no class",
                         result_.node_ids.find(root.name) ? "name that node's 'eclass' instead"
                                                          : "name the 'eclass' of some node");
      }
      position = position_after(document_.text.substr(offset, root.offset - offset), position);
      offset = root.offset;
      result_.graph.roots.push_back(*id);
      result_.root_positions.push_back(position);
    }
  }

  json_document document_;
  serialized_egraph result_;
  std::vector<open_value> open_;
  std::string key_;
  std::size_t key_offset_ = 0;
  name_table child_names_;  // Until `finish`, the graph's children are ids in this.
  std::vector<std::size_t> first_uses_;
  std::vector<named_root> roots_;
  std::map<std::string, std::map<std::string, std::string>> class_data_;
  std::map<std::string, std::string>* data_ = nullptr;
};

}  // namespace
}  // namespace detail

serialized_egraph parse_egraph(std::string contents, std::string_view name) {
  const detail::typed_text text{std::move(contents), name};
  const detail::json_document document{text.whole(), name};
  detail::egraph_reader reader{document};
  detail::json_events{document, reader}.run();
  return std::move(reader).finish();
}

serialized_egraph read_egraph(const std::string& path, std::uint64_t max_bytes) {
  return parse_egraph(read_file(path, max_bytes), path);
}

}  // namespace vyre::io
