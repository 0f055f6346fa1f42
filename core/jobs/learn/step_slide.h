#pragma once

#include "engine/learn/trace.h"
#include "jobs/learn/canvas.h"
#include "jobs/learn/step_text.h"

namespace dcts::learn {

/// One inner step opened up: all of its parts, or one of them large above the rest.
struct StepSlide {
  static constexpr QSizeF kLeast{1000, 560};

  Task task = Task::SuperResolution;
  double noise = 0;
  StepPlace place;           ///< of the pictures and the numbers
  StepPointer opened = {};   ///< null until there are pictures
  StepPlace curves = place;  ///< these need no sampling, so they may be ahead
  std::optional<StepPart> closeUp = {};

  void paint(SlideCanvas& canvas, const QRectF& page) const;
  /// Where a part lies among the others.
  QRectF cellOf(StepPart part, const QRectF& page) const;
  PartText text(StepPart part) const { return textOf(part, place, task, noise, opened.get()); }
  /// Null for the curves.
  QImage picture(StepPart part) const;
};

}  // namespace dcts::learn
