#include "jobs/learn/film.h"

#include <QRegularExpression>

#include "io/animation.h"
#include "io/file.h"
#include "io/image_file.h"
#include "io/qt_types.h"
#include "jobs/display.h"
#include "jobs/facts.h"
#include "jobs/learn/formula.h"
#include "jobs/picture_notes.h"

namespace dcts::learn {
namespace {

constexpr double kFootHeight = 40;
constexpr int kStripColumns = 9;

using PaintPage = std::function<void(SlideCanvas&, const QRectF&)>;

/// Up to `most` of the numbers below `count`, evenly spaced, with the first and the last.
std::vector<int> evenlySpaced(int count, int most) {
  std::vector<int> chosen(std::min(count, most));
  for (size_t i = 1; i < chosen.size(); ++i) chosen[i] = int(i * (count - 1) / (chosen.size() - 1));
  return chosen;
}

/// Draws pages above two lines that say what made them, and writes them.
struct FilmWriter {
  std::filesystem::path file;
  Ink ink;
  std::string facts;
  std::string departures;

  bool animates() const { return !hasImageSuffix(file); }

  QImage draw(QSize size, QSizeF least, const PaintPage& paint) const {
    static const QRegularExpression kSubscript("σ_([a-z']+)");
    QImage image(size, QImage::Format_RGB32);
    image.fill(ink.ground);
    SlideCanvas canvas(&image, ink);
    const Fit fit(size, least + QSizeF(0, kFootHeight));
    canvas.scale(fit.scale, fit.scale);
    paint(canvas, fit.page.adjusted(0, 0, 0, -kFootHeight));
    const QRectF line(14, fit.page.bottom() - kFootHeight - 3, fit.page.width() - 28, 18);
    canvas.plain(line, QString::fromStdString(facts).replace(kSubscript, "σ\\1"), {12, ink.muted});
    canvas.plain(line.translated(0, 17), QString::fromStdString(departures + " " + kSoftware + "."),
                 {12, ink.muted});
    return image;
  }

  /// Rests on the first frame and on the last.
  void animate(int frames, int centiseconds, QSizeF least, const std::function<PaintPage(int)>& page) const {
    const bool gif = suffixOf(file) == "gif";
    Animation animation{
        [&](int frame) { return draw(gif ? QSize(1280, 720) : QSize(1920, 1080), least, page(frame)); },
        std::vector(frames, centiseconds)};
    animation.centiseconds.front() = centiseconds * std::max(80 / centiseconds, 1);
    animation.centiseconds.back() = centiseconds * std::max(200 / centiseconds, 1);
    if (gif)
      writeGif(file, animation);
    else
      writeMp4(file, animation, facts + ". " + departures);
  }
};

/// Three pictures over time: what is given, what moves, and the estimate that pulls it.
struct Reel {
  struct Shot {
    QString caption;
    const Picture* moving;
    const Picture* estimate;  ///< null at the end
  };

  explicit Reel(const FaceFilm& film) {
    const Settings& settings = film.job.settings;
    const bool flow = film.outer.has_value();
    for (const StepPointer& step : film.steps) {
      const StepPlace place = StepPlace::of(settings, step->step);
      shots.push_back({flow ? "s = " + figure(place.s()) : "σ_t = " + figure(place.numbersAt(0).sigmaT),
                       flow ? &step->r : &step->x, &step->mY});
    }
    shots.push_back({flow ? "s = 1" : "σ_t = 0", &film.steps.back()->next, nullptr});
    given = toQImage(flow ? film.steps.front()->x : pictureOf(*film.job.measurement));
    const FlowNumbers numbers = StepPlace::of(settings, film.steps.front()->step).numbersAt(0);
    title = flow ? "One inner flow, from $σ_t = " + figure(numbers.sigmaT) +
                       "$ to $σ_{t'} = " + figure(numbers.sigmaNext) + "$"
                 : "From noise to a face";
    names = {flow ? "State $x_t$" : "Measurement $y$", flow ? "Inner flow $r_s$" : "State $x_t$",
             "Estimate $m_y$"};
  }

  void paintShot(SlideCanvas& canvas, const QRectF& page, int index) const {
    const Ink& ink = canvas.ink;
    const double side = (page.width() - 96) / 3, top = page.center().y() - side / 2 - 10;
    canvas.prose({24, top - 76, page.width() - 48, 50}, title, {28, ink.text, true});
    const Shot& shot = shots[index];
    const std::array pictures{given, toQImage(*shot.moving),
                              toQImage(*(shot.estimate != nullptr ? shot : shots[index - 1]).estimate)};
    for (int i = 0; i < 3; ++i) {
      const QRectF box(24 + i * (side + 24), top, side, side);
      canvas.picture(box, pictures.at(i));
      canvas.prose({box.bottomLeft(), QSizeF(side, 46)}, names.at(i), {22, ink.text}, Qt::AlignCenter);
    }
    const QRectF track(24, top + side + 76, page.width() - 240, 8);
    canvas.card(track, ink.line, 4);
    canvas.card({track.topLeft(), QSizeF(track.width() * index / double(shots.size() - 1), 8)}, ink.flow, 4);
    canvas.formula({track.right() + 24, track.top() - 16, 168, 40}, shot.caption, {30, ink.flow},
                   Qt::AlignLeft);
  }

  QString title;
  std::array<QString, 3> names;
  QImage given;
  std::vector<Shot> shots;
};

/// Columns of squares under their captions, which are prose.
QImage drawStrip(const FilmWriter& writer, const QString& title, const QStringList& rows,
                 const QStringList& captions, int pixelsPerUnit,
                 const std::function<void(SlideCanvas&, int row, int column, const QRectF&)>& paint) {
  constexpr double kSide = 128, kPitch = 132, kLeft = 44, kTop = 66, kLeastWidth = 860;
  const QSizeF least(std::max(kLeft + double(captions.size()) * kPitch + 10, kLeastWidth),
                     kTop + double(rows.size()) * kPitch + 10);
  const QSize size = (least + QSizeF(0, kFootHeight)).toSize() * pixelsPerUnit;
  return writer.draw(size, least, [&](SlideCanvas& canvas, const QRectF& page) {
    const Lettering type{15, canvas.ink.text};
    canvas.prose({14, 8, page.width(), 30}, title, {18, canvas.ink.text, true});
    for (int column = 0; column < captions.size(); ++column)
      canvas.prose({kLeft + column * kPitch, kTop - 26, kSide, 24}, captions[column], type, Qt::AlignCenter);
    for (int row = 0; row < rows.size(); ++row) {
      const double top = kTop + row * kPitch;
      canvas.formula({4, top, kLeft - 8, kSide}, rows[row], {19, canvas.ink.text});
      for (int column = 0; column < captions.size(); ++column)
        paint(canvas, row, column, {kLeft + column * kPitch, top, kSide, kSide});
    }
  });
}

std::string planeFacts(const plane::Scene& scene) {
  std::vector<Fact> facts{{"sampler", "sampler", std::string(keyOf(scene.settings.sampler))}};
  for (const Option& option : options())
    if (scene.reads(option))
      facts.push_back({option.key, option.symbol.empty() ? option.key : option.symbol,
                       exactNumber(option.get(scene.settings))});
  const auto add = [&](std::string_view symbol, double value) { facts.push_back({{}, symbol, text(value)}); };
  if (!scene.wholeRun) {
    add("σ_t", scene.sigmaT);
    add("σ_t'", scene.sigmaNext);
  }
  add("σ_y", scene.reading.noise);
  return text(scene.particles, " particles, ", plainFacts(facts));
}

}  // namespace

void requireFilmSuffix(const std::filesystem::path& file) {
  if (suffixOf(file) != "gif" && suffixOf(file) != "mp4" && !hasImageSuffix(file))
    throw UsageError(text("Cannot tell a format from the name ", file.string(),
                          ". End it in .gif or .mp4, or in .png for a film strip."));
}

std::vector<int> FaceFilm::stepsDue() const {
  constexpr int kMostLevels = 60;
  const int inner = stepsPerLevel(job.settings), levels = job.settings.outerSteps;
  if (outer && (*outer < 0 || *outer >= levels))
    throw UsageError(
        text("This run's outer steps are 1 to ", levels, ", so there is no step ", *outer + 1, "."));
  std::vector<int> due = outer ? evenlySpaced(inner, inner) : evenlySpaced(levels, kMostLevels);
  for (int& step : due) step = outer ? *outer * inner + step : (step + 1) * inner - 1;
  return due;
}

void FaceFilm::shoot(Engine& engine, Trace& trace, const Trace::Progress& progress) {
  for (const std::vector<int> due = stepsDue(); steps.size() < due.size();)
    steps.push_back(trace.at(engine, due[steps.size()], progress));
}

void saveFilm(const std::filesystem::path& file, const FaceFilm& film, bool dark) {
  requireFilmSuffix(file);
  const Measurement& measurement = *film.job.measurement;
  const Recipe recipe{measurement.op, measurement.noise, film.job.settings, film.prior};
  const FilmWriter writer{file, Ink::of(dark), describeTask(recipe.op) + ", " + plainFacts(factsOf(recipe)),
                          dcts::describeDepartures({&recipe.settings, 1})};
  const Reel reel(film);
  const int count = int(film.steps.size()), pace = 4 * std::clamp(100 / count, 2, 20);
  if (!writer.animates()) {
    std::vector<Reel::Shot> shots;
    QStringList captions;
    for (const int index : evenlySpaced(count + 1, kStripColumns))
      captions << "$" + shots.emplace_back(reel.shots[index]).caption + "$";
    const auto paint = [&](SlideCanvas& canvas, int row, int column, const QRectF& box) {
      if (const Picture* picture = row == 0 ? shots[column].moving : shots[column].estimate)
        canvas.picture(box, toQImage(*picture));
    };
    writeImage(file, drawStrip(writer, reel.title, {film.outer ? "r_s" : "x_t", "m_y"}, captions, 2, paint),
               {{kSoftwareNote, kSoftware}});
  } else if (film.outer && film.opened) {
    writer.animate(count, pace, StepSlide::kLeast, [&](int frame) -> PaintPage {
      const StepPlace place = StepPlace::of(recipe.settings, film.steps[frame]->step);
      const StepSlide slide{recipe.op.task, recipe.noise, place, film.steps[frame], place, film.closeUp};
      return [slide](SlideCanvas& canvas, const QRectF& page) { slide.paint(canvas, page); };
    });
  } else {
    writer.animate(count + 1, pace, {1000, 520}, [&](int frame) -> PaintPage {
      return [&reel, frame](SlideCanvas& canvas, const QRectF& page) { reel.paintShot(canvas, page, frame); };
    });
  }
}

std::string describeDepartures(const plane::Scene& scene) {
  std::string ofSampler = dcts::describeDepartures({&scene.settings, 1});
  if (!scene.exactMoment) return ofSampler;
  return "Departs from the paper: the exact moment in place of (9) and (10)" +
         (scene.settings.sampler == Sampler::Dcts ? "." : ";" + ofSampler.substr(ofSampler.find(':') + 1));
}

void saveFilm(const std::filesystem::path& file, PlaneSlide slide, bool dark) {
  constexpr int kFrames = 61, kPace = 4, kColumns = 5;
  requireFilmSuffix(file);
  const plane::Scene& scene = slide.outcome->scene;
  const FilmWriter writer{file, Ink::of(dark), planeFacts(scene), describeDepartures(scene)};
  if (writer.animates()) {
    if (!slide.distances) slide.distances = std::make_shared<const plane::Distances>(scene);
    return writer.animate(kFrames, kPace, PlaneSlide::kLeast, [&](int frame) -> PaintPage {
      slide.position = frame / (kFrames - 1.0);
      return [slide](SlideCanvas& canvas, const QRectF& page) { slide.paint(canvas, page); };
    });
  }
  const std::vector<int> stops = evenlySpaced(int(slide.outcome->chosen.stops.size()), kColumns + 1);
  const auto goTo = [&](int stop) { slide.position = double(stop) / stops.back(); };
  QStringList captions;
  for (const int stop : stops) {
    goTo(stop);
    captions << slide.progress();
  }
  const auto paint = [&](SlideCanvas& canvas, int /*row*/, int column, const QRectF& box) {
    constexpr double kShrink = 2.5;  // lines and letters are sized for a whole slide
    goTo(stops[column]);
    canvas.save();
    canvas.scale(1 / kShrink, 1 / kShrink);
    slide.paintPlane(canvas, {{box.topLeft() * kShrink, box.size() * kShrink}});
    canvas.restore();
  };
  const QString moving = scene.wholeRun || scene.settings.sampler == Sampler::Ddim ? "x" : "r_s";
  writeImage(file, drawStrip(writer, slide.title(), {moving}, captions, 3, paint),
             {{kSoftwareNote, kSoftware}});
}

}  // namespace dcts::learn
