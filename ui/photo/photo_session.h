#pragma once

#include <QUndoStack>

#include "ui/photo/face_queue.h"
#include "ui/support/background.h"

namespace dcts::ui {

/// What a click on the photo does.
struct Tool {
  enum class Kind { Look, AddFace, Align, Hint, DrawShake, Brush };

  Kind kind = Kind::Look;
  QColor colour = {};  ///< of a hint
  double width = 0;    ///< of the brush, on the screen

  bool operator==(const Tool&) const = default;
};

/// The open photo, its plan with undo, and its results. The panels only display this.
class PhotoSession : public QObject {
  Q_OBJECT

 public:
  explicit PhotoSession(Runner& runner);
  ~PhotoSession() override;

  /// Calls `read` off the window's thread. Without a plan, the faces are then sought.
  void open(const QString& name, const std::function<PhotoPointer()>& read,
            const std::optional<PhotoPlan>& plan = {});
  void close();

  /// Null until one is opened.
  const PhotoPointer& photo() const { return work_.photo; }
  const PhotoPlan& plan() const { return work_.plan; }
  /// Whether there is a plan to edit.
  bool ready() const { return work_.photo && !finding_; }
  /// `what` names the change for undo. An Error that `change` throws is reported, and changes nothing.
  void edit(const QString& what, const std::function<void(PhotoPlan&)>& change);
  /// The same for the selected face.
  void editFace(const QString& what, const std::function<void(FacePlan&)>& change);
  QUndoStack& history() { return history_; }
  const QUndoStack& history() const { return history_; }

  std::optional<size_t> selected() const { return selected_; }
  void select(std::optional<size_t> face);
  const Tool& tool() const { return tool_; }
  /// Taking up the tool in hand puts it down.
  void toggleTool(const Tool& tool);

  /// The seeds on offer for the selected face.
  const std::vector<int>& candidates() const { return candidates_; }
  void offerCandidates();

  FaceQueue& queue() { return queue_; }
  /// A face's latest result, which stays until the next one exists.
  const std::optional<FaceResult>& shown(size_t face) const { return shown_.at(face); }
  /// Of those faces that have one.
  std::vector<FaceResult> results() const;
  /// Every face's result follows the plan.
  bool settled() const;
  /// What is under way, or is waited for; empty for nothing.
  QString activity() const;
  const Runner& runner() const { return runner_; }

 signals:
  void changed();
  /// A photo has been read, and then has its plan.
  void arrived();
  void opened();
  void movedOn();
  void selectionChanged();
  void failed(const QString& message);

 private:
  struct Work {
    PhotoPointer photo;
    PhotoPlan plan;

    bool operator==(const Work&) const = default;
  };

  void begin(const PhotoPointer& photo, const std::optional<PhotoPlan>& plan);
  void push(const QString& what, const Work& before, const Work& after);
  void adopt(const Work& work);
  void ask();
  void collect();

  Runner& runner_;
  FaceQueue queue_;
  Work work_;
  QUndoStack history_;
  std::vector<std::optional<FaceResult>> shown_;
  std::optional<size_t> selected_;
  std::vector<int> candidates_;
  Tool tool_;
  QString reading_;  ///< the name of the photo that is being read
  bool finding_ = false;
  std::stop_source search_;
  Background background_;
};

}  // namespace dcts::ui
