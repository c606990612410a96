#include "testing.h"

#include "resources.h"
#include "workloadtext.h"
#include "workspace.h"

#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>

namespace Layerscope::Testing {

bool isNear(std::optional<double> actual, double expected)
{
    return actual && std::abs(*actual - expected) <= 1e-4 * std::abs(expected);
}

QString describeMiss(std::optional<double> actual, double expected)
{
    return QString("got %1, expected %2")
        .arg(actual ? QString::number(*actual, 'g', 9) : "nothing")
        .arg(expected, 0, 'g', 9);
}

QString fixturePath(const QString &name)
{
    return QStringLiteral(FIXTURES "/") + name;
}

QByteArray readFile(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("cannot read %s", qPrintable(path));
    return file.readAll();
}

QString scratchPath(const QString &name)
{
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

QString writeScratch(const QString &name, const QByteArray &content)
{
    QFile file(scratchPath(name));
    QDir().mkpath(QFileInfo(file).path());
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        qFatal("cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

QString folderOfJsonFixtures(const QString &name)
{
    const QFileInfoList files = QDir(fixturePath(name)).entryInfoList({"*.json"});
    for (const QFileInfo &file : files)
        writeScratch(name + '/' + file.fileName(), readFile(file.filePath()));
    return scratchPath(name);
}

ProfilePtr loadFixture(const QString &name, const LoadOptions &options)
{
    ProfilePtr profile = load(fixturePath(name), options).profile;
    if (profile->runs.empty())
        qFatal("%s", qPrintable(problemsOf(profile)));
    return profile;
}

LoadResult loadText(const QByteArray &content, const LoadOptions &options)
{
    // Each in a folder of its own, so that it has no companions and replaces no other profile.
    static int count = 0;
    return load(writeScratch(QString("text%1/data").arg(++count), content), options);
}

QString problemsOf(const ProfilePtr &profile)
{
    QStringList lines;
    for (const Diagnostic &diagnostic : profile->diagnostics)
        lines += diagnostic.text();
    return lines.join(u'\n');
}

RunViews runsOf(const QList<ProfilePtr> &profiles)
{
    Workspace workspace;
    for (const ProfilePtr &profile : profiles)
        workspace.add(profile);
    if (workspace.runs().isEmpty())
        qFatal("%s", qPrintable(problemsOf(profiles.first())));
    return workspace.runs();
}

RunViews runsWithPeaks(const ProfilePtr &profile)
{
    Workspace workspace;
    workspace.loadPeaks(builtInPeaksPath(), scratchPath("no-peaks.json"));
    workspace.add(profile);
    return workspace.runs();
}

RunViews fixtureRuns(const QStringList &names)
{
    QList<ProfilePtr> profiles;
    for (const QString &name : names)
        profiles += loadFixture(name);
    return runsOf(profiles);
}

RunViews sheetRuns(const QByteArray &csv)
{
    return runsOf({loadText(csv).profile});
}

Answer answerOn(const QString &view, const RunViews &runs, const QVariantMap &state)
{
    return findView(view)->answer({.runs = runs, .openRuns = runs, .current = runs.first()}, state);
}

QString geometryOf(const Layer &layer)
{
    return layer.workload ? spellGeometry(layer.workload->geometry) : "none";
}

QJsonObject ProgramResult::json() const
{
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

static QString programFolder()
{
    return QCoreApplication::applicationDirPath() + "/../bin";
}

static ProgramResult run(const QString &program, const QStringList &arguments,
                         const QByteArray &input)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    environment.insert("PATH", programFolder() + QDir::listSeparator() + environment.value("PATH"));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    process.write(input);
    process.closeWriteChannel();
    const bool hasExited =
        process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {hasExited ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

ProgramResult runProgram(const QStringList &arguments, const QByteArray &input)
{
    return run(programFolder() + "/layerscope", arguments, input);
}

ProgramResult runShell(const QString &script)
{
    return run("bash", {"-euo", "pipefail", "-c", "cd '" + scratchPath({}) + "'\n" + script}, {});
}

} // namespace Layerscope::Testing
