#include "command_test.h"

namespace dcts {
namespace {

using Locales = CommandTest;

TEST_F(Locales, NumbersHaveADecimalPointInEveryLocale) {
  ASSERT_EQ(QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", toQString(at("de_DE"))}), 0);
  succeed("degrade face.png --task sr --noise 0.25 -o expected.npy");
  qputenv("LOCPATH", at("").c_str());
  qputenv("LC_ALL", "de_DE");
  succeed("degrade face.png --task sr --noise 0.25 -o actual.npy");
  qunsetenv("LC_ALL");
  qunsetenv("LOCPATH");
  EXPECT_EQ(array("actual.npy"), array("expected.npy"));
}

TEST_F(Locales, InputNamesNeedNotBeUtf8) {
  fs::create_directory(at("faces"));
  fs::copy_file(at("face.png"), at("faces/Zo\xeb.png"));
  const std::string command = "evaluate faces --task sr --outer-steps 2 --inner-steps 1 -o scores";
  succeed(command);
  const std::string scores = readFile(at("scores/scores.csv"));
  succeed(command);  // resumes
  EXPECT_EQ(readFile(at("scores/scores.csv")), scores);
}

}  // namespace
}  // namespace dcts
