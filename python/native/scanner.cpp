// One list of rules with each of the scan's workers, which are made when they are first needed.
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <vyre/io/host_scanner.hpp>
#include <vyre/scan.hpp>

#include "bindings.hpp"
#include "elements.hpp"
#include "rules.hpp"

namespace vyre::python {
namespace {

using enum element_type;
using maybe_offsets = std::optional<elements>;
/// The bytes, the offsets of a column, and the bits of its validity if any is null.
using strings = std::tuple<elements, maybe_offsets, std::optional<elements>>;

scan::column column_of(const elements& text, const elements& offsets) {
  const span<const char> bytes = text.as<char>();
  switch (offsets.view.type) {
    case int32:
      return {bytes, offsets.as<std::int32_t>()};
    case uint32:
      return {bytes, offsets.as<std::uint32_t>()};
    case int64:
      return {bytes, offsets.as<std::int64_t>()};
    default:
      return {bytes, offsets.as<std::uint64_t>()};
  }
}

columns columns_of(const any_backend& backend, buffer<scan::match> list) {
  const elements ends = elements::own(backend, std::move(list), int64);
  return {{"end", ends}, {"id", ends.member(offsetof(scan::match, id), uint32)}};
}

columns columns_of(const any_backend& backend, buffer<scan::record_match> list) {
  const elements ends = elements::own(backend, std::move(list), int64);
  return {{"record", ends.member(offsetof(scan::record_match, record), uint32)},
          {"end", ends},
          {"id", ends.member(offsetof(scan::record_match, id), uint32)}};
}

columns columns_of(const any_backend& backend, buffer<scan::fired_rule> list) {
  const elements records = elements::own(backend, std::move(list), uint32);
  return {{"record", records}, {"id", records.member(offsetof(scan::fired_rule, id), uint32)}};
}

columns columns_of(const any_backend& backend, buffer<scan::match_span> list) {
  const elements starts = elements::own(backend, std::move(list), int64);
  return {{"start", starts},
          {"end", starts.member(offsetof(scan::match_span, end), int64)},
          {"id", starts.member(offsetof(scan::match_span, id), uint32)}};
}

strings strings_of(const any_backend& backend, scan::string_column column) {
  std::optional<elements> validity;
  if (!column.validity.empty()) {
    validity = elements::own(backend, std::move(column.validity), bit);
    validity->view.size = column.offsets.size() - 1;
  }
  return {elements::own(backend, std::move(column.bytes), uint8),
          elements::own(backend, std::move(column.offsets), int64), validity};
}

class workers {
 public:
  workers(const any_backend& backend, const std::vector<rule_fields>& rules)
      : backend_{backend}, program_{compile(rules)} {}

  [[nodiscard]] bool has_perl_syntax() const { return program_.has_perl_syntax(); }

  columns find_all(const elements& text, const maybe_offsets& offsets) {
    return run([&] {
      return offsets ? columns_of(backend_, records().find_all(column_of(text, *offsets)))
                     : columns_of(backend_, scanner().find_all(text.as<char>()));
    });
  }

  std::vector<columns> find_all_in_pieces(const elements& host_text, std::uint64_t piece_bytes) {
    return run([&] {
      std::vector<columns> parts;
      host(piece_bytes).find_all(host_text.as<char>(), [&](const io::piece& piece) {
        check_signals();
        buffer<scan::match> kept{backend_, piece.matches.size()};
        backend_.copy_on_device(piece.matches, kept.view());
        parts.push_back(columns_of(backend_, std::move(kept)));
      });
      return parts;
    });
  }

  std::uint64_t count(const elements& text) {
    return run([&] { return scanner().count(text.as<char>()); });
  }

  elements count_by_id(const elements& text, const elements& offsets) {
    return run([&] {
      return elements::own(backend_, records().count_by_id(column_of(text, offsets)), int64);
    });
  }

  elements first_rules(const elements& text, const elements& offsets) {
    return run([&] {
      return elements::own(backend_, records().first_rules(column_of(text, offsets)), int64);
    });
  }

  columns fired(const elements& text, const elements& offsets) {
    return run([&] { return columns_of(backend_, records().fired(column_of(text, offsets))); });
  }

  columns tokens(const elements& text) {
    return run([&] {
      return columns_of(backend_, made(lexer_, backend_, program_).tokenize(text.as<char>()));
    });
  }

  columns matches(const elements& text, const maybe_offsets& offsets) {
    return run([&] {
      scan::match_table found = offsets ? matcher().matches(column_of(text, *offsets))
                                        : matcher().matches(text.as<char>());
      columns all = columns_of(backend_, std::move(found.spans));
      if (offsets)
        all.emplace(all.begin(), "record",
                    elements::own(backend_, std::move(found.records), uint32));
      return all;
    });
  }

  std::vector<std::tuple<std::uint32_t, std::uint32_t, std::string, strings>> extract(
      const elements& text, const elements& offsets) {
    return run([&] {
      std::vector<std::tuple<std::uint32_t, std::uint32_t, std::string, strings>> all;
      for (scan::group_column& each : matcher().extract(column_of(text, offsets)))
        all.emplace_back(each.id, each.number, each.name,
                         strings_of(backend_, std::move(each.texts)));
      return all;
    });
  }

  strings replace(const elements& text, const maybe_offsets& offsets,
                  const std::vector<nb::bytes>& given) {
    std::vector<std::string> templates;
    templates.reserve(given.size());
    for (const nb::bytes& each : given) templates.push_back(string_of(each));
    return run([&]() -> strings {
      if (offsets)
        return strings_of(backend_, matcher().replace(column_of(text, *offsets), templates));
      return {
          elements::own(backend_, matcher().replace(text.as<char>(), templates), uint8), {}, {}};
    });
  }

 private:
  friend class text_stream;

  static scan::program compile(const std::vector<rule_fields>& given) {
    std::vector<scan::rule> rules;
    rules.reserve(given.size());
    for (const rule_fields& each : given) rules.push_back(rule_of(each));
    const without_gil released;
    return scan::compile(rules);
  }

  template <class Work>
  std::invoke_result_t<Work> run(const Work& work) {
    return run_on(backend_, turn_, work);
  }

  template <class Worker, class... Arguments>
  static Worker& made(std::optional<Worker>& worker, Arguments&&... arguments) {
    return worker ? *worker : worker.emplace(std::forward<Arguments>(arguments)...);
  }

  scan::scanner<any_backend>& scanner() { return made(scanner_, backend_, program_); }
  scan::record_scanner<any_backend>& records() { return made(records_, scanner()); }
  scan::matcher<any_backend>& matcher() { return made(matcher_, backend_, program_); }
  io::host_scanner<any_backend>& host(std::uint64_t piece_bytes) {
    return made(host_, scanner(), io::host_options{backend_.is_host ? piece_bytes : 0});
  }

  any_backend backend_;
  scan::program program_;
  turn turn_;
  std::optional<scan::scanner<any_backend>> scanner_;
  std::optional<scan::record_scanner<any_backend>> records_;
  std::optional<io::host_scanner<any_backend>> host_;
  std::optional<scan::matcher<any_backend>> matcher_;
  std::optional<scan::lexer<any_backend>> lexer_;
};

class text_stream {
 public:
  explicit text_stream(workers& owner)
      : owner_{owner}, stream_{owner.run([&] {
          return std::make_unique<scan::stream<any_backend>>(owner.scanner());
        })} {}

  /// No piece ends the text.
  columns feed(const std::optional<elements>& piece) {
    return owner_.run([&] {
      return columns_of(owner_.backend_,
                        piece ? stream_->feed(piece->as<char>()) : stream_->finish());
    });
  }

  std::uint64_t feed_count(const std::optional<elements>& piece) {
    return owner_.run(
        [&] { return piece ? stream_->feed_count(piece->as<char>()) : stream_->finish_count(); });
  }

  std::uint64_t bytes_fed() {
    return owner_.run([&] { return stream_->bytes_fed(); });
  }

 private:
  workers& owner_;
  std::unique_ptr<scan::stream<any_backend>> stream_;
};

}  // namespace

void bind_scanner(nb::module_& module) {
  nb::class_<workers>(module, "Workers")
      .def(nb::init<const any_backend&, const std::vector<rule_fields>&>())
      .def_prop_ro("has_perl_syntax", &workers::has_perl_syntax)
      .def("find_all", &workers::find_all)
      .def("find_all_in_pieces", &workers::find_all_in_pieces)
      .def("count", &workers::count)
      .def("count_by_id", &workers::count_by_id)
      .def("first_rules", &workers::first_rules)
      .def("fired", &workers::fired)
      .def("tokens", &workers::tokens)
      .def("matches", &workers::matches)
      .def("extract", &workers::extract)
      .def("replace", &workers::replace);
  nb::class_<text_stream>(module, "Stream")
      .def(nb::init<workers&>(), nb::keep_alive<1, 2>())
      .def("feed", &text_stream::feed)
      .def("feed_count", &text_stream::feed_count)
      .def_prop_ro("bytes_fed", &text_stream::bytes_fed);
}

}  // namespace vyre::python
