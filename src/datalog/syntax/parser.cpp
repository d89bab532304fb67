// Reads a program's directives, and leaves its facts and rules to `clause_parser`.
#include <algorithm>
#include <array>
#include <utility>

#include "datalog/syntax/clause_parser.hpp"
#include "datalog/syntax/syntax_tree.hpp"

namespace vyre::datalog::detail {
namespace {

class parser {
 public:
  explicit parser(std::string_view text) : tokens_{text} {}

  syntax_tree read() && {
    while (!tokens_.at(token::kind::end)) {
      if (tokens_.at(token::kind::directive)) {
        read_directive(tokens_.take());
      } else if (tokens_.at(".") && tokens_.peek(1).is == token::kind::name) {
        refuse_unknown_directive(tokens_.peek(1));
      } else {
        tree_.clauses.push_back(clauses_.read_clause());
      }
    }
    return std::move(tree_);
  }

 private:
  void read_directive(const token& directive) {
    const std::string_view name = directive.text.substr(1);
    if (name == "decl") return read_relations();
    if (name == "type") return read_type();
    if (name == "number_type" || name == "symbol_type") {
      tree_.types.push_back({type_name(), directive.line, true, {name.substr(0, name.find('_'))}});
      return;
    }
    if (name == "input") return read_io(io_directive::kind::input);
    if (name == "output") return read_io(io_directive::kind::output);
    if (name == "printsize") return read_io(io_directive::kind::printsize);
    if (name == "pragma") return skip_pragma();
    if (name == "plan") return skip_plan();

    const std::string such = ", such as " + in_quotes(directive.text) + ',';
    if (name == "functor")
      refuse_feature(directive.line, "user functors" + such, "write the function as a relation");
    if (name == "include" || name == "once")
      refuse_feature(directive.line, "directives of the preprocessor" + such,
                     "join the files into one");
    if (name == "limitsize")
      refuse_feature(directive.line, "limits on a relation" + such,
                     "bound the recursion with a comparison");
    if (name == "lattice")
      refuse_feature(directive.line, "lattices",
                     "keep the best rows with min or max in a later rule");
    refuse_feature(directive.line, "components" + such,
                   "write each instance's relations and rules out");
  }

  [[noreturn]] static void refuse_unknown_directive(const token& name) {
    close_spellings known{name.text};
    for (const std::string_view each :
         {"decl", "type", "input", "output", "printsize", "pragma", "plan"})
      known.consider(each);
    refuse(name.line, in_quotes('.' + std::string{name.text}) + " is no directive as it stands",
           known.remedy());
  }

  std::string_view type_name() {
    const token& name =
        tokens_.expect(token::kind::name, "a type", "name number, unsigned, symbol or a .type");
    if (name.text == "float") refuse_feature(name.line, "floats", "scale the values to integers");
    return name.text;
  }

  std::vector<token> relation_names() {
    std::vector<token> names;
    do {
      names.push_back(tokens_.expect(token::kind::name, "a relation's name",
                                     "name one, or several with commas"));
    } while (tokens_.accept(","));
    return names;
  }

  void read_type() {
    const std::size_t line = tokens_.peek().line;
    type_declaration type{type_name(), line, !tokens_.accept("="), {}};
    if (type.is_subtype) {
      type.parts.push_back(tokens_.accept("<:") ? type_name() : "symbol");
    } else {
      if (tokens_.at("[")) refuse_feature(line, "records", "give each field a column of its own");
      do {
        type.parts.push_back(type_name());
      } while (tokens_.accept("|"));
      if (tokens_.at("{"))
        refuse_feature(line, "algebraic data types", "give each case a relation of its own");
    }
    tree_.types.push_back(std::move(type));
  }

  void read_relations() {
    const std::string form = "write .decl NAME(COLUMN: TYPE, ...)";
    const std::vector<token> names = relation_names();
    relation_declaration shape{};
    if (tokens_.at("."))
      refuse_feature(names[0].line, "components, and names with dots,",
                     "give each relation a plain name");
    tokens_.expect("(", form);
    if (!tokens_.at(")")) {
      do {
        shape.column_names.push_back(
            tokens_.expect(token::kind::name, "a column's name", form).text);
        tokens_.expect(":", form);
        shape.column_types.push_back(type_name());
        require_at_most(shape.column_types.size(), max_columns, names[0].line, "columns",
                        "split the relation, with a column that ties its parts");
      } while (tokens_.accept(","));
    }
    tokens_.expect(")", form);
    for (const token& name : names)
      tree_.relations.push_back({name.text, name.line, shape.column_names, shape.column_types});
    while (tokens_.at(token::kind::name) && tokens_.peek(1).text != "(" && read_qualifier(names))
      tokens_.take();
  }

  /// Returns whether the next token is one.
  bool read_qualifier(const std::vector<token>& relations) {
    constexpr std::array hints{"brie",      "btree", "btree_delete", "inline",
                               "no_inline", "magic", "no_magic",     "overridable"};
    constexpr std::array old_directives{"input", "output", "printsize"};
    const token& word = tokens_.peek();
    if (word.text == "eqrel")
      refuse_feature(word.line, "equivalence relations, by 'eqrel',",
                     "add rules for reflexivity, symmetry and transitivity");
    if (word.text == "choice")
      refuse_feature(word.line, "choices, by 'choice-domain',",
                     "choose with min or max in a later rule");
    const auto* directive = std::ranges::find(old_directives, word.text);
    if (directive == old_directives.end())
      return std::ranges::find(hints, word.text) != hints.end();
    for (const token& name : relations) {
      tree_.directives.push_back(
          {static_cast<io_directive::kind>(directive - old_directives.begin()),
           name.text,
           {.filename = {}, .line = word.line}});
    }
    return true;
  }

  void read_io(io_directive::kind is) {
    const std::vector<token> names = relation_names();
    file_directive file;
    if (tokens_.accept("(") && !tokens_.accept(")")) {
      do {
        read_parameter(file);
      } while (tokens_.accept(","));
      tokens_.expect(")", "part the parameters with commas, and close the bracket");
    }
    for (const token& name : names) {
      file.line = name.line;
      tree_.directives.push_back({is, name.text, file});
    }
  }

  void read_parameter(file_directive& file) {
    constexpr std::array defaults{"IO=file", "headers=false", "rfc4180=false", "compress=false"};
    const std::string form = R"(write filename="NAME" or delimiter=",")";
    const token& key = tokens_.expect(token::kind::name, "a parameter", form);
    tokens_.expect("=", form);
    if (tokens_.at(token::kind::sign) || tokens_.at(token::kind::end))
      tokens_.unexpected("a value", form);
    const token& given = tokens_.take();
    const std::string value =
        given.is == token::kind::string ? unquote(given) : std::string{given.text};
    if (key.text == "filename" || key.text == "delimiter") {
      if (value.empty() || value.find_first_of(std::string_view{"\n\r\0", 3}) != std::string::npos)
        refuse(key.line, "the " + std::string{key.text} + " is empty, or has a line break or a NUL",
               form);
      (key.text == "filename" ? file.filename : file.delimiter) = value;
    } else if (const std::string setting = std::string{key.text} + '=' + value;
               std::ranges::find(defaults, setting) == defaults.end()) {
      refuse_feature(key.line,
                     "other kinds of input and output, such as " + in_quotes(setting) + ',',
                     "use plain files, with at most a filename and a delimiter");
    }
  }

  void skip_pragma() {
    tokens_.expect(token::kind::string, "an option", R"(write .pragma "OPTION" "VALUE")");
    if (tokens_.at(token::kind::string)) tokens_.take();
  }

  void skip_plan() {
    const std::string form = "write .plan 0: (2, 1), or leave it out";
    do {
      tokens_.expect(token::kind::number, "a version's number", form);
      tokens_.expect(":", form);
      tokens_.expect("(", form);
      while (tokens_.at(token::kind::number) || tokens_.at(",")) tokens_.take();
      tokens_.expect(")", form);
    } while (tokens_.accept(","));
  }

  syntax_tree tree_;
  token_reader tokens_;
  clause_parser clauses_{tokens_, tree_.symbols};
};

}  // namespace

syntax_tree parse_program(std::string_view text) {
  return parser{text}.read();
}

}  // namespace vyre::datalog::detail
