// Andersen's points-to analysis of:  p = &a;  q = &b;  r = p;  *r = q;  s = *p;
#include <cstdint>
#include <iostream>
#include <vector>

#include <vyre/io/name_table.hpp>
#include <vyre/runtime.hpp>

namespace datalog = vyre::datalog;

int main() try {
  const datalog::program analysis = datalog::compile(R"(
    .decl address, assign, load, store, points_to(to: symbol, from: symbol)
    .input address, assign, load, store
    .output points_to

    points_to(p, a) :- address(p, a).
    points_to(p, a) :- assign(p, q), points_to(q, a).
    points_to(p, b) :- load(p, q), points_to(q, a), points_to(a, b).
    points_to(a, b) :- store(p, q), points_to(p, a), points_to(q, b).)");

  const vyre::any_backend backend = vyre::open_backend();
  vyre::io::name_table names;
  std::vector<vyre::buffer<std::uint32_t>> owners;
  const auto column = [&](std::initializer_list<const char*> texts) {
    std::vector<std::uint32_t> ids;
    for (const char* text : texts) ids.push_back(names.add(text));
    return datalog::column{owners.emplace_back(vyre::to_device(backend, ids))};
  };
  datalog::facts given;
  given.add("address", {column({"p", "q"}), column({"a", "b"})});
  given.add("assign", {column({"r"}), column({"p"})});
  given.add("store", {column({"r"}), column({"q"})});
  given.add("load", {column({"s"}), column({"p"})});

  const datalog::model derived = datalog::evaluate(backend, analysis, given.name_symbols(names));
  const auto pointers = vyre::to_host(backend, derived["points_to"].column<std::uint32_t>(0));
  const auto targets = vyre::to_host(backend, derived["points_to"].column<std::uint32_t>(1));
  for (std::size_t row = 0; row < pointers.size(); ++row)
    std::cout << names[pointers[row]] << " may point to " << names[targets[row]] << '\n';
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
