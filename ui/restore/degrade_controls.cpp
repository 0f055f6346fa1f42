#include "ui/restore/degrade_controls.h"

#include <QButtonGroup>

#include "ui/restore/session.h"
#include "ui/support/convert.h"
#include "ui/widgets/brush_controls.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/setting_slider.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

constexpr Quantity kNoiseLevel{.symbol = "σ_y",
                               .label = "Noise",
                               .help =
                                   "The noise added to the measurement, where pictures span −1 to 1. Raising "
                                   "it leaves more for the prior to guess.",
                               .min = 0,
                               .max = kMaxNoise,
                               .sliderMax = 0.5};

}  // namespace

DegradeControls::DegradeControls(Session& session) : session_(session) {
  QBoxLayout* parts = column({taskList(), noisePart()}, space::kNormal);
  setLayout(parts);
  for (const TaskInfo& info : tasks())
    for (const Parameter& parameter : info.parameters) {
      QWidget* part = parameter.isPattern()                       ? patternPart(parameter)
                      : parameter.kind == Parameter::Kind::Choice ? choicePart(parameter)
                                                                  : numberPart(parameter);
      parts->addWidget(part);
      follow([part, task = info.task](const Problem& problem) { part->setVisible(problem.op.task == task); });
    }
  connect(&session, &Session::changed, this, &DegradeControls::refresh);
  refresh();
}

QLayout* DegradeControls::taskList() {
  QBoxLayout* list = column({}, 2);
  auto* choices = new QButtonGroup(this);
  for (const TaskInfo& info : tasks()) {
    QPushButton* choice = button(qt(info.label), qt(info.icon), Look::Row);
    choice->setCheckable(true);
    choice->setToolTip(qt(info.help));
    choices->addButton(choice, int(info.task));
    list->addWidget(choice);
  }
  connect(choices, &QButtonGroup::idClicked, this, [this](int task) {
    session_.edit("task", [task](Setup& setup) { setup.problem.op.task = Task(task); });
  });
  follow([choices](const Problem& problem) { choices->button(int(problem.op.task))->setChecked(true); });
  return list;
}

QWidget* DegradeControls::noisePart() {
  auto* slider = new SettingSlider(kNoiseLevel);
  connect(slider, &SettingSlider::refused, this, &DegradeControls::refused);
  connect(slider, &SettingSlider::edited, this, [this](double value) {
    session_.edit("noise", [value](Setup& setup) { setup.problem.noise = value; });
  });
  follow([slider](const Problem& problem) { slider->display(problem.noise, Problem().noise); });
  return slider;
}

QWidget* DegradeControls::numberPart(const Parameter& parameter) {
  auto* slider = new SettingSlider({{}, parameter.label, parameter.help, parameter.min, parameter.max});
  connect(slider, &SettingSlider::refused, this, &DegradeControls::refused);
  connect(slider, &SettingSlider::edited, this,
          [this, &parameter](double value) { choose(parameter, value); });
  follow([slider, &parameter](const Problem& problem) {
    slider->display(std::get<double>(parameter.in(problem.op.values)), std::get<double>(parameter.standard));
  });
  return slider;
}

QWidget* DegradeControls::choicePart(const Parameter& parameter) {
  QBoxLayout* choices = row({}, space::kHair);
  for (const Parameter::Choice& choice : parameter.choices) {
    QPushButton* made = button(qt(choice.label));
    made->setAccessibleName(qt(parameter.label) + ' ' + qt(choice.key));
    made->setToolTip(qt(parameter.help));
    made->setCheckable(true);
    made->setMinimumWidth(kControlHeight);
    connect(made, &QPushButton::clicked, this,
            [this, &parameter, &choice] { choose(parameter, choice.value); });
    follow([made, &parameter, &choice](const Problem& problem) {
      made->setChecked(parameter.in(problem.op.values) == choice.value);
    });
    choices->addWidget(made, int(choice.label.size()) + 4);
  }
  return group(column({label(qt(parameter.label)), choices}));
}

QWidget* DegradeControls::patternPart(const Parameter& parameter) {
  QBoxLayout* sources = column({}, 6);
  for (const Parameter::Drawing& drawing : parameter.drawings) {
    QPushButton* draw = button(qt(drawing.action), "dice");
    connect(draw, &QPushButton::clicked, this, [this, &parameter, &drawing] {
      session_.edit(qt(drawing.key), [&](Setup& setup) {
        setup.problem.setPattern(parameter, std::string(drawing.key));
        ++setup.problem.seed;
      });
    });
    sources->addWidget(draw);
  }
  QPushButton* file = button(qt(parameter.label) + " file…", "open");
  file->setToolTip(qt(parameter.help));
  connect(file, &QPushButton::clicked, this, [this, &parameter] { emit patternWanted(&parameter); });
  sources->addWidget(file);

  auto* picture = new Tile(qt(parameter.label) + " picture");
  picture->setSide(2 * kControlHeight + space::kNormal);
  picture->setFocusPolicy(Qt::NoFocus);
  QLabel* name = label({}, Type::Note);
  name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  name->setWordWrap(false);
  follow([this, picture, name, &parameter](const Problem& problem) {
    picture->setImage(session_.scene().pattern);
    const auto* drawing = parameter.drawingIn(problem.op.values);
    name->setText(drawing != nullptr ? qt(drawing->noun) : problem.patternName(parameter));
  });
  QBoxLayout* part = column({row({label(qt(parameter.label)), {name, 1}}), row({picture, {sources, 1}})}, 6);
  if (parameter.kind == Parameter::Kind::Mask) part->insertWidget(1, brushPart(parameter));
  return group(part);
}

QWidget* DegradeControls::brushPart(const Parameter& parameter) {
  auto* brush =
      new BrushControls("The brush covers all of this picture. What you paint is hidden from the sampler.");
  connect(brush, &BrushControls::refused, this, &DegradeControls::refused);
  connect(brush, &BrushControls::widthChosen, this, &DegradeControls::chooseBrush);
  connect(brush, &BrushControls::cleared, this, [this, &parameter] {
    session_.edit("clearing", [&](Setup& setup) {
      setup.problem.setPattern(parameter, Image(1, kFaceSide, kFaceSide), "empty");
    });
  });
  follow([this, brush](const Problem& /*problem*/) { brush->display(brushed_.has_value(), true); });
  return brush;
}

void DegradeControls::choose(const Parameter& parameter, const ParameterValue& value) {
  session_.edit(qt(parameter.label).toLower(),
                [&](Setup& setup) { parameter.set(setup.problem.op.values, value); });
  refresh();  // a click on the chosen button must not untick it
}

void DegradeControls::chooseBrush(double width) {
  brushed_ = width > 0 ? std::optional(session_.setup().problem.op.task) : std::nullopt;
  emit brushChosen(width);
  refresh();
}

void DegradeControls::follow(const std::function<void(const Problem&)>& show) {
  followers_.push_back(show);
}

void DegradeControls::refresh() {
  const Problem& problem = session_.setup().problem;
  if (brushed_ && (brushed_ != problem.op.task || problem.imported() != nullptr)) return chooseBrush(0);
  for (const auto& show : followers_) show(problem);
}

}  // namespace dcts::ui
