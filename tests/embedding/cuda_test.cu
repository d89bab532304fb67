// Every part in someone else's CUDA program: on their stream, with their memory, and in their
// graph.
#include <gtest/gtest.h>
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include <vyre/io/fetch_terms.hpp>

#include "embedding/all_jobs.hpp"
#include "embedding/watched_resource.hpp"
#include "support/backends.hpp"
#include "support/captured_graph.cuh"
#include "support/errors.hpp"

namespace {
std::atomic<std::uint64_t> runtime_allocations = 0;
}  // namespace

// The linker's --wrap sends the program's calls of CUDA's allocators here, to be counted.
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
#define VYRE_COUNT_CALLS(name, parameters, arguments) \
  extern "C" cudaError_t __real_##name parameters;    \
  extern "C" cudaError_t __wrap_##name parameters {   \
    ++runtime_allocations;                            \
    return __real_##name arguments;                   \
  }
VYRE_COUNT_CALLS(cudaMalloc, (void** to, std::size_t bytes), (to, bytes))
VYRE_COUNT_CALLS(cudaMallocAsync, (void** to, std::size_t bytes, cudaStream_t on), (to, bytes, on))
VYRE_COUNT_CALLS(cudaMallocFromPoolAsync,
                 (void** to, std::size_t bytes, cudaMemPool_t pool, cudaStream_t on),
                 (to, bytes, pool, on))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

namespace vyre::test {
namespace {

class EmbeddingCuda : public backend_test<cuda_backend> {};

/// While a blocking stream is under capture, work on the default stream and a wait for the whole
/// device are errors, and spoil the capture.
template <class Work>
bool leaves_the_default_stream_alone(const Work& work) {
  cudaStream_t tripwire = nullptr;
  check_cuda(cudaStreamCreate(&tripwire));
  check_cuda(cudaStreamBeginCapture(tripwire, cudaStreamCaptureModeRelaxed));
  EXPECT_NO_THROW(work());
  cudaGraph_t graph = nullptr;
  const bool is_intact = cudaStreamEndCapture(tripwire, &graph) == cudaSuccess;
  if (is_intact) check_cuda(cudaGraphDestroy(graph));
  static_cast<void>(cudaGetLastError());
  check_cuda(cudaStreamDestroy(tripwire));
  return is_intact;
}

TEST_F(EmbeddingCuda, TheTripwireNoticesTheDefaultStreamAndAWaitForTheDevice) {
  buffer<char> byte{backend(), 1};
  EXPECT_FALSE(leaves_the_default_stream_alone([&] { cudaMemsetAsync(byte.data(), 0, 1); }));
  EXPECT_FALSE(leaves_the_default_stream_alone([] { cudaDeviceSynchronize(); }));
}

TEST_F(EmbeddingCuda, EveryJobKeepsToTheCallersStreamAndAllocator) {
  const owned_stream stream;
  const cuda_backend upstream{stream.get()};
  for (const auto& each : all_jobs<cuda_backend>()) {
    SCOPED_TRACE(each.name);
    const answer expected = each.start(backend())();
    const auto resource = std::make_shared<watched_resource<cuda_backend>>(upstream);
    const cuda_backend gpu{{.stream = stream.get(), .resource = resource}};
    const std::uint64_t before = runtime_allocations;
    EXPECT_TRUE(
        leaves_the_default_stream_alone([&] { EXPECT_TRUE(each.start(gpu)() == expected); }));
    EXPECT_EQ(runtime_allocations - before, resource->allocations);
    EXPECT_EQ(resource->streams, std::set<void*>{stream.get()});
  }
}

TEST_F(EmbeddingCuda, EveryAsyncCallReplaysInOneGraph) {
  const owned_stream stream;
  const cuda_backend gpu{stream.get()};
  const graph::resident_graph<> resident = sample_graph(gpu);
  const sample_relations facts{gpu};
  const induce::fact_index index{gpu, std::vector{facts.plus(1), facts.plus(2)}};
  scan::scanner scanner{gpu, shared_rules(), with_filter};
  graph::stepper stepper{gpu, resident.view()};
  graph::searcher searcher{gpu, resident.view()};
  graph::batch_searcher batches{gpu, resident.view()};
  induce::scorer scorer{gpu, index};

  // The input's bytes are a text, a frontier, some sources and some examples at once.
  constexpr std::size_t words = graph::set_words(sample_nodes);
  buffer<std::uint32_t> host_input{gpu, words, pinned_host};
  buffer<std::uint32_t> host_depths{gpu, sample_nodes, pinned_host};
  buffer<std::uint32_t> input{gpu, words};
  const scan::text_span text{input.data(), words * sizeof(std::uint32_t)};
  const induce::pairs<std::uint32_t> examples{input.view().first(3), input.view().subspan(3, 3)};
  buffer<scan::match> matches{gpu, 4 * text.size()};
  buffer<scan::scan_status> status{gpu, 1};
  buffer<graph::set_word> stepped{gpu, words};
  buffer<graph::set_word> reached{gpu, words * words};
  buffer<std::uint32_t> depths{gpu, sample_nodes};
  induce::rule_counts counts{{gpu, induce::rule_count(2)}, {gpu, induce::rule_count(2)}};

  scanner.reserve({text.size()});
  stepper.reserve();
  searcher.reserve();
  batches.reserve();
  scorer.reserve(3);
  const captured_graph captured{gpu, [&] {
                                  gpu.copy_to_device_async(host_input, input.view());
                                  scanner.find_all_async(text, matches, status.data());
                                  stepper.step_async(input, stepped);
                                  searcher.search_async(input, {depths});
                                  batches.search_async({input}, {reached}, {.max_depth = 2});
                                  scorer.score_async(examples, {}, counts.positives,
                                                     counts.negatives);
                                  gpu.copy_to_host_async(depths.view(), host_depths);
                                }};
  EXPECT_EQ(captured.nodes(), captured.counted_nodes());
  EXPECT_EQ(captured.counted().allocations + captured.counted().synchronisations, 0U);

  const std::uint32_t inputs[][words] = {
      {1, 2, 3, 4, 4, 4, 'x'}, {'y', 7, 9, 0, 8, 12, 199}, {'<', 5, 5, 'x', 7, 9, '>'}};
  for (const auto& next : inputs) {
    std::ranges::copy(next, host_input.data());
    captured.replay();
    gpu.synchronize();
    EXPECT_TRUE(
        std::ranges::equal(host_depths.view(), to_host(gpu, searcher.search(input).depths)));
    EXPECT_EQ(to_host(gpu, matches.view().first(to_host(gpu, status)[0].written)),
              to_host(gpu, scanner.find_all(text)));
    EXPECT_EQ(to_host(gpu, stepped), to_host(gpu, stepper.step(input)));
    EXPECT_EQ(to_host(gpu, reached),
              to_host(gpu, batches.search({input}, {.max_depth = 2}).reached));
    EXPECT_EQ(to_host(gpu, counts.positives), to_host(gpu, scorer.score(examples).positives));
  }
}

TEST_F(EmbeddingCuda, DeviceMemoryInPlaceOfTheHostsIsAnError) {
  const cuda_backend& gpu = backend();
  const auto is_refused = [](std::string_view place, const auto& call) {
    return throws(errc::unreachable_memory, place, call);
  };
  std::vector<std::uint32_t> host(graph::set_words(sample_nodes), 1);
  auto device = to_device(gpu, host);
  EXPECT_TRUE(is_refused("destination", [&] { gpu.copy_to_host(device.view(), device); }));

  const graph::resident_graph<> resident = sample_graph(gpu);
  graph::stepper stepper{gpu, resident.view()};
  EXPECT_TRUE(is_refused("frontier", [&] { stepper.step_from_host(device, host); }));
  EXPECT_TRUE(is_refused("targets", [&] { stepper.step_from_host(host, device); }));
  buffer<std::uint32_t> pinned{gpu, host.size(), pinned_host};
  stepper.step_from_host(host, pinned);
  EXPECT_TRUE(std::ranges::equal(pinned.view(), to_host(gpu, stepper.step(device))));

  scan::scanner scanner{gpu, shared_rules()};
  EXPECT_TRUE(is_refused(
      "the text", [&] { return io::host_scanner{scanner}.count(to_device(gpu, sample_text())); }));

  const sample_relations facts{gpu};
  EXPECT_TRUE(is_refused("relations", [&] {
    return induce::fact_index{gpu, to_device(gpu, std::vector{facts.plus(1)})};
  }));

  const egraph::image image = sample_egraph(gpu);
  const egraph::extraction best = egraph::extract(gpu, image.view(), device);
  EXPECT_TRUE(is_refused("roots", [&] {
    return io::fetch_terms(gpu, image.view(), best, {device.data(), device.size()});
  }));
}

}  // namespace
}  // namespace vyre::test
