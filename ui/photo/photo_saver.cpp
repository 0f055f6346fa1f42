#include "ui/photo/photo_saver.h"

#include <QCryptographicHash>
#include <QDir>

#include "io/file.h"
#include "io/qt_types.h"
#include "jobs/album/batch_review.h"
#include "jobs/outputs.h"
#include "ui/restore/files.h"
#include "ui/support/convert.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/unsaved_dialog.h"

namespace dcts::ui {
namespace {

/// A photo from a project has no path, so its original is recognized by its content or its name.
bool isOriginalFile(const std::filesystem::path& file, const OpenPhoto& photo) {
  std::error_code absent;
  const uintmax_t size = file_size(file, absent);
  if (absent || size == 0) return false;
  const QByteArray& original = photo.file.original;
  const bool hasSameContent =
      std::cmp_equal(size, original.size()) &&
      sha256OfFile(file) ==
          QCryptographicHash::hash(original, QCryptographicHash::Sha256).toHex().toStdString();
  const bool hasSameName = photo.path.isEmpty() && toQString(file.filename()) == photo.name;
  return (hasSameContent && hasSameName) || ((hasSameContent || hasSameName) && !isUnmodifiedOutput(file));
}

}  // namespace

PhotoSaver::PhotoSaver(PhotoSession& session, const Files& files, QWidget* parent)
    : session_(session), files_(files), parent_(parent) {
  newsShown_.setSingleShot(true);
  connect(&newsShown_, &QTimer::timeout, this, [this] { emit newsChanged({}); });
  connect(&session, &PhotoSession::changed, this, &PhotoSaver::advance);
}

std::optional<UnsavedDocument> PhotoSaver::getUnsavedDocument() {
  constexpr int kMaxNameWidth = 220;
  if (!session_.ready() || session_.history().isClean()) return {};
  const OpenPhoto& photo = *session_.photo();
  const QString name = parent_->fontMetrics().elidedText(photo.name, Qt::ElideMiddle, kMaxNameWidth);
  if (photo.review)
    return UnsavedDocument{name, "Keep changes", std::bind_front(&PhotoSaver::keepCorrection, this)};
  return UnsavedDocument{name, "Save photo", std::bind_front(&PhotoSaver::askToSave, this)};
}

void PhotoSaver::askToSave(const std::function<void()>& then) {
  const OpenPhoto& photo = *session_.photo();
  const QString name =
      toQString(makeFileName(getPhotoStem(toPath(photo.name)), "-restored." + fittingSuffix(photo.file)));
  ui::askToSave(
      parent_, "Save the restored photo", "Pictures (*.jpg *.jpeg *.png *.tif *.tiff *.webp *.bmp)",
      photo.path.isEmpty() ? name : QFileInfo(photo.path).absoluteDir().filePath(name),
      [this, then](const QString& path) {
        save(
            [file = toPath(path), inputs = files_.inputs()](const OpenPhoto& open, const PhotoPlan& plan,
                                                            std::span<const FaceResult> results,
                                                            const Prior& prior) {
              requirePhotoSuffix(file);
              if (isOriginalFile(file, open)) requireSafeOutput(file, {&file, 1});
              OutputFile output(file, inputs, Overwrite::Writable);
              PhotoReport report = reportOf(plan, results);
              report.output = file;
              const PhotoFile result = composeResult(open.file, plan, results, prior);
              output.write(
                  [&](const std::filesystem::path& staged) { report.losses = saveResult(staged, result); },
                  {open.path.isEmpty() ? inputs : std::vector{toPath(open.path)}, open.modificationTime});
              return report;
            },
            [then](const PhotoReport& /*report*/) {
              if (then) then();
            });
      });
}

void PhotoSaver::leave(const std::function<void()>& then) {
  const std::optional<UnsavedDocument> document = getUnsavedDocument();
  if (!document) return then();
  const auto discard = [this, then] {
    emit discarded();
    then();
  };
  (new UnsavedDialog(
       {"Save your changes to " + document->name + "?",
        session_.photo()->review ? "Keeping them replaces its result in the output directory."
                                 : "They would otherwise be lost.",
        document->saveLabel},
       [save = document->save, then] { save(then); }, discard, parent_))
      ->open();
}

void PhotoSaver::keepCorrection(const std::function<void()>& then) {
  const auto review = session_.photo() ? session_.photo()->review : std::nullopt;
  if (!review || session_.history().isClean()) return then ? then() : void();
  save([review = *review](
           const OpenPhoto& open, const PhotoPlan& plan, std::span<const FaceResult> results,
           const Prior& prior) { return dcts::keepCorrection(review, open.file, plan, results, prior); },
       [this, then](const PhotoReport& report) {
         emit corrected(report);
         if (then) then();
       });
}

void PhotoSaver::save(const Write& write, const std::function<void(const PhotoReport&)>& then) {
  newsShown_.stop();
  emit newsChanged("Saving…");
  session_.queue().go();
  pending_ = {session_.photo(), write, then};
  advance();
}

void PhotoSaver::advance() {
  if (!pending_) return;
  const auto giveUp = [this](const QString& message) {
    emit newsChanged({});
    emit failed(message);
  };
  if (pending_->photo != session_.photo() || (!session_.settled() && session_.queue().waiting())) {
    pending_.reset();
    return giveUp("The photo was not saved, since its faces were not finished.");
  }
  if (!session_.settled()) return;
  const Pending job = *std::exchange(pending_, {});
  const PhotoPlan& plan = session_.plan();
  const auto work = [job, plan, results = session_.results(),
                     prior = session_.runner().prior().value_or(findPrior())] {
    return job.write(*job.photo, plan, results, prior);
  };
  const auto done = [this, job, plan](const PhotoReport& report) {
    if (job.photo == session_.photo() && plan == session_.plan()) {
      session_.history().setClean();
      emit saved();
    }
    emit newsChanged("Saved " + toQString(report.output.filename()));
    newsShown_.start(3000);
    QStringList losses;
    std::ranges::transform(report.losses, std::back_inserter(losses), qt);
    if (!losses.isEmpty()) emit remarked("The photo is saved. " + losses.join(' '));
    if (job.then) job.then(report);
  };
  background_.run(work, done, giveUp);
}

}  // namespace dcts::ui
