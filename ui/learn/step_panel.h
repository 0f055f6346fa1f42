#pragma once

#include "ui/learn/scrubber.h"

class QAction;
class QWidget;

namespace dcts::ui {

/// The measurement and the settings of the opened step.
QWidget* stepPanel(Scrubber& scrubber, Session& session);
/// The sliders over outer and inner steps, and a button for `compute` or `stop` where one is of use.
QWidget* stepTrack(Scrubber& scrubber, QAction* compute, QAction* stop);

}  // namespace dcts::ui
