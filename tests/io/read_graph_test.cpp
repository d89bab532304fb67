#include <gtest/gtest.h>
#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/read_graph.hpp>

#include "support/errors.hpp"

namespace vyre::io {
namespace {

/// Each edge as "from>to:kind ", then any warnings.
std::string edges_in(const std::string& text, const table_options& options = {}) {
  const edge_list graph = parse_graph(text, "g", options);
  std::string shown;
  for (std::size_t edge = 0; edge < graph.sources.size(); ++edge) {
    shown += graph.name_of(graph.sources[edge]) + '>' + graph.name_of(graph.targets[edge]);
    if (!graph.kinds.empty()) shown.append(":").append(graph.kind_names[graph.kinds[edge]]);
    shown += ' ';
  }
  for (const std::string& warning : graph.warnings) shown += warning.substr(0, 12);
  return shown;
}

::testing::AssertionResult refuses(const std::string& text, std::string_view fragment,
                                   const table_options& options = {}) {
  return test::throws(errc::syntax, fragment, [&] { return edges_in(text, options); });
}

std::string matrix(const std::string& rest) {
  return "%%MatrixMarket matrix coordinate " + rest;
}

TEST(edge_table, reads_the_same_however_it_was_saved) {
  for (const char* text :
       {"a\tb\tx\nb\tc\ty\n", "\xEF\xBB\xBF\"a\",\"b\",\"x\"\r\n\r\nb, c ,y\r\n,,\r\n",
        "# a, b\na;b;x;\n  # c\nb;c;y;", "% sym\n  a   b x # note\nb\tc y\t\n", "a b x\rb c y\r",
        "sep=;\na;b;x\nb;c;y", "Source,TARGET ,Edge_Type\na,b,x\nb,c,y",
        "head relation tail\na x b\nb y c", ",kind,to,from,colour\n0,x,b,a,red\n1,y,c,b,",
        "FromNodeId ToNodeId colour\na b x\nb c y", "a|b|x\nb|c|y",
        "  from to kind\n0 a b x\n1 b c y", "Edges\nAs of:,today\n,,\nfrom,to,kind\na,b,x\nb,c,y",
        "#kind,to,from\nx,b,a\ny,c,b", "from,to,kind\na,b,x\nfrom,to,kind\nb,c,y",
        ",0,1,2\n0,a,b,x\n1,b,c,y", "\"V1\" \"V2\" \"V3\"\n\"1\" a b x\n\"2\" b c y",
        "from,to,kind,note\na,b,x,\"two\r\n\n# lines\"\nb,c,y,", "a b x 1.5\nb c y 2"}) {
    EXPECT_EQ(edges_in(text), "a>b:x b>c:y ") << text;
  }
}

TEST(edge_table, keeps_names_and_edges_as_they_are) {
  EXPECT_EQ(edges_in("7 007\n7 7\n7 7\n%1 #x"), "7>007 7>7 7>7 %1>#x ");
  EXPECT_EQ(edges_in("New York,5\" pipe\n\" a,\"\"b\"\"\",c"), "New York>5\" pipe  a,\"b\">c ");
  EXPECT_EQ(edges_in("\"a,b\" c\n\"#d\" e"), "a,b>c #d>e ");
  EXPECT_EQ(edges_in("a,b,\nb,c,x\nc,d"), "a>b: b>c:x c>d: ");
  EXPECT_EQ(edges_in("a,b,\nb,c,"), "a>b b>c ");
  for (const char* text : {"", "# none\n", "from,to\n"})
    EXPECT_EQ(parse_graph(text, "g").nodes, 0U);
}

TEST(edge_table, options_settle_what_is_in_doubt) {
  EXPECT_EQ(edges_in("source sink\nsink a"), "source>sink sink>a ");
  EXPECT_EQ(edges_in("start end\nend a"), "end>a g:1: warning");
  EXPECT_EQ(edges_in("start end\nend a", {.header = false}), "start>end end>a ");
  EXPECT_TRUE(refuses("source,target,colour\ntarget,b,x", "g:1: this could be a header"));
  EXPECT_TRUE(refuses("source,kind\na,x", "g:1: this looks like a header"));
  EXPECT_EQ(edges_in("u,v,w\na,b,x", {.header = true}), "a>b:x ");
  EXPECT_TRUE(refuses("a;b,c", "g:1: commas or semicolons could separate"));
  EXPECT_EQ(edges_in("a;b,c", {.separator = ';'}), "a>b,c ");
  EXPECT_EQ(edges_in("a,b # c", {.comments = true}), "a>b ");
  EXPECT_EQ(edges_in("a,b # c", {.comments = false}), "a>b # c ");
  EXPECT_EQ(edges_in("a,b # c"), "a>b # c g:1: warning");
  EXPECT_EQ(edges_in("1 x b a", {.columns = "_,kind,to,from"}), "a>b:x ");
  EXPECT_EQ(edges_in("a b\nb c x", {.columns = "from,to,_"}), "a>b b>c ");
  for (const char* columns : {"from", "from,to,from", "from,to,knd"}) {
    EXPECT_TRUE(test::throws(errc::invalid_argument, "--columns",
                             [&] { return edges_in("a b", {.columns = columns}); }));
  }
}

TEST(edge_table, tells_the_separator_from_several_rows) {
  EXPECT_EQ(edges_in("a;b;1,5\nb;c;-2,25"), "a>b:1,5 b>c:-2,25 ");
  EXPECT_EQ(edges_in("Lee, A;b\nb;c"), "Lee, A>b b>c ");
  EXPECT_EQ(edges_in("La;,Lb;\nLb;,Lc;"), "La;>Lb; Lb;>Lc; ");
  EXPECT_EQ(edges_in("Up|Pete Docter\nCars|Pixar"), "Up>Pete Docter Cars>Pixar ");
  EXPECT_EQ(edges_in("a | b\nc | d"), "a>b c>d ");
  EXPECT_EQ(edges_in("A a|B b\nB b|C c"), "A a>B b B b>C c ");
  EXPECT_EQ(edges_in("a b x|y"), "a>b:x|y ");
  EXPECT_TRUE(refuses("Up|Pete Docter", "g:1: spaces or | could separate"));
  EXPECT_TRUE(refuses("Up|Pete Docter", "give --separator space or --separator pipe"));
  EXPECT_EQ(edges_in("gi|1 gi|2"), "gi|1>gi|2 ");
  EXPECT_EQ(edges_in("<a,b> <c>"), "<a,b>><c> ");
  EXPECT_EQ(edges_in("New York\tLos Angeles\nLos Angeles\tSan Diego"),
            "New York>Los Angeles Los Angeles>San Diego ");
  for (const char* text : {"1 2\t3", "1\t2 0.5", "a b\t0.5", "a b\tx\nb c\tx", "1 2 0,5"}) {
    EXPECT_TRUE(refuses(text, "its spaces may separate fields too")) << text;
  }
}

TEST(edge_table, takes_for_a_title_only_what_names_no_node) {
  EXPECT_EQ(edges_in("My edges, May\nsource,target\na,b"), "a>b ");
  EXPECT_EQ(edges_in("My edges, May\nsource\ttarget\na\tb", {.header = true}), "a>b ");
  EXPECT_EQ(edges_in("New York,x\nstart,end\nx,y"), "New York>x start>end x>y ");
  EXPECT_EQ(edges_in("A a,B b\nB b,c\nstart,end\nx,y"), "A a>B b B b>c start>end x>y ");
  EXPECT_EQ(edges_in("a b\nstart end\nend c"), "a>b start>end end>c ");
  EXPECT_TRUE(refuses("a b\nstart end\nc d", "g:2: this could be a header under a title"));
  EXPECT_EQ(edges_in("a b\nstart end\nc d", {.header = false}), "a>b start>end c>d ");
}

TEST(edge_table, drops_no_edge_as_a_title) {
  for (const char* text : {"Ann Lee,Bob Ray\nCy Poe,Di Fox\nparent,child\nx y,z w",
                           "main,init,calls into\nstart,end,edge\nx,y,k",
                           "a,b\nsource\ttarget\nc\td", "a,b\nc,d\nsource,target,weight\ne,f,1"}) {
    EXPECT_TRUE(refuses(text, "this could be a header under a title")) << text;
  }
  EXPECT_TRUE(refuses("a b\nb c\nsource,target\nx,y", "g:3: split at spaces"));
  for (const char* title :
       {"Edge list", "My edges, May", "Date:,today\nBy:,me", "Made,2024,in,May"}) {
    EXPECT_EQ(edges_in(title + std::string{"\nsource,target\nNew York,b"}), "New York>b ") << title;
  }
}

TEST(edge_table, drops_no_edge_as_a_header) {
  for (const char* text : {"start end 5\na b 6", "start,end,flow\na,b,flow"}) {
    EXPECT_TRUE(refuses(text, "g:1: this could be a header")) << text;
  }
  EXPECT_EQ(edges_in("0,1\n0,1\n2,3", {.header = true}), "0>1 2>3 ");
  EXPECT_EQ(edges_in("u,v\nu,v\nv,w", {.header = true}), "u>v v>w ");
  EXPECT_EQ(edges_in("u,v\na,b\nu,v\nb,c", {.header = true}), "a>b b>c ");
  EXPECT_EQ(edges_in("a\tb\nstart date\tend date\nc\tNew York"),
            "a>b start date>end date c>New York ");
  EXPECT_EQ(edges_in("source key\ttarget key\nA a\tB b", {.header = true}), "A a>B b ");
  EXPECT_EQ(edges_in("from to\tweight\n1 2\t0.5"), "1>2 ");
}

TEST(edge_table, takes_no_kind_from_a_weight_or_a_dictionary) {
  for (const char* text :
       {"source,target,weight\na,b,1", "# from to Edge_Weight\na b 1", "a b {}",
        "from,to,w\na,b,0.5", "from,to,Weight (kg)\na,b,2", "a\tb\t{'w': 1}",
        "a,b,{'w': 1, 'c': \"it's\"}", "a b {'w': (1, 2); 3}", "\"\",V1,V2,weight\n1,a,b,2"}) {
    EXPECT_EQ(edges_in(text), "a>b ") << text;
  }
  EXPECT_EQ(edges_in("u,v,weight\na,b,1", {.header = true}), "a>b ");
  EXPECT_EQ(edges_in("from,to,weight\na,b,1", {.columns = "from,to,kind"}), "a>b:1 ");
  EXPECT_EQ(edges_in("f,g,void f() {}"), "f>g:void f() {} ");
  EXPECT_TRUE(refuses("(0, 0) (0, 1) {}", "g:1: more than two words stand before"));
  EXPECT_TRUE(refuses("New York Boston {}", "g:1: more than two words stand before"));
}

TEST(edge_table, drops_no_row_that_starts_with_a_hash) {
  for (const char* text : {"a\t#x\n#x\tb", "#x\tb\na\t#x", "#a,#b", "a -> b\n#c -> d"}) {
    EXPECT_TRUE(refuses(text, "could be a comment or an edge")) << text;
  }
  const std::string text = "# Tags\n#from\tto\n#x\tb\na\t#x\n#\tc\n";
  EXPECT_EQ(edges_in(text, {.comments = false}), "#x>b a>#x #>c ");
  EXPECT_EQ(edges_in(text, {.comments = true}), "a>#x ");
  EXPECT_EQ(edges_in("#----\n#from,to\na,b\n# c,d\n#one,two,three\n#from,to"), "a>b ");
  EXPECT_EQ(edges_in("# to,from\na b"), "b>a ");
  EXPECT_EQ(edges_in("#u,v\na,b", {.header = true}), "a>b ");
}

TEST(edge_table, adds_reverses_if_the_file_or_the_caller_says_so) {
  const std::string snap = "# Undirected graph: g.txt\n# Nodes: 2\n1\t2\n2\t2";
  EXPECT_EQ(edges_in(snap), "1>2 2>2 2>1 ");
  EXPECT_EQ(edges_in(snap, {.undirected = false}), "1>2 2>2 ");
  EXPECT_EQ(edges_in("# Not an undirected graph\n1 2"), "1>2 ");
  EXPECT_EQ(edges_in("a b x", {.undirected = true}), "a>b:x b>a:x ");
  EXPECT_EQ(edges_in("Source,Target,Type\na,b,Undirected\nb,c,Directed"),
            "a>b:Undirected b>c:Directed b>a:Undirected ");
  for (const char* symmetry : {"general", "symmetric"}) {
    EXPECT_EQ(edges_in(matrix("pattern ") + symmetry + "\n2 2 1\n2 1", {.undirected = true}),
              "2>1 1>2 ");
  }
}

TEST(edge_table, refuses_what_only_looks_like_a_table) {
  for (const char* text :
       {"digraph G {\na -> b\n}", "graph [\nid 0", "*Vertices 2\n1 a", "<?xml version='1.0'?>",
        R"({"a": 1, "b": 2})", "p sp 2 1\na 1 2 5", "#a.py\n# GMT Mon\n# \na b c"}) {
    EXPECT_TRUE(test::throws(errc::unsupported, "which is not read", [&] {
      return edges_in(text);
    })) << text;
  }
  EXPECT_TRUE(refuses(",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0", "g:1: field 1 is empty"));
  EXPECT_TRUE(refuses("My edges\t\n1\t2", "g:1: field 2 is empty"));
  EXPECT_TRUE(refuses("My small graph\na -> b", "g:2: this line has an arrow"));
}

TEST(arrow_list, reads_edges_as_people_write_them) {
  for (const char* text :
       {"a -> b\nb -> c", "a->b;\nb->c;", "a -> b -> c # all", "b <- a\n\"b\" => c",
        "a\t->\tb\nb\t->\tc", "a → b\nb --> c [color=red, style=bold];", "a ->b\nb-> c",
        "a ---> b\nc <== b", "a ==> b\nb⟶c"}) {
    EXPECT_EQ(edges_in(text), "a>b b>c ") << text;
  }
  for (const char* text : {"a -> b: x\nb -> c : y", "a -> b x\nb -> c y", "a -> b\tx\nb -> c\ty"}) {
    EXPECT_EQ(edges_in(text), "a>b:x b>c:y ") << text;
  }
  EXPECT_EQ(edges_in("a <--> b\nc <=> d"), "a>b b>a c>d d>c ");
  EXPECT_EQ(edges_in("a -- b\nc <-> c"), "a>b b>a c>c ");
  EXPECT_EQ(edges_in("Rome -> New York\nNew York -> std::map"), "Rome>New York New York>std::map ");
  EXPECT_EQ(edges_in("p->x -> \"a -> b\""), "p->x>a -> b ");
}

TEST(arrow_list, leaves_tables_with_arrows_in_their_names_alone) {
  EXPECT_EQ(edges_in("p->x q->y"), "p->x>q->y ");
  EXPECT_EQ(edges_in("p->x,q"), "p->x>q ");
  EXPECT_EQ(edges_in("a,b,a -> b"), "a>b:a -> b ");
  EXPECT_EQ(edges_in("a,b,x -> y\nb,c,z,"), "a>b:x -> y b>c:z ");
  EXPECT_EQ(edges_in("a <= b"), "a><=:b ");
  EXPECT_EQ(edges_in("a -> b\tb -> c"), "a -> b>b -> c ");
  EXPECT_EQ(edges_in("a -> b", {.columns = "from,kind,to"}), "a>b:-> ");
}

TEST(arrow_list, names_a_doubtful_line) {
  EXPECT_TRUE(refuses("a -> b\nb c", "g:2: this line has no arrow"));
  EXPECT_TRUE(refuses("a -> b\nb -> c, d", "g:2: 'c, d' could be one name or several"));
  EXPECT_TRUE(refuses("Rome -> New York", "g:1: 'New York' could be a name, or a name and a kind"));
  EXPECT_TRUE(refuses("Paris -> Lyon\nLyon -> Paris Nord", "g:2: 'Paris Nord' could be a name"));
  EXPECT_TRUE(refuses("a,->,b", "g:1: the second column holds arrows"));
  EXPECT_TRUE(refuses("a -> \"b", "g:1: the quotes do not enclose"));
}

TEST(edge_table, names_a_malformed_line) {
  EXPECT_TRUE(refuses("a\tb\n\n# c\nc d", "g:4: split at tabs, the line has 1 field"));
  EXPECT_TRUE(refuses("a b\nc d e", "g:2: split at spaces, the line has 3 fields, but line 1"));
  EXPECT_TRUE(refuses("a b x\nc d", "g:2: split at spaces, the line has 2 fields and so no kind"));
  EXPECT_TRUE(refuses("a x b\nc d", "an edge needs 3", {.columns = "from,kind,to"}));
  EXPECT_TRUE(refuses("a,b\n,c", "g:2: field 1 is empty"));
  EXPECT_TRUE(refuses("a,b\nc,\"d\ne\"", "g:2: a quote is not closed"));
  EXPECT_TRUE(refuses("a,\"b\"c", "g:1: text follows the closing quote of 'b'"));
  EXPECT_TRUE(refuses("\x1F\x8B\x08", "compressed data"));
}

TEST(edge_table, numbers_the_names_of_a_large_table_as_a_map_does) {
  std::mt19937 random{1};
  std::map<std::string, std::uint32_t> ids;
  std::vector<std::uint32_t> ends[2];
  std::string text;
  for (std::size_t index = 0; index < 200'000; ++index) {
    const std::size_t number = random() % 150'000;
    const std::string name = std::string(number % 20, 'n') + std::to_string(number);
    ends[index % 2].push_back(ids.emplace(name, ids.size()).first->second);
    text += name + (index % 2 == 0 ? ' ' : '\n');
  }
  for (const bool two_threads : {false, true}) {
    const edge_list graph = parse_graph(text, "g", {.two_threads = two_threads});
    ASSERT_EQ(graph.nodes, ids.size());
    EXPECT_TRUE(graph.sources == ends[0] && graph.targets == ends[1]);
    for (const auto& [name, id] : ids) ASSERT_EQ(graph.node_named(name), id);
  }
  EXPECT_TRUE(refuses(text + "a\n", "g:100001: "));
}

TEST(matrix_market, mirrors_only_a_matrix_with_a_symmetry) {
  EXPECT_EQ(edges_in(matrix("real general\n3 3 3\n2 1 0\n3 3 -.5D+3\n2 1 NaN")), "2>1 3>3 2>1 ");
  EXPECT_EQ(edges_in(matrix("pattern symmetric\r\n% c\r\n\r\n3 3 2\r\n2\t1\r\n 3 3 \r\n")),
            "2>1 1>2 3>3 ");
  EXPECT_EQ(edges_in(matrix("integer skew-symmetric\n2 2 1\n2 1 -4")), "2>1 1>2 ");
  EXPECT_EQ(edges_in(matrix("unsigned-integer general\n2 2 1\n2 1 4")), "2>1 ");
  EXPECT_EQ(edges_in(matrix("Complex Hermitian\n2 2 1\n2 1 1 1")), "2>1 1>2 ");
  EXPECT_EQ(parse_graph(matrix("pattern general\n2 9 1\n1 2"), "g").nodes, 9U);
  EXPECT_EQ(parse_graph(matrix("pattern general\n0 0 0"), "g").nodes, 0U);
}

TEST(matrix_market, names_a_malformed_line) {
  const std::string head = matrix("real general\n2 3 ");
  EXPECT_TRUE(refuses(head + "999999999999999\n1 1 1", "g:2: this line declares 999999999999999"));
  EXPECT_TRUE(refuses(head + "2\n1 1 1\n% c", "g:2: this line declares 2 entries, but"));
  EXPECT_TRUE(refuses(head + "9\r\n1 1 1\r\n\r\n% c\r\n2", "9 entries, but the file has only 2."));
  EXPECT_TRUE(refuses(head + "1\n1 1 1\n2 2 1", "g:4: there are more than the 1 entries"));
  EXPECT_TRUE(refuses(head + "1\n3 1 1", "g:3: the row cannot be '3'"));
  EXPECT_TRUE(refuses(head + "1\n1 0 1", "g:3: the column cannot be '0'"));
  EXPECT_TRUE(refuses(head + "1\n1 2.5 1", "g:3: the column cannot be '2.5'"));
  EXPECT_TRUE(refuses(head + "1\n1 2", "g:3: the entry has too few values"));
  EXPECT_TRUE(refuses(head + "1\n1 2 3 4", "g:3: the entry has too many values"));
  EXPECT_TRUE(refuses(head + "1\n1 2 x", "g:3: the value 'x' is not a number"));
  EXPECT_TRUE(refuses(matrix("real symetric"), "the closest is 'symmetric'"));
  EXPECT_TRUE(refuses(matrix("real general\n"), "g:1: the file ends before its size line"));
  EXPECT_TRUE(refuses(matrix("real symmetric\n2 3 0"), "g:2: a matrix with a symmetry must be"));
  EXPECT_TRUE(refuses(matrix("real general\n4294967296 1 0"), "g:2: the number of rows"));
  EXPECT_TRUE(test::throws(errc::unsupported, "g:1: an array",
                           [] { return edges_in("%%MatrixMarket matrix array real general"); }));
  EXPECT_TRUE(test::throws(errc::syntax, "g.MTX.gz:1: the Matrix Market banner is missing",
                           [] { return parse_graph("2 2 1\n1 2 1", "g.MTX.gz"); }));
}

}  // namespace
}  // namespace vyre::io
