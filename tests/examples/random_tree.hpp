// Seeded source trees, with few names and every awkward way to write or hide an include.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "examples/naive_includes.hpp"

namespace vyre::test {

class random_tree {
 public:
  file_map files;
  std::vector<std::string> roots;

  explicit random_tree(std::uint64_t seed) : random_{seed} {
    for (auto left = below(4); left != 0; --left)
      roots.push_back(one_of({"", ".", "a", "b/", "a/b", "a/..", "none"}));
    for (auto left = 1 + below(30); left != 0; --left) {
      const std::string folder = one_of({"", "a/", "b/", "a/b/", "a/a/", "ab/"});
      const std::string name = folder + base_name();
      files[name] = contents();
    }
  }

 private:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string base_name() { return one_of({"x.h", "y.h", "xx.h", "x.hh", "..x"}); }

  std::string directive() {
    const auto gap = [&] { return one_of({"", "", " ", "  \t", "/**/", " /* \n */ "}); };
    const bool is_quoted = below(2) == 0;
    std::string line = gap();
    line += "#" + gap();
    line += below(12) != 0 ? "include" : one_of({"include_next", "includes", "define", "#include"});
    line += gap() + (is_quoted ? '"' : '<');
    for (auto left = below(3); left != 0; --left)
      line += one_of({"a/", "b/", "../", "../", "./", "a/../", "b//", "/"});
    line += base_name();
    if (below(12) != 0) line += is_quoted ? '"' : '>';
    return line;
  }

  std::string noise() {
    return one_of({"/*",  "*/",     "**/",   "/*/",    "//",  "\"",       "'",
                   "\\",  "\\\"",   "'\"'",  "\"/*\"", "1'0", "1e+",      "R\"(",
                   ")\"", "u8R\"(", "xR\"(", "int x;", "#",   "\xC3\xA9", "\f"});
  }

  std::string contents() {
    const std::string line_end = one_of({"\n", "\r\n"});
    std::string text = below(10) == 0 ? "\xEF\xBB\xBF" : "";
    for (auto lines = below(12); lines != 0; --lines) {
      std::string line;
      while (below(4) == 0) line += noise();
      if (below(4) != 0) line += directive();
      while (below(4) == 0) line += noise();
      while (below(4) == 0) line.insert(below(line.size() + 1), "\\" + line_end);
      text += line + (lines > 1 || below(2) == 0 ? line_end : "");
    }
    return text;
  }

  std::mt19937_64 random_;
};

}  // namespace vyre::test
