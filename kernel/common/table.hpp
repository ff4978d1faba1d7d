// A hash table that grows to a budget and then evicts what was cheapest to find. A hit compares
// all 128 bits, so eviction costs time but never changes an answer. Threads may share it: it is
// cut into segments, each with its own lock, which also keeps the peak during growth small.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <thread>

#include "common/key.hpp"
#include "common/pages.hpp"

namespace sprouts {

template <class Value>
class Table {
 public:
  Table(std::size_t budget_bytes, int threads)
      : shared_(threads > 1),
        segments_(shared_ ? std::bit_ceil(std::min<std::size_t>(32 * threads, 1024)) : 16),
        mask_(segments_.size() - 1),
        // While a thread grows a segment, that segment takes twice its memory.
        most_buckets_(std::max<std::size_t>(
            kFewestBuckets, budget_bytes / sizeof(Bucket) / (segments_.size() + threads))) {
    for (Segment& segment : segments_) rebuild(segment, kFewestBuckets);
  }

  void prefetch(Key key) const {
    const Segment& segment = segments_[key.low & mask_];
    const auto base = reinterpret_cast<std::uintptr_t>(segment.buckets.load(kRelaxed));
    const auto address = base + home(key, segment.size.load(kRelaxed)) * sizeof(Bucket);
    // NOLINTBEGIN(performance-no-int-to-ptr): unlocked, so the address may be stale
    __builtin_prefetch(reinterpret_cast<const void*>(address));
    __builtin_prefetch(reinterpret_cast<const void*>(address + 64));
    // NOLINTEND(performance-no-int-to-ptr)
  }

  [[nodiscard]] std::optional<Value> find(Key key) const {
    const Segment& segment = segments_[key.low & mask_];
    const Lock lock(segment, shared_);
    const auto [bucket, slot] = locate(segment, key);
    return bucket != nullptr ? std::optional(bucket->values[slot]) : std::nullopt;
  }

  // Stores `value` and returns nothing if the key is new. Otherwise it returns the old value,
  // which it replaces only if `replaces(old)`. Entries of low `worth` are evicted first.
  template <class Replaces>
  std::optional<Value> store(Key key, Value value, std::uint8_t worth, Replaces replaces) {
    Segment& segment = segments_[key.low & mask_];
    const Lock lock(segment, shared_);
    if (const auto [bucket, slot] = locate(segment, key); bucket != nullptr) {
      const Value old = bucket->values[slot];
      if (replaces(old)) {
        bucket->values[slot] = value;
        bucket->worth[slot] = worth;
      }
      return old;
    }
    const std::size_t size = segment.size.load(kRelaxed);
    if (segment.count >= load_limit(size) && size < most_buckets_) {
      // A large table grows by only a quarter, so that little of it stands empty.
      const bool large = size * segments_.size() >= kLargeBuckets;
      rebuild(segment, std::min(most_buckets_, large ? size + size / 4 : 4 * size));
    }
    insert(segment, key, value, worth);
    return std::nullopt;
  }

  // Calls `use(key, value, worth)` for every entry. It must not use the table.
  template <class Use>
  void for_each(Use use) const {
    each_segment([&](const Segment& segment) { for_each(segment.pages, use); });
  }

  // Drops the entries whose value is not `wanted`. No other thread may be using the table.
  template <class Wanted>
  void keep_only(Wanted wanted) {
    for (Segment& segment : segments_) rebuild(segment, segment.size.load(kRelaxed), wanted);
  }

  [[nodiscard]] std::size_t count() const {
    std::size_t total = 0;
    each_segment([&](const Segment& segment) { total += segment.count; });
    return total;
  }
  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    each_segment([&](const Segment& segment) { total += segment.pages.bytes(); });
    return total;
  }
  [[nodiscard]] std::size_t capacity() const {
    return segments_.size() * load_limit(most_buckets_);
  }

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  static constexpr std::size_t kFewestBuckets = 32;
  static constexpr std::size_t kLargeBuckets = 1 << 14;  // in all segments together
  static constexpr int kSlots = 126 / (sizeof(Key) + sizeof(Value) + 1);

  // A miss reads only the first of its two cache lines.
  struct alignas(128) Bucket {
    std::array<std::uint64_t, kSlots> low;
    std::uint8_t used;
    std::uint8_t spill;  // how many buckets further on the keys that belong here may have been put
    std::array<std::uint8_t, kSlots> worth;
    std::array<Value, kSlots> values;
    std::array<std::uint64_t, kSlots> high;
  };
  static_assert(sizeof(Bucket) == 128);

  struct alignas(64) Segment {
    std::atomic<Bucket*> buckets = nullptr;
    std::atomic<std::size_t> size = 0;
    std::size_t count = 0;
    Pages pages;
    mutable std::atomic<bool> locked = false;
  };

  class Lock {
   public:
    Lock(const Segment& segment, bool shared) : flag_(shared ? &segment.locked : nullptr) {
      if (flag_ == nullptr) return;
      while (flag_->exchange(true, std::memory_order_acquire)) {
        for (int spins = 0; flag_->load(kRelaxed); ++spins) {
          if (spins > 1000) std::this_thread::yield();
        }
      }
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() {
      if (flag_ != nullptr) flag_->store(false, std::memory_order_release);
    }

   private:
    std::atomic<bool>* flag_;
  };

  template <class Read>
  void each_segment(Read read) const {
    for (const Segment& segment : segments_) {
      const Lock lock(segment, shared_);
      read(segment);
    }
  }

  static std::size_t load_limit(std::size_t buckets) { return buckets * kSlots * 85 / 100; }
  static std::size_t home(Key key, std::size_t buckets) {
    return static_cast<__uint128_t>(key.high) * buckets >> 64;
  }

  static std::pair<Bucket*, int> locate(const Segment& segment, Key key) {
    Bucket* buckets = segment.buckets.load(kRelaxed);
    const std::size_t size = segment.size.load(kRelaxed);
    std::size_t index = home(key, size);
    for (int left = buckets[index].spill; left >= 0; --left) {
      Bucket& bucket = buckets[index];
      unsigned matches = 0;
      for (int slot = 0; slot < kSlots; ++slot) matches |= (bucket.low[slot] == key.low) << slot;
      for (; matches != 0; matches &= matches - 1) {
        const int slot = std::countr_zero(matches);
        if (bucket.high[slot] == key.high && slot < bucket.used) return {&bucket, slot};
      }
      if (++index == size) index = 0;
    }
    return {nullptr, 0};
  }

  static void insert(Segment& segment, Key key, Value value, std::uint8_t worth) {
    Bucket* buckets = segment.buckets.load(kRelaxed);
    const std::size_t size = segment.size.load(kRelaxed);
    Bucket& first = buckets[home(key, size)];
    Bucket* bucket = &first;
    // Past the load limit nothing spills, so that misses stay short in a full table.
    const int reach = segment.count < load_limit(size) ? 255 : 0;
    int distance = 0;
    for (; bucket->used == kSlots && distance < reach; ++distance) {
      bucket = bucket + 1 == buckets + size ? buckets : bucket + 1;
    }
    int slot = 0;
    if (bucket->used < kSlots) {
      first.spill = std::max<int>(first.spill, distance);
      slot = bucket->used++;
      ++segment.count;
    } else {
      bucket = &first;
      slot = std::ranges::min_element(first.worth) - first.worth.begin();
      // Entries slowly lose worth. Otherwise old ones would never go, and new ones would keep
      // evicting each other from a single slot.
      std::uint8_t& aged = first.worth[(key.low >> 32 & 0xffff) * kSlots >> 16];
      if (aged > 0) --aged;
    }
    bucket->low[slot] = key.low;
    bucket->high[slot] = key.high;
    bucket->values[slot] = value;
    bucket->worth[slot] = worth;
  }

  static void rebuild(Segment& segment, std::size_t size) {
    rebuild(segment, size, [](const Value&) { return true; });
  }
  template <class Wanted>
  static void rebuild(Segment& segment, std::size_t size, Wanted wanted) {
    Pages pages(size * sizeof(Bucket));
    std::swap(pages, segment.pages);
    segment.buckets.store(segment.pages.template as<Bucket>(), kRelaxed);
    segment.size.store(size, kRelaxed);
    segment.count = 0;
    for_each(pages, [&](Key key, Value value, std::uint8_t worth) {
      if (wanted(value)) insert(segment, key, value, worth);
    });
  }

  template <class Use>
  static void for_each(const Pages& pages, Use use) {
    for (const Bucket& bucket : std::span(pages.as<Bucket>(), pages.bytes() / sizeof(Bucket))) {
      for (int slot = 0; slot < bucket.used; ++slot) {
        use(Key{bucket.low[slot], bucket.high[slot]}, bucket.values[slot], bucket.worth[slot]);
      }
    }
  }

  bool shared_;
  std::vector<Segment> segments_;
  std::size_t mask_;
  std::size_t most_buckets_;
};

}  // namespace sprouts
