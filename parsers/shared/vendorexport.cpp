#include "vendorexport.h"

#include "fileinput.h"
#include "text.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <csignal>
#include <filesystem>
#include <sys/prctl.h>
#include <unistd.h>

namespace Layerscope {
namespace {

constexpr double exportShare = 0.8; // Of the progress.
constexpr int keptDays = 14;

// Exports hold host names and environment variables, so only their owner may enter it.
QDir exportFolder()
{
    const QString path = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
                         + "/layerscope/exports";
    if (!QDir().mkpath(path)
        || !QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
        throw ParseError(
            Tr::tr("the report cannot be exported, since %1 cannot be written").arg(path));
    return path;
}

void removeOldExports(const QDir &folder)
{
    for (const QFileInfo &entry :
         folder.entryInfoList(QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot)) {
        if (entry.lastModified().daysTo(QDateTime::currentDateTime()) < keptDays)
            continue;
        std::error_code ignored;
        std::filesystem::remove_all(entry.filesystemFilePath(), ignored);
    }
}

// It changes with the file.
QString cacheName(const QFileInfo &report)
{
    const QString identity =
        QString("%1 %2 ").arg(report.size()).arg(report.lastModified().toMSecsSinceEpoch())
        + report.canonicalFilePath();
    return QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).toHex().left(32);
}

void offerReport(Input &report, const QString &path)
{
    if (report.isStoredAsIs() && QFile::link(QFileInfo(report.path()).canonicalFilePath(), path))
        return;
    QFile copy(path);
    bool isWritten = copy.open(QIODevice::WriteOnly);
    for (QByteArray chunk; isWritten && report.appendChunk(chunk); chunk.clear())
        isWritten = copy.write(chunk) == chunk.size();
    if (!isWritten || !copy.flush())
        throw ParseError(
            Tr::tr("the report cannot be unpacked for its export: %1").arg(copy.errorString()));
}

// Returns the end of what the process printed.
QByteArray awaitProcess(QProcess &process, const Input &report)
{
    // NVIDIA's commands are scripts that start the real program, so the whole group must end.
    const auto stopGroup = qScopeGuard([&] {
        if (process.processId() > 0) {
            kill(-pid_t(process.processId()), SIGKILL);
            process.waitForFinished();
        }
    });
    static const QRegularExpression lastPercentage(R"((\d{1,3})%\D*$)");
    QByteArray output;
    do {
        const int percent = lastPercentage.match(QString::fromLatin1(output)).captured(1).toInt();
        report.reportProgress(exportShare * std::min(percent, 100) / 100);
        process.waitForFinished(20);
        output =
            (output + process.readAllStandardOutput() + process.readAllStandardError()).right(2000);
    } while (process.state() != QProcess::NotRunning);
    return output;
}

void runExport(const VendorExport &vendor, const QString &program, const QDir &folder,
               const Input &report)
{
    QFile result(folder.filePath(vendor.exportName));
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.setStandardInputFile(QProcess::nullDevice());
    if (vendor.printsExport)
        process.setStandardOutputFile(result.fileName());
    process.setChildProcessModifier([] {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL); // In a group of its own, it gets no Ctrl+C.
    });
    process.start(program, vendor.arguments);
    if (!process.waitForStarted())
        throw ParseError(Tr::tr("%1 cannot be started: %2").arg(program, process.errorString()));
    QByteArray output = awaitProcess(process, report);
    if (process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0
        && result.size() > 0)
        return;
    if (vendor.printsExport && result.open(QIODevice::ReadOnly))
        output += result.read(300);
    throw ParseError(
        Tr::tr("%1 could not export the report, which may be damaged or of a newer release: %2")
            .arg(vendor.program, plainText(output).simplified().right(300)));
}

} // namespace

Match VendorExport::match() const
{
    return QStandardPaths::findExecutable(program).isEmpty() ? Match::LastResort : Match::Likely;
}

bool VendorExport::read(Input &report, const std::function<void(Input &)> &take) const
{
    const QString executable = QStandardPaths::findExecutable(program);
    if (executable.isEmpty())
        return false;
    const QDir cache = exportFolder();
    removeOldExports(cache);
    // A pipe or pasted text cannot be known again, so its export ends with this folder.
    const QTemporaryDir work(cache.filePath("work"));
    if (!work.isValid())
        throw ParseError(Tr::tr("the report cannot be exported: %1").arg(work.errorString()));
    QString path =
        report.isStoredAsIs() ? cache.filePath(cacheName(QFileInfo(report.path()))) : QString();
    if (!QFileInfo::exists(path)) {
        offerReport(report, work.filePath(reportName));
        runExport(*this, executable, work.path(), report);
        if (path.isEmpty() || !QFile::rename(work.filePath(exportName), path))
            path = work.filePath(exportName);
    }

    const auto followProgress = [&](double fraction) {
        report.reportProgress(exportShare + (1 - exportShare) * fraction);
        return true;
    };
    FileInput input(path, {.progress = followProgress,
                           .limits = report.limits(),
                           .keepsEvents = report.keepsEvents()});
    // Places in the export would mean nothing in the report.
    const auto passOnProblems = qScopeGuard([&] {
        for (const Diagnostic &problem : input.diagnostics()) {
            for (qint64 count = 0; count < problem.count; ++count) {
                if (problem.severity == Diagnostic::Severity::Warning)
                    report.warn(problem.cause);
                else
                    report.reportLoss(problem.cause);
            }
        }
    });
    take(input);
    return true;
}

} // namespace Layerscope
