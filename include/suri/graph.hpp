// SPDX-License-Identifier: MPL-2.0
// Records a sequence of launches, copies and fills once, to replay it with less overhead.
#pragma once

#include <suri/runtime/backlog.hpp>
#include <suri/suri.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace suri::inline SURI_ABI {
namespace detail {

class GraphState final : public Recorder {
public:
    explicit GraphState(QueueState& own_queue) : Recorder(own_queue) {}

    ~GraphState() {
        queue.finish(last_replay_.load());
        native_ = nullptr;
        for (; steps_.front(); steps_.pop())
            if (const Work& step = steps_.front()->work; step.destroy) step.destroy(step.closure);
        for (Allocation* block : blocks_) block->pool->release(block);
    }

    template <class Body>
    void record(Body& body) {
        if (current) fail("a graph cannot be recorded while another is");
        struct Recording {
            explicit Recording(Recorder* recorder) { current = recorder; }
            ~Recording() { current = nullptr; }
        } const recording{this};
        body();
        if (has_refused) fail("a graph is incomplete, since a call was refused while it was recorded");
        // The device's own graph is captured from the list, so the queue's stream stays free for other
        // threads.
        if (steps_.front())
            native_ = queue.stream().capture(
                [](void* self, Stream& stream) { static_cast<GraphState*>(self)->run_steps(stream); }, this);
    }

    void replay(const Label& label) {
        if (current && &current->queue == &queue) current->refuse("replaying a graph");
        auto run = [this](Stream& stream) { native_ ? native_->launch(stream) : run_steps(stream); };
        const Ticket ticket = queue.submit(Work::of(run, {label, "graph"}));
        for (Ticket last = last_replay_.load();
             last < ticket && !last_replay_.compare_exchange_strong(last, ticket);) {
        }
    }

private:
    void add(const Work& work) override {
        if (work.kind == WorkKind::host) refuse("a host task, or a copy that this device cannot do itself,");
        keep_memory_of(work);
        steps_.push(work);
    }

    /// Nothing says which Views a lambda has captured, so every word that points into a Buffer keeps it
    /// alive.
    void keep_memory_of(const Work& work) {
        std::vector<std::uintptr_t> words(work.size / sizeof(std::uintptr_t));
        if (!words.empty()) std::memcpy(words.data(), work.closure, words.size() * sizeof words[0]);
        std::sort(words.begin(), words.end());
        MemoryPool::for_each_live([&](Allocation& block) {
            const auto start = reinterpret_cast<std::uintptr_t>(block.data);
            const auto word = std::lower_bound(words.begin(), words.end(), start);
            if (word == words.end() || *word - start >= static_cast<std::uintptr_t>(block.bytes) ||
                std::find(blocks_.begin(), blocks_.end(), &block) != blocks_.end())
                return;
            blocks_.push_back(&block);
            ++block.owners;
        });
    }

    /// As on a queue, the steps after one that throws still run.
    void run_steps(Stream& stream) const {
        std::exception_ptr error;
        for (const Backlog::Node* step = steps_.front(); step; step = step->next) {
            try {
#ifdef SURI_CHECK
                const WorkScope scope{&queue, WorkScope::innermost, &step->work};
#endif
                step->work.run(step->work.closure, stream);
            } catch (...) {
                if (!error) error = std::current_exception();
            }
        }
        if (error) std::rethrow_exception(error);
    }

    Backlog steps_;
    std::vector<Allocation*> blocks_;
    SharedHandle<NativeGraph> native_; ///< null if the back end has no graphs of its own
    Atomic<Ticket> last_replay_{0};
};

} // namespace detail

/// Work that was recorded on a queue. It keeps the queue and the Buffers that it uses alive. Move-only.
template <class B = Any>
class Graph {
public:
    /// Calls `body`. What that puts on `queue` from this thread is recorded, and not run.
    template <class Body>
    Graph(const Queue<B>& queue, Body body)
        : queue_(queue), state_(std::make_unique<detail::GraphState>(queue.state())) {
        state_->record(body);
    }

    Graph(Graph&&) noexcept = default;
    Graph& operator=(Graph other) noexcept {
        std::swap(queue_, other.queue_);
        std::swap(state_, other.state_);
        return *this;
    }
    ~Graph() = default;

    /// Queues the recorded work, with the arguments that it had then.
    void replay(const Label& label = {}) const {
        if (!state_) detail::fail("a graph cannot be replayed after it has been moved from");
        state_->replay(label);
    }

private:
    Queue<B> queue_;
    std::unique_ptr<detail::GraphState> state_;
};

} // namespace suri::inline SURI_ABI
