#include "training/lessons.hpp"

namespace sprouts::training {

Lesson& Lessons::add(const LandView& land, int possible) {
  Lesson& lesson = lessons_.emplace_back();
  lesson.first_shape = shapes_.size();
  lesson.first_letter = letters_.size();
  lesson.shapes = land.shapes.size();
  lesson.letters = land.letters.size();
  lesson.lives = land.lives;
  lesson.possible = possible;
  lesson.weight = 1;
  letters_.insert(letters_.end(), land.letters.begin(), land.letters.end());
  for (const Shape* shape : land.shapes) {
    const auto [entry, fresh] = described_.try_emplace(shape->key);
    if (fresh) {
      entry->second.slots = shape->slots;
      describe(*shape, entry->second.features);
    }
    shapes_.push_back(&entry->second);
  }
  return lesson;
}

}  // namespace sprouts::training
