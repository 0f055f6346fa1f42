#include "ui/photo/candidate_row.h"

#include "ui/photo/photo_form.h"
#include "ui/widgets/tile.h"

namespace dcts::ui {
namespace {

constexpr int kCandidateSide = 60;

}  // namespace

CandidateRow::CandidateRow(PhotoSession& session)
    : session_(session), more_(button("Show others", "dice", Look::Quiet)) {
  QBoxLayout* line = row({}, 2);
  for (size_t i = 0; i < places_.size(); ++i) {
    Tile* tile = places_.at(i).tile = new Tile(QString("Candidate %1").arg(i + 1));
    tile->setSide(kCandidateSide);
    tile->setCheckable(true);
    tile->setPlaceholder("…");
    connect(tile, &Tile::clicked, this, [this, i] {
      session_.editFace("candidate", [&](FacePlan& face) { face.seed = session_.candidates().at(i); });
      refresh();
    });
    line->addWidget(tile);
  }
  tiles_ = group(line, {0, 0, 0, space::kHair});
  more_->setToolTip(
      "Where the photo leaves doubt, the face could have looked several ways. Pick the one you know.");
  connect(more_, &QPushButton::clicked, &session, &PhotoSession::offerCandidates);
  setLayout(column({photoHeading("Candidates", more_), tiles_}, space::kHair));
  connect(&session, &PhotoSession::changed, this, &CandidateRow::refresh);
}

void CandidateRow::refresh() {
  const auto index = session_.selected();
  const std::vector<int>& seeds = session_.candidates();
  tiles_->setVisible(!seeds.empty());
  if (!index) return;
  const auto& shown = session_.shown(*index);
  more_->setEnabled(shown && shown->restored.layer);
  const FacePlan& chosen = session_.plan().faces.at(*index);
  for (size_t i = 0; i < seeds.size(); ++i) {
    FacePlan face = chosen;
    face.seed = seeds[i];
    const FaceResult* result = session_.queue().resultFor(face);
    places_.at(i).tile->setChecked(face.seed == chosen.seed);
    picture(places_.at(i), result != nullptr ? result->restored : RestoredFace{});
  }
}

void CandidateRow::picture(Slot& slot, const RestoredFace& face) {
  if (std::exchange(slot.pictured, face.layer) == face.layer) return;
  slot.tile->setImage({});
  if (!face.layer) return;
  PhotoOptions options = session_.plan().options;
  options.strength = 1;
  options.enlargement = 1;
  const auto work = [photo = session_.photo(), face, options] {
    const QImage& pixels = photo->file.pixels;
    const QRect bounds = faceBounds(pixels, face.face.points);
    return portraitOf(composeRegion(pixels, {&face, 1}, options, bounds), photo->file.facts.profile,
                      nudged(face.face.points, spotOf(-bounds.topLeft())), 2 * kCandidateSide);
  };
  const auto done = [&slot, layer = face.layer](const QImage& portrait) {
    if (slot.pictured == layer) slot.tile->setImage(portrait);
  };
  background_.run(work, done, [this](const QString& message) { emit session_.failed(message); });
}

}  // namespace dcts::ui
