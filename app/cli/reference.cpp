#include "cli/reference.h"

#include <QRegularExpression>
#include <QStringList>

#include "base/error.h"

namespace dcts {
namespace {

struct NamedCommand {
  std::string name;  ///< as typed, such as "dcts models get"
  const CLI::App* app;
};

/// `app` and all that is below it, each parent first.
std::vector<NamedCommand> commandsBelow(const CLI::App& app, const std::string& name) {
  std::vector<NamedCommand> all{{name, &app}};
  for (const CLI::App* child : app.get_subcommands({}))
    std::ranges::move(commandsBelow(*child, name + " " + child->get_name()), std::back_inserter(all));
  return all;
}

std::string roff(const std::string& plain) {
  QString escaped = QString::fromStdString(plain).replace('\\', "\\e").replace('-', "\\-");
  return escaped.replace(QRegularExpression("^([.'])", QRegularExpression::MultilineOption), "\\&\\1")
      .toStdString();
}

void describeInRoff(const NamedCommand& command) {
  std::cout << ".SS " << command.name << '\n' << roff(command.app->get_description()) << '\n';
  for (const CLI::Option* option : command.app->get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    const std::string value = CLI::Formatter().make_option_opts(option);
    std::cout << ".TP\n\\fB" << roff(option->get_name(true, true)) << "\\fR" << roff(value) << '\n'
              << roff(option->get_description()) << '\n';
  }
  if (const std::string footer = command.app->get_footer(); !footer.empty())
    std::cout << ".PP\n.nf\n" << roff(footer) << "\n.fi\n";
}

void printManual(const std::vector<NamedCommand>& commands) {
  std::cout << R"(.\" -*- coding: UTF-8 -*-
.TH DCTS 1 "" "DCTS Studio )" DCTS_VERSION R"("
.ad l
.nh
.SH NAME
dcts, dcts-studio \- restore faces with a diffusion prior
.SH SYNOPSIS
\fBdcts\fR COMMAND [FLAGS]
.br
\fBdcts\-studio\fR [FILE]
.SH DESCRIPTION
\fBdcts\-studio\fR opens the window, on a photo, a folder, a measurement or a project.
\fBdcts\fR is the command line.
.SH COMMANDS
)";
  for (const NamedCommand& command : commands) describeInRoff(command);
}

/// Arms of a `case` over "COMMAND:PREVIOUS WORD:THIS WORD": a flag's choices, the flags, the subcommands.
std::string completionArms(const NamedCommand& command) {
  static const QRegularExpression kChoices(R"(^[a-z0-9-]+(\|[a-z0-9-]+)+$)");
  std::string arms, flags, children;
  for (const CLI::Option* option : command.app->get_options()) {
    if (option->get_group().empty()) continue;
    QString type = QString::fromStdString(option->get_type_name());
    const std::string choices = kChoices.match(type).hasMatch() ? type.replace('|', ' ').toStdString() : "";
    for (const std::string& flag : option->get_lnames()) {
      flags += " --" + flag;
      if (!choices.empty())
        arms += text("    '", command.name, ":--", flag, ":'*) words='", choices, "' ;;\n");
    }
  }
  arms += text("    '", command.name, ":'*:-*) words='", flags, "' ;;\n");
  for (const CLI::App* child : command.app->get_subcommands({})) children += " " + child->get_name();
  return children.empty() ? arms : arms + text("    '", command.name, ":'*) words='", children, "' ;;\n");
}

void printCompletion(const std::vector<NamedCommand>& commands) {
  std::string names, arms;
  for (const NamedCommand& command : commands) {
    names += text(names.empty() ? "'" : "|'", command.name, "'");
    arms += completionArms(command);
  }
  std::cout << R"bash(# Bash completion, made by "dcts --completion". Where no word fits, file names complete.
_dcts() {
  local command=dcts word words=
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$command $word" in )bash"
            << names << R"bash() command+=" $word" ;; esac
  done
  case "$command:$3:$2" in
)bash" << arms
            << R"bash(  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _dcts dcts
)bash";
}

}  // namespace

void addReferenceFlags(CLI::App& app) {
  const auto printing = [&app](auto print) {
    return [&app, print] {
      print(commandsBelow(app, app.get_name()));
      throw CLI::Success();
    };
  };
  app.add_flag_callback("--manual", printing(printManual), "Print the manual page, in roff, and exit");
  app.add_flag_callback("--completion", printing(printCompletion), "Print the completion for Bash and exit");
}

}  // namespace dcts
