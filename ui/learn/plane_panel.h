#pragma once

#include "ui/learn/plane_lab.h"

class QWidget;

namespace dcts::ui {

/// The plane's settings. Those that the chosen sampler does not read are hidden.
QWidget* planePanel(PlaneLab& lab);
/// The slider along the flow.
QWidget* planeTrack(PlaneLab& lab);

}  // namespace dcts::ui
