#include "ui/photo/shake_controls.h"

#include "io/qt_types.h"
#include "jobs/display.h"
#include "jobs/kernel.h"
#include "ui/photo/photo_form.h"
#include "ui/support/convert.h"
#include "ui/support/file_filters.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

constexpr double kFirstShakeLength = 7;

}  // namespace

ShakeControls::ShakeControls(PhotoSession& session)
    : session_(session),
      kind_(comboBox("Shake", {"None", "Straight", "Draw its path…", "Kernel file…"})),
      length_(new SettingSlider(
          {{}, "Length", "How far the picture is smeared, in pixels.", 1, kMaxKernelSide - 5, true})),
      angle_(new SettingSlider({{},
                                "Angle",
                                "The smear's direction, in degrees counter-clockwise from the horizontal.",
                                0,
                                180,
                                false,
                                true})),
      picture_(new Tile("Shake picture")) {
  kind_->setToolTip("Camera shake is not estimated. Describe it here if the photo is smeared one way.");
  picture_->setSide(72);
  picture_->setFocusPolicy(Qt::NoFocus);
  QPushButton* everyone = button("Use for every face");
  details_ = group(column({length_, angle_, row({picture_, {everyone, 1}})}, space::kHair));
  setLayout(column({space::kHair, namedChoice(kind_), details_}, space::kHair));

  connect(kind_, &QComboBox::activated, this, [this](int index) { choose(Shake::Kind(index)); });
  connect(length_, &SettingSlider::edited, this, [this](double length) {
    session_.editFace("shake",
                      [length](FacePlan& face) { face.shake = Shake::straight(length, face.shake.degrees); });
  });
  connect(angle_, &SettingSlider::edited, this, [this](double degrees) {
    session_.editFace(
        "shake", [degrees](FacePlan& face) { face.shake = Shake::straight(face.shake.length, degrees); });
  });
  for (SettingSlider* slider : {length_, angle_})
    connect(slider, &SettingSlider::refused, &session, &PhotoSession::failed);
  connect(everyone, &QPushButton::clicked, this, [this] {
    session_.edit("every face's shake", [this](PhotoPlan& plan) {
      const Shake shake = plan.faces.at(session_.selected().value_or(0)).shake;
      for (FacePlan& face : plan.faces) face.shake = shake;
    });
  });
  connect(&session, &PhotoSession::changed, this, &ShakeControls::refresh);
}

void ShakeControls::choose(Shake::Kind kind) {
  session_.toggleTool({});
  if (kind == Shake::Kind::Drawn) return session_.toggleTool({Tool::Kind::DrawShake});
  if (kind == Shake::Kind::File) return askForFile();
  session_.editFace("kind of shake", [kind](FacePlan& face) {
    if (kind != face.shake.kind)
      face.shake = kind == Shake::Kind::None ? Shake{} : Shake::straight(kFirstShakeLength, 0);
  });
}

void ShakeControls::askForFile() {
  askToOpen(this, "Open a blur kernel", patternFilter(), [this](const QString& path) {
    background_.run([path] { return loadKernel(toPath(path)); },
                    [this](const Image& kernel) {
                      session_.editFace("kind of shake",
                                        [&](FacePlan& face) { face.shake = {Shake::Kind::File, kernel}; });
                    },
                    [this](const QString& message) { emit session_.failed(message); });
  });
}

void ShakeControls::refresh() {
  const auto index = session_.selected();
  if (!index) return;
  const Shake& shake = session_.plan().faces.at(*index).shake;
  const bool straight = shake.kind == Shake::Kind::Straight;
  kind_->setCurrentIndex(
      int(session_.tool().kind == Tool::Kind::DrawShake ? Shake::Kind::Drawn : shake.kind));
  details_->setVisible(shake.kind != Shake::Kind::None);
  length_->setVisible(straight);
  angle_->setVisible(straight);
  if (straight) {
    length_->display(shake.length, kFirstShakeLength);
    angle_->display(shake.degrees, 0);
  }
  if (!shake.kernel.empty()) picture_->setImage(forScreen(pictureOfKernel(shake.kernel)));
}

}  // namespace dcts::ui
