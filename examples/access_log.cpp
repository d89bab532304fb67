// Redacts the addresses in an access log, and then parses it into columns. Nothing leaves the
// device until it is printed.
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/scan.hpp>

#include "backend.hpp"

namespace {

/// A null is printed as `-`.
void print(const example_backend& device, const vyre::scan::group_column& column) {
  const std::vector<char> bytes = vyre::to_host(device, column.texts.bytes);
  const std::vector<std::uint64_t> offsets = vyre::to_host(device, column.texts.offsets);
  const std::vector<std::uint8_t> validity = vyre::to_host(device, column.texts.validity);
  std::cout << column.name << ':';
  for (std::size_t record = 0; record + 1 < offsets.size(); ++record) {
    const std::string_view text{bytes.data() + offsets[record], bytes.data() + offsets[record + 1]};
    const bool is_valid = (validity[record / 8] >> (record % 8) & 1U) != 0;
    std::cout << ' ' << (is_valid ? text : "-");
  }
  std::cout << '\n';
}

}  // namespace

int main() try {
  std::string log;
  std::vector<std::uint32_t> offsets{0};
  for (
      const char* line :
      {R"(192.0.2.17 - - [02/Jan/2026:10:00:01 +0000] "GET /index.html HTTP/1.1" 200 5120)",
       R"(198.51.100.4 - - [02/Jan/2026:10:00:02 +0000] "POST /invite?to=ann@example.org HTTP/2" 204 -)",
       "cut short"}) {
    offsets.push_back(static_cast<std::uint32_t>(log.append(line).size()));
  }

  const example_backend device;
  const auto bytes = vyre::to_device(device, log);
  const auto device_offsets = vyre::to_device(device, offsets);

  vyre::scan::matcher addresses{device,
                                {{1, R"((?<![\d.])(\d{1,3}\.\d{1,3})(?:\.\d{1,3}){2}(?![\d.]))"},
                                 {2, R"([\w.+-]+@(?<domain>[\w.-]+))"}}};
  const vyre::scan::string_column redacted =
      addresses.replace(vyre::scan::column{bytes, device_offsets}, {"$1.x.x", "x@${domain}"});

  vyre::scan::matcher fields{
      device,
      {{1, R"(^(?<client>\S+) \S+ \S+ \[.*?\] "(?<verb>\w+) (?<path>\S+) .*?" )"
           R"((?<status>\d+) (?:-|(?<bytes>\d+)))"}}};
  for (const vyre::scan::group_column& column : fields.extract(redacted.view()))
    print(device, column);
} catch (const vyre::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
