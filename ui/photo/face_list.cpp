#include "ui/photo/face_list.h"

#include <QPainter>
#include <QPainterPath>
#include <QPointer>

#include "ui/photo/photo_form.h"
#include "ui/support/gestures.h"

namespace dcts::ui {
namespace {

constexpr int kRowPictureSide = 40;

QString stateOf(const FacePlan& face, const std::optional<FaceResult>& result) {
  if (!face.selected) return "Left as it is";
  if (!result || result->restored.outcome == FaceOutcome::Unticked) return "Waiting";
  if (result->restored.outcome == FaceOutcome::Clean) return "Already clear";
  return "Restored";
}

}  // namespace

class FaceList::Row : public QAbstractButton {
 public:
  Row(PhotoSession& session, size_t index) : session_(session), index_(index), tick_(new QCheckBox) {
    setText(QString("Face %1").arg(index + 1));
    setAccessibleName(text());
    setAttribute(Qt::WA_Hover);
    setFixedHeight(kRowPictureSide + space::kTight);
    tick_->setAccessibleName(QString("Restore face %1").arg(index + 1));
    tick_->setToolTip("Untick to leave this face as it is");
    setLayout(row({kStretch, tick_, space::kHair}, 0));
    connect(this, &QAbstractButton::clicked, this,
            [this] { session_.select(chosen() ? std::nullopt : std::optional(index_)); });
    connect(tick_, &QCheckBox::clicked, this, [this](bool on) {
      session_.edit(text().toLower() + "'s tick",
                    [&](PhotoPlan& plan) { plan.faces.at(index_).selected = on; });
    });
  }

  void refresh(Background& background) {
    const FacePlan& face = session_.plan().faces.at(index_);
    const auto& result = session_.shown(index_);
    doubtful_ = face.selected && result && result->restored.doubt >= kDoubtful;
    tick_->setChecked(face.selected);
    setAccessibleDescription(stateOf(face, result));
    update();
    const PhotoPointer& photo = session_.photo();
    if (pictured_.lock() == photo && points_ == face.points) return;
    pictured_ = photo;
    points_ = face.points;
    background.run(
        [photo, points = points_] {
          return portraitOf(photo->file.pixels, photo->file.facts.profile, points, 2 * kRowPictureSide);
        },
        [row = QPointer(this)](const QImage& picture) {
          if (row.isNull()) return;
          row->picture_ = picture;
          row->update();
        },
        [](const QString&) {});  // restoring the face reports the same
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& colors = theme();
    QPainter painter(this);
    const bool focused = showsFocus(*this);
    paintBox(painter, rect(),
             chosen() ? blend(colors.panel, colors.accent, 0.22)
                      : blend(colors.panel, colors.text, underMouse() ? 0.08 : 0),
             focused ? colors.accent : QColor());
    const QRect box(space::kHair, space::kHair, kRowPictureSide, kRowPictureSide);
    const QRect words(box.right() + 10, box.top() + 3, tick_->x() - box.right() - 12, kRowPictureSide - 6);
    painter.setPen(doubtful_ ? colors.danger : colors.text);
    painter.drawText(words, Qt::AlignTop, text() + (doubtful_ ? ": have a look" : ""));
    painter.setFont(fontOf(Type::Note));
    painter.setPen(colors.muted);
    painter.drawText(words, Qt::AlignBottom, accessibleDescription());
    QPainterPath rounded;
    rounded.addRoundedRect(box, kRadius - 2, kRadius - 2);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setClipPath(rounded);
    painter.setOpacity(tick_->isChecked() ? 1 : 0.45);
    painter.drawImage(box, picture_);
  }

 private:
  bool chosen() const { return session_.selected() == index_; }

  PhotoSession& session_;
  size_t index_;
  QCheckBox* tick_;
  bool doubtful_ = false;
  QImage picture_;
  std::weak_ptr<const OpenPhoto> pictured_;
  FacePoints points_;
};

FaceList::FaceList(PhotoSession& session) : session_(session) {
  setLayout(column({}, 2));
  layout()->setAlignment(Qt::AlignTop);
  connect(&session, &PhotoSession::changed, this, &FaceList::refresh);
}

void FaceList::refresh() {
  const size_t count = session_.plan().faces.size();
  for (; rows_.size() > count; rows_.pop_back()) delete rows_.back();
  while (rows_.size() < count) layout()->addWidget(rows_.emplace_back(new Row(session_, rows_.size())));
  for (Row* each : rows_) each->refresh(background_);
}

}  // namespace dcts::ui
