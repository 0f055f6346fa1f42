#include "ui/restore/scores.h"

#include "jobs/display.h"
#include "ui/restore/result_scores.h"
#include "ui/restore/session.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/curve_plot.h"

namespace dcts::ui {
namespace {

QWidget* titledPlot(const QString& title, const QString& help, QLabel* figure, CurvePlot* plot) {
  figure->setObjectName(title);
  figure->setFixedSize(100, 20);
  figure->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QWidget* part =
      group(column({row({label(title), label("over σ", Type::Note), kStretch, figure}, 6), {plot, 1}}, 0));
  part->setToolTip(typeset(help));
  return part;
}

}  // namespace

Scores::Scores(Session& session)
    : session_(session),
      psnr_(label({}, Type::Figure)),
      residual_(label({}, Type::Figure)),
      psnrPlot_(new CurvePlot("PSNR over σ", 1)),
      residualPlot_(new CurvePlot("Residual over σ", 0.01)),
      psnrPart_(titledPlot(
          "PSNR", "How close the estimate is to the original. Higher is closer, though blur scores well too.",
          psnr_, psnrPlot_)),
      warning_(label({}, Type::Note)) {
  warning_->setObjectName("Residual warning");
  warning_->setForegroundRole(QPalette::BrightText);
  warning_->setTextFormat(Qt::RichText);
  warning_->hide();
  QWidget* residualPart =
      titledPlot("Residual",
                 "The RMS of y − A(estimate). A good fit ends near σ_y, the dashed line: far below "
                 "it the result copies the noise, and far above it ignores the input.",
                 residual_, residualPlot_);
  setLayout(column({new ResultScores(session), {psnrPart_, 1}, {residualPart, 1}, warning_}, space::kHair));
  layout()->setContentsMargins(space::kWide, space::kTight, space::kWide, space::kTight);
  connect(&session.playback(), &Playback::changed, this, &Scores::refreshCurves);
  connect(&session, &Session::changed, this, &Scores::refreshWarning);
}

void Scores::refreshCurves() {
  const Frame blank;
  const Frame& frame = session_.playback().shown() ? *session_.playback().shown() : blank;
  psnr_->setText(frame.psnr ? QString::number(*frame.psnr, 'f', 2) + " dB" : "–");
  residual_->setText(frame.residual ? shortNumber(*frame.residual) : "–");

  const auto& run = session_.run();
  const Setup& setup = run ? run->setup : session_.setup();
  const Playback::Curves& curves = session_.playback().curves();
  // DPS has no settings for its levels: they span the whole of DDPM's schedule.
  const auto [first, last] = optionNamed("sigma-max").appliesTo(setup.settings.sampler)
                                 ? std::pair(setup.settings.sigmaMax, setup.settings.sigmaMin)
                                 : std::pair(160.0, 0.01);
  for (CurvePlot* plot : {psnrPlot_, residualPlot_}) plot->setSigmaRange(first, last);
  residualPlot_->setTarget(setup.problem.noiseLevel(), "σ", "y");
  psnrPlot_->setCurve(curves.sigma, curves.psnr, frame.step);
  residualPlot_->setCurve(curves.sigma, curves.residual, frame.step);
}

// For a made-up measurement σ_y is known to be right, and the plot says enough.
void Scores::refreshWarning() {
  const Scene& scene = session_.scene();
  psnrPart_->setVisible(!scene.measurement || scene.measurement->truth);
  const Session::Finished* finished = session_.finishedOnShow();
  std::optional<std::string> warning;
  if (finished != nullptr && finished->result.doubtful)
    warning = kDoubtfulWarning;
  else if (finished != nullptr && scene.problem.imported() != nullptr)
    warning = residualWarning(finished->result.residual, finished->run.recipe.noise);
  warning_->setText(typeset(qt(warning.value_or(""))));
  warning_->setVisible(warning.has_value());
}

}  // namespace dcts::ui
