#include "ui/photo/face_inspector.h"

#include <cmath>

#include "ui/photo/candidate_row.h"
#include "ui/photo/photo_form.h"
#include "ui/photo/photo_sampler.h"
#include "ui/photo/shake_controls.h"
#include "ui/support/convert.h"

namespace dcts::ui {
namespace {

/// Where each of kDegradationFields' sliders ends. Typing reaches further.
constexpr std::array<double, kDegradationFields.size()> kDegradationSliderEnds{10, 30, 2048};

struct Nudge {
  const char* name;
  const char* icon;
  Spot shift = {};  ///< in hundredths of the frame
  double degrees = 0;
  double scale = 1;
};

constexpr std::array<Nudge, 8> kNudges{{{"Nudge left", "arrow-left", {-1, 0}},
                                        {"Nudge right", "arrow-right", {1, 0}},
                                        {"Nudge up", "arrow-up", {0, -1}},
                                        {"Nudge down", "arrow-down", {0, 1}},
                                        {"Turn left", "turn-left", {}, -2},
                                        {"Turn right", "turn-right", {}, 2},
                                        {"Smaller frame", "minus", {}, 0, 1 / 1.03},
                                        {"Larger frame", "plus", {}, 0, 1.03}}};

QString verdictOn(const FacePlan& face, const std::optional<FaceResult>& result) {
  if (!face.selected) return "It is unticked, and stays as it is.";
  if (!result) return "It has not been restored yet.";
  const RestoredFace& restored = result->restored;
  if (restored.doubt >= kDoubtful) return qt(restored.reason);
  if (restored.outcome == FaceOutcome::Clean) return "It is already clear, and stays as it is.";
  return QString("Restored. Its frame is %1 pixels wide.").arg(std::lround(frameOf(face.points).side));
}

}  // namespace

FaceInspector::FaceInspector(PhotoSession& session)
    : session_(session),
      title_(label({}, Type::Figure)),
      verdict_(label({}, Type::Note)),
      reset_(iconButton("Back to automatic", "reset")),
      align_(button("Move points", {}, Look::Quiet)) {
  verdict_->setObjectName("Face verdict");
  QLayout* content =
      column({titlePart(), verdict_, space::kHair, rule(), makeDegradationPart(), new ShakeControls(session),
              space::kHair, rule(), new CandidateRow(session), rule(), alignmentPart(), space::kHair, rule(),
              new PhotoSampler(session), kStretch},
             space::kHair);
  setLayout(row({columnEdge(), scrolling(group(content, kPhotoPanelMargins))}, 0));
  setFixedWidth(296);
  connect(&session, &PhotoSession::changed, this, &FaceInspector::refresh);
  hide();
}

QLayout* FaceInspector::titlePart() {
  const auto step = [this](const QString& name, const QString& iconName, int by) {
    QPushButton* made = iconButton(name, iconName);
    connect(made, &QPushButton::clicked, this, [this, by] {
      const size_t count = session_.plan().faces.size();
      session_.select((session_.selected().value_or(0) + count + by) % count);
    });
    return made;
  };
  QPushButton* close = iconButton("Back to the whole photo", "close");
  connect(close, &QPushButton::clicked, this, [this] { session_.select({}); });
  return row(
      {title_, kStretch, step("Previous face", "arrow-left", -1), step("Next face", "arrow-right", 1), close},
      0);
}

QLayout* FaceInspector::makeDegradationPart() {
  QBoxLayout* part = column({photoHeading("Known degradation", reset_)}, space::kHair);
  for (const DegradationField& field : kDegradationFields) {
    const bool counted = field.given == &FacePlan::resolution;
    auto* slider = new SettingSlider({{},
                                      field.label,
                                      field.help,
                                      field.min,
                                      field.max,
                                      counted,
                                      counted,
                                      kDegradationSliderEnds.at(sliders_.size())});
    connect(slider, &SettingSlider::refused, &session_, &PhotoSession::failed);
    connect(slider, &SettingSlider::edited, this, [this, &field](double value) {
      session_.editFace(qt(field.key), [&](FacePlan& face) { face.*field.given = value; });
    });
    part->addWidget(sliders_.emplace_back(slider));
  }
  connect(reset_, &QPushButton::clicked, this, [this] {
    session_.editFace("reset", [](FacePlan& face) {
      for (const DegradationField& field : kDegradationFields) (face.*field.given).reset();
    });
  });
  return part;
}

QLayout* FaceInspector::alignmentPart() {
  align_->setCheckable(true);
  align_->setToolTip("Drag the points on the eyes and the mouth");
  connect(align_, &QPushButton::clicked, this, [this] { session_.toggleTool({Tool::Kind::Align}); });
  QBoxLayout* nudges = row({}, 0);
  for (const Nudge& nudge : kNudges) {
    QPushButton* made = iconButton(nudge.name, nudge.icon);
    made->setAutoRepeat(true);
    connect(made, &QPushButton::clicked, this, [this, &nudge] {
      session_.editFace("alignment", [&](FacePlan& face) {
        const double step = frameOf(face.points).side / 100;
        face.moveTo(
            nudged(face.points, {nudge.shift.x * step, nudge.shift.y * step}, nudge.degrees, nudge.scale));
      });
    });
    nudges->addWidget(made);
  }
  return column({photoHeading("Alignment", align_), nudges}, 0);
}

void FaceInspector::refresh() {
  const auto index = session_.selected();
  setVisible(index.has_value());
  if (!index) return;
  const FacePlan& face = session_.plan().faces.at(*index);
  const auto& result = session_.shown(*index);
  title_->setText(QString("Face %1").arg(*index + 1));
  verdict_->setText(verdictOn(face, result));
  verdict_->setForegroundRole(face.selected && result && result->restored.doubt >= kDoubtful
                                  ? QPalette::BrightText
                                  : QPalette::PlaceholderText);
  bool adjusted = false;
  for (size_t i = 0; i < kDegradationFields.size(); ++i) {
    const DegradationField& field = kDegradationFields.at(i);
    const double mark =
        field.given == &FacePlan::resolution ? std::max(std::round(frameOf(face.points).side), field.min) : 0;
    sliders_[i]->display((face.*field.given).value_or(mark), mark);
    adjusted = adjusted || (face.*field.given).has_value();
  }
  reset_->setVisible(adjusted);
  align_->setChecked(session_.tool().kind == Tool::Kind::Align);
}

}  // namespace dcts::ui
