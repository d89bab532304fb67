// Two shared libraries that each have their own copy of vyre, linked or loaded into one process.
#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "package/library.hpp"
#include "support/backends.hpp"

extern "C" {
const vyre::test::library* default_1();
const vyre::test::library* default_2();
const vyre::test::library* hidden_1();
const vyre::test::library* hidden_2();
}

namespace vyre::test {
namespace {

VYRE_BACKEND_SUITE(SharedLibraries);

using word_list = std::vector<std::uint32_t>;

class plugin {
 public:
  explicit plugin(const std::string& name) : handle_{dlopen(path_of(name).c_str(), RTLD_NOW)} {
    if (handle_ == nullptr) throw std::runtime_error{dlerror()};
    calls_ = reinterpret_cast<const library* (*)()>(dlsym(handle_, name.c_str()))();
  }

  plugin(const plugin&) = delete;
  plugin& operator=(const plugin&) = delete;
  ~plugin() { dlclose(handle_); }

  [[nodiscard]] const library& calls() const { return *calls_; }

  static bool is_loaded(const std::string& name) {
    void* const handle = dlopen(path_of(name).c_str(), RTLD_NOW | RTLD_NOLOAD);
    return handle != nullptr && dlclose(handle) == 0;
  }

 private:
  // Found by the program's run path.
  static std::string path_of(const std::string& name) {
    return "libplugin_" + std::string{library_backend::name} + '_' + name + ".so";
  }

  void* handle_;
  const library* calls_ = nullptr;
};

void expect_to_cooperate(const library& one, const library& other) {
  const library_backend backend = one.make_backend();
  EXPECT_EQ(other.code_thrown_by(one.overflow, backend), errc::overflow);
  EXPECT_THROW(other.overflow(backend), error);
  {
    const auto start = to_device(backend, word_list{0b001});
    auto set = other.step(backend, one.step(backend, start));
    EXPECT_EQ(to_host(backend, set), word_list{0b100});
    one.add_own_number(backend, set.view());
    other.add_own_number(backend, set.view());
    EXPECT_EQ(to_host(backend, set), word_list{0b100 + 1 + 2});
  }
  EXPECT_EQ(backend.bytes_in_use(), 0U);
  if (library_backend::is_host) {
    EXPECT_EQ(other.count_on_cpu("an", "banana"), 2U);
  }
}

TYPED_TEST(SharedLibraries, CooperateWhenLinked) {
  expect_to_cooperate(*default_1(), *default_2());
  expect_to_cooperate(*default_2(), *default_1());
  expect_to_cooperate(*hidden_1(), *hidden_2());
  expect_to_cooperate(*hidden_2(), *default_1());
}

TYPED_TEST(SharedLibraries, CooperateWhenLoaded) {
  for (const std::string visibility : std::vector{"default", "hidden"}) {
    const plugin one{visibility + "_1"};
    const plugin other{visibility + "_2"};
    expect_to_cooperate(one.calls(), other.calls());
    expect_to_cooperate(other.calls(), one.calls());
  }
}

TYPED_TEST(SharedLibraries, LeaveTheProgramsBackendWorkingWhenUnloaded) {
  const library_backend& backend = this->backend();
  auto words = to_device(backend, word_list(100, 0));
  for (const char* name : std::vector{"hidden_1", "hidden_1", "hidden_2", "default_2"}) {
    {
      const plugin loaded{name};
      loaded.calls().add_own_number(backend, words.view());
      backend.synchronize();
    }
    // A GPU's runtime may keep its library loaded.
    EXPECT_FALSE(library_backend::is_host && plugin::is_loaded(name)) << name;
  }
  EXPECT_EQ(to_host(backend, words), word_list(100, 1 + 1 + 2 + 2));
}

}  // namespace
}  // namespace vyre::test
