#include "ui/explore/extra_faces.h"

#include <QFileInfo>
#include <QMenu>

#include "io/qt_types.h"
#include "jobs/face.h"
#include "ui/explore/form.h"
#include "ui/support/file_filters.h"
#include "ui/theme/icons.h"
#include "ui/widgets/file_dialogs.h"

namespace dcts::ui {

ExtraFaces::ExtraFaces(const Shared& shared)
    : QPushButton(ui::icon("chevron-down"), "1 face"), shared_(shared) {
  setAccessibleName("Faces");
  setToolTip("Scores are averaged over these faces, and get error bars. The grid shows the first.");
  setLook(this, Look::Chooser);
  auto* choices = new QMenu(this);
  choices->addAction("This face &alone", this, [this] { setFaces({}); });
  choices->addAction("With the &sample faces", this, [this] { setFaces(sampleInputs()); });
  choices->addAction("With &pictures of yours…", this, &ExtraFaces::askForPictures);
  connect(this, &QPushButton::clicked, this,
          [this, choices] { choices->popup(mapToGlobal(rect().bottomLeft())); });
}

void ExtraFaces::askForPictures() {
  askToOpenSeveral(this, "Faces to average over", pictureFilter(),
                   [this](const QStringList& paths) { read(paths); });
}

// One at a time, so that a bad file costs only itself.
void ExtraFaces::read(const QStringList& paths) {
  if (size_t(paths.size()) > kMaxFaces)
    return emit failed(QString("Explore averages over %1 faces at most, not %2. \"dcts sweep\" takes more.")
                           .arg(kMaxFaces)
                           .arg(paths.size()));
  const auto faces = std::make_shared<std::vector<InputPointer>>();
  const auto count = [this, faces] {
    if (--pending_ == 0) setFaces(*faces);
  };
  for (const QString& path : paths) {
    ++pending_;
    shared_.files.protect(path);
    background_.run(
        [path] {
          return std::make_shared<const Input>(
              Input{QFileInfo(path).fileName(), {}, {}, loadFace(toPath(path)).image});
        },
        [faces, count](const InputPointer& face) {
          faces->push_back(face);
          count();
        },
        [this, count](const QString& message) {
          emit failed(message);
          count();
        });
  }
  setText("Reading…");
  emit changed();
}

void ExtraFaces::setFaces(std::vector<InputPointer> faces) {
  faces_ = std::move(faces);
  degradedFor_.reset();
  emit changed();
}

std::vector<InputPointer> ExtraFaces::others() const {
  const Problem& problem = shared_.session.scene().problem;
  std::vector<InputPointer> faces = faces_;
  std::erase_if(faces, [&](const InputPointer& face) {
    return problem.imported() != nullptr || face->face == problem.input->face;
  });
  return faces;
}

bool ExtraFaces::addTo(SweepPlan& plan) {
  if (pending_ > 0) return false;
  const Problem& problem = shared_.session.scene().problem;
  const std::vector<InputPointer> faces = others();
  setEnabled(problem.imported() == nullptr);
  setText(faces.empty() ? "1 face" : QString("%1 faces").arg(faces.size() + 1));
  if (faces.empty()) return true;
  if (degradedFor_ == problem) {
    plan.inputs.insert(plan.inputs.end(), degraded_.begin(), degraded_.end());
    return true;
  }

  const auto degradeAll = [faces, problem] {
    std::vector<SweepInput> inputs;
    for (const InputPointer& face : faces) {
      Problem same = problem;
      same.input = face;
      inputs.push_back({face->name.toStdString(), measurementOf(same), same.seed});
    }
    return inputs;
  };
  const auto done = [this, problem, chosen = faces_](std::vector<SweepInput> inputs) {
    --pending_;
    degraded_ = std::move(inputs);
    if (chosen == faces_) degradedFor_ = problem;
    emit changed();
  };
  ++pending_;
  background_.run(degradeAll, done, [this](const QString& message) {
    --pending_;
    emit failed(message);
    setFaces({});
  });
  return false;
}

}  // namespace dcts::ui
