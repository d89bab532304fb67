// Captures what a callable queues on a CUDA backend as a graph, to be counted and replayed. Capture
// fails on anything that allocates from the driver or synchronises, which is the test.
#pragma once

#include <cuda_runtime.h>
#include <cstddef>
#include <memory>

#include <vyre/backends/cuda.cuh>

namespace vyre::test {

inline void check_cuda(cudaError_t status) {
  detail::gpu::check<detail::cuda::runtime>(status, "in a test");
}

/// A stream that does not synchronise with the default one, which cannot be captured.
class owned_stream {
 public:
  owned_stream() { check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  owned_stream(const owned_stream&) = delete;
  owned_stream& operator=(const owned_stream&) = delete;
  ~owned_stream() { cudaStreamDestroy(stream_); }

  [[nodiscard]] cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

class captured_graph {
 public:
  /// `gpu` must have a stream of its own, such as an `owned_stream`.
  template <class Work>
  captured_graph(const cuda_backend& gpu, const Work& work) : stream_{gpu.stream()} {
    const telemetry before = gpu.telemetry();
    check_cuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
    try {
      work();
    } catch (...) {
      detail::gpu::dismiss<detail::cuda::runtime>(end_capture());
      throw;
    }
    check_cuda(end_capture());
    counted_ = gpu.telemetry() - before;
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph_.get()));
    executable_.reset(executable);
  }

  /// Queues the graph, and does not wait for it.
  void replay() const { check_cuda(cudaGraphLaunch(executable_.get(), stream_)); }

  [[nodiscard]] std::size_t nodes() const {
    std::size_t count = 0;
    check_cuda(cudaGraphGetNodes(graph_.get(), nullptr, &count));
    return count;
  }

  /// What the backend counted during capture.
  [[nodiscard]] const telemetry& counted() const { return counted_; }

  /// How many nodes there should be, going by the telemetry.
  [[nodiscard]] std::size_t counted_nodes() const {
    return counted_.launches + counted_.fills + counted_.transfers_to_device +
           counted_.transfers_to_host + counted_.copies_on_device;
  }

 private:
  struct destroy {
    void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
    void operator()(cudaGraphExec_t executable) const { cudaGraphExecDestroy(executable); }
  };

  cudaError_t end_capture() {
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream_, &graph);
    graph_.reset(graph);
    return status;
  }

  cudaStream_t stream_;
  telemetry counted_;
  std::unique_ptr<CUgraph_st, destroy> graph_;
  std::unique_ptr<CUgraphExec_st, destroy> executable_;
};

}  // namespace vyre::test
