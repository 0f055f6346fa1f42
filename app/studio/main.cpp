#include <QApplication>
#include <QCommandLineParser>
#include <clocale>

#include "io/fonts.h"
#include "io/qt_types.h"
#include "ui/main_window.h"

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  std::setlocale(LC_NUMERIC, "C");  // Qt has applied the user's locale, which may have a decimal comma
  QApplication::setOrganizationName("dcts");
  QApplication::setApplicationName("dcts-studio");
  QApplication::setApplicationVersion(DCTS_VERSION);
  QApplication::setDesktopFileName("dcts-studio");

  QCommandLineParser parser;
  parser.setApplicationDescription("Restores faces with a diffusion prior, and shows how.");
  parser.addPositionalArgument("FILE", "A photo, a folder, a measurement or a project.", "[FILE]");
  parser.addHelpOption();
  parser.addVersionOption();
  QStringList arguments;  // QApplication::arguments() replaces bytes that are not UTF-8
  for (int i = 0; i < argc; ++i) arguments << dcts::toQString(argv[i]);
  parser.process(arguments);

  dcts::addBundledFonts();
  dcts::ui::MainWindow window(parser.positionalArguments().value(0));
  window.show();
  return QApplication::exec();
}
