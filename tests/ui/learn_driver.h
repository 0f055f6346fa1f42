#pragma once

#include "driver.h"
#include "ui/learn/learn_workspace.h"
#include "ui/learn/plane_view.h"
#include "ui/learn/step_view.h"

namespace dcts::ui {

/// A window that has Learn in front.
class LearnDriver : public Driver {
 public:
  LearnDriver() : learn(*window.findChild<LearnWorkspace*>()), lab(learn.lab()), scrubber(learn.scrubber()) {
    click("Learn workspace");
  }

  /// Waits for the wanted step. On a computer so slow that the window waits for Compute, presses that.
  [[nodiscard]] bool arrive() {
    return QTest::qWaitFor(
        [this] {
          if (scrubber.waits()) press(Qt::Key_R, Qt::ControlModifier);
          return scrubber.shown();
        },
        120000);
  }

  LearnWorkspace& learn;
  PlaneLab& lab;
  Scrubber& scrubber;
};

}  // namespace dcts::ui
