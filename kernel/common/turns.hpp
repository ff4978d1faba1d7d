// Runs the threads of one search one at a time and in step, as if each had its own core. The
// cluster simulation uses it to stand for more cores than the machine has.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

namespace sprouts {

class Turns {
 public:
  static constexpr std::uint64_t kUnlimited = UINT64_MAX;

  // A thread may get `lead` children ahead of the slowest. With 0, all run freely. Otherwise they
  // pause once they have generated the `allowed` children between them.
  Turns(std::size_t threads, std::uint64_t lead, std::uint64_t allowed = kUnlimited)
      : lead_(threads > 1 ? lead : 0),
        allowed_(allowed),
        done_(lead_ == 0 ? 0 : threads),
        woken_(done_.size()),
        present_(done_.size()) {}

  // A thread takes part for as long as its seat lives.
  class Seat {
   public:
    Seat(Turns& turns, std::size_t thread) : turns_(turns), thread_(thread) { pace(0); }
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat() { pace(kGone); }

    // Counts `more` children for this thread, and waits until no other is far behind it.
    void pace(std::uint64_t more) const {
      if (turns_.lead_ != 0) turns_.pass(thread_, more);
    }

   private:
    Turns& turns_;
    std::size_t thread_;
  };

  // Allows `more` children, and waits until the threads pause again or have all left.
  void allow(std::uint64_t more) {
    if (lead_ == 0) return;
    std::unique_lock lock(mutex_);
    allowed_ += std::min(more, kUnlimited - allowed_);
    woken_[running_].notify_one();
    paused_.wait(lock, [&] { return spent_ >= allowed_ || present_ == 0; });
  }

 private:
  static constexpr std::uint64_t kGone = UINT64_MAX;

  void pass(std::size_t thread, std::uint64_t more) {
    std::unique_lock lock(mutex_);
    const bool gone = more == kGone;
    done_[thread] = gone ? kGone : done_[thread] + more;
    const auto slowest = std::ranges::min_element(done_);
    if (running_ == thread && (gone || done_[thread] - *slowest >= lead_)) {
      running_ = slowest - done_.begin();
      woken_[running_].notify_one();
    }
    if (gone) {
      --present_;
    } else {
      spent_ += more;
    }
    if (spent_ >= allowed_ || present_ == 0) paused_.notify_one();
    if (!gone) woken_[thread].wait(lock, [&] { return running_ == thread && spent_ < allowed_; });
  }

  std::uint64_t lead_;
  std::uint64_t allowed_;
  std::uint64_t spent_ = 0;
  std::vector<std::uint64_t> done_;
  std::vector<std::condition_variable> woken_;
  std::size_t present_;
  std::condition_variable paused_;
  std::mutex mutex_;
  std::size_t running_ = 0;
};

}  // namespace sprouts
