#include "ui/restore/stage.h"

#include "ui/support/convert.h"
#include "ui/support/held_key.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/tile.h"
#include "ui/widgets/wipe_view.h"

namespace dcts::ui {
namespace {

struct ViewWording {
  const char* name;
  const char* caption;
  const char* help;
};

constexpr std::array<ViewWording, 4> kViewWordings{{
    {"Original", "Original",
     "The true picture. It scores the result, and never steers it. Click to put it on the left."},
    {"Measurement", "Input y",
     "All that the sampler is given. Click to put it on the left, or hold B to see it alone."},
    {"State", "State x_t", "The noisy state, scaled by its spread. Click to put it on the right."},
    {"Estimate", "Estimate", "The current guess at the clean picture, m_y. Click to put it on the right."},
}};

}  // namespace

Stage::Stage(Session& session) : session_(session), wipe_(new WipeView(viewport_)) {
  wipe_->setParent(this);
  for (const View view : {kOriginal, kMeasured, kState, kEstimate}) {
    const ViewWording& wording = kViewWordings.at(view);
    Tile* tile = tiles_.at(view) = new Tile(wording.name, wording.caption, &viewport_);
    tile->setParent(this);
    tile->setCheckable(true);
    tile->setToolTip(typeset(wording.help));
    connect(tile, &Tile::clicked, this, [this, view] {
      (view <= kMeasured ? before_ : after_) = view;
      refresh();
    });
  }
  setMinimumSize(340, 280);
  setFocusProxy(wipe_);
  connect(&session, &Session::changed, this, &Stage::refresh);
  connect(&session.playback(), &Playback::changed, this, &Stage::refresh);
  connect(wipe_, &WipeView::painted, this, &Stage::addToMask);
  watchHeldKey(this, kPeekKey, [this](bool held) {
    peeking_ = held;
    refresh();
  });
}

// The estimate does not exist before the first step.
const QImage& Stage::after() const {
  return tiles_.at(tiles_.at(after_)->image().isNull() ? kState : after_)->image();
}

void Stage::setActivity(const QString& text) {
  activity_ = text;
  refresh();
}

void Stage::setBrush(double width) {
  wipe_->setBrush(width);
}

void Stage::addToMask(const Stroke& stroke) {
  session_.edit("brush stroke", [&](Setup& setup) {
    Problem& problem = setup.problem;
    Image mask = *patternOf(withPattern(problem.op, problem.seed));
    paintStrokes(mask, {&stroke, 1});
    problem.setPattern(*infoOf(problem.op.task).pattern(), mask, "painted");
  });
}

void Stage::refresh() {
  const Scene& scene = session_.scene();
  const FramePointer& frame = session_.playback().shown();
  if (std::exchange(drawn_, frame) != frame) {
    tiles_[kState]->setImage(frame ? forScreen(frame->state) : QImage());
    tiles_[kEstimate]->setImage(frame ? forScreen(frame->estimate) : QImage());
  }
  tiles_[kMeasured]->setImage(scene.y);
  tiles_[kOriginal]->setImage(scene.original);
  tiles_[kOriginal]->setEnabled(!scene.original.isNull());
  tiles_[kOriginal]->setPlaceholder(scene.measurement ? "Unknown" : "");

  // Half a spectrum beside half a face compares nothing.
  const bool spectrum = infoOf(scene.problem.task()).magnitudes;
  if (std::exchange(spectrum_, spectrum) != spectrum) wipe_->moveDivider(spectrum ? 0 : 0.5);

  const View before = scene.original.isNull() ? kMeasured : before_;
  for (int view = 0; view < kViewCount; ++view) tiles_.at(view)->setChecked(view == before || view == after_);
  const bool last = frame && frame->step == frame->steps;
  const bool estimate = after_ == kEstimate && frame && frame->step > 0;
  wipe_->setBefore(tiles_.at(before)->image(), kViewWordings.at(before).caption);
  wipe_->setAfter(after(), last ? "Restored" : kViewWordings.at(estimate ? kEstimate : kState).caption);
  wipe_->setCover(peeking_ ? scene.y : QImage(), kViewWordings[kMeasured].caption);
  wipe_->setHint(hint());
}

QString Stage::hint() const {
  if (!activity_.isEmpty()) return activity_;
  if (session_.runner().loadingPrior()) return "Loading the prior…";
  if (session_.runner().running() || !session_.waitsForRestore()) return {};
  return "Press Restore to run these settings: about " + duration(session_.expectedSeconds());
}

// The largest square that leaves room for the strip beside it, which is as high as the square.
void Stage::resizeEvent(QResizeEvent* /*event*/) {
  const int caption = tiles_[0]->captionHeight() + space::kHair;
  const int side = std::min(height(), (width() - space::kTight + caption) * kViewCount / (kViewCount + 1));
  const int pitch = (side + space::kHair) / kViewCount;
  const int tileSide = pitch - caption;
  const QPoint corner((width() - side - space::kTight - tileSide) / 2, (height() - side) / 2);
  wipe_->setGeometry({corner, QSize(side, side)});
  for (int view = 0; view < kViewCount; ++view) {
    tiles_.at(view)->setSide(tileSide);
    tiles_.at(view)->move(corner + QPoint(side + space::kTight, view * pitch));
  }
}

}  // namespace dcts::ui
