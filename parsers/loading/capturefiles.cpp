#include "capturefiles.h"

#include "fileinput.h"
#include "load.h"
#include "quantity.h"
#include "tr.h"

#include <QDir>
#include <QRegularExpression>

namespace Layerscope {
namespace {

std::optional<qint64> numberInName(const QString &path, const QRegularExpression &pattern)
{
    const auto match = pattern.match(QFileInfo(path).fileName());
    return match.hasMatch() ? std::optional(match.captured(1).toLongLong()) : std::nullopt;
}

qint64 rankInName(const QString &path)
{
    static const QRegularExpression rank(R"((?:rank[_-]?|TP-)(\d+))");
    return numberInName(path, rank).value_or(0);
}

std::optional<qint64> sizeInName(const QString &path)
{
    static const QRegularExpression size(R"((?:\bbs_|capture_)(\d+))");
    return numberInName(path, size);
}

bool isNamedAsCapture(const QFileInfo &file)
{
    return file.dir().dirName() == captureFolderName || file.fileName().startsWith(u"bs_")
           || file.fileName().startsWith(u"graph_capture_");
}

} // namespace

CaptureFiles::CaptureFiles(QString tracePath, const LoadOptions &options)
    : m_tracePath(std::move(tracePath))
    , m_options(options)
{}

QStringList CaptureFiles::capturesFor(const QList<qint64> &tokens) const
{
    const QFileInfo own(m_tracePath);
    QFileInfoList files;
    for (const QString &path : m_options.openedWith)
        files += QFileInfo(path);
    if (own.isFile() && !m_options.content)
        files += QDir(own.dir().filePath(captureFolderName)).entryInfoList(QDir::Files, QDir::Name);
    QStringList paths;
    QSet<QString> seen = {own.canonicalFilePath()};
    for (const QFileInfo &file : std::as_const(files)) {
        if (isNamedAsCapture(file) && !seen.contains(file.canonicalFilePath())
            && isTraceFile(file.filePath()))
            paths += file.filePath();
        seen += file.canonicalFilePath();
    }
    if (paths.isEmpty())
        return paths;

    // Ranks that share a model's layers capture the same graphs, so the nearest rank will do.
    const auto distance = [this](const QString &path) {
        return std::abs(rankInName(path) - rankInName(m_tracePath));
    };
    paths.removeIf([&, least = distance(std::ranges::min(paths, {}, distance))](
                       const QString &path) { return distance(path) > least; });
    // A folder has dozens of sizes, of which a trace needs few.
    const auto isNeeded = [paths, &tokens](qint64 size) {
        return tokens.isEmpty() || std::ranges::any_of(tokens, [&](qint64 count) {
                   return count <= size && std::ranges::none_of(paths, [&](const QString &other) {
                              return sizeInName(other) >= count && sizeInName(other) < size;
                          });
               });
    };
    QStringList needed = paths;
    needed.removeIf(
        [&](const QString &path) { return sizeInName(path) && !isNeeded(*sizeInName(path)); });
    // One is read all the same, so that the user learns why it does not fit.
    return needed.isEmpty() ? paths.mid(0, 1) : needed;
}

std::vector<LaunchSource> CaptureFiles::sourcesFor(const QList<qint64> &tokens, const Input &trace)
{
    if (m_options.recordsLaunches)
        return {};
    const auto goesOn = [&](double) {
        trace.checkCancelled();
        return true;
    };
    const LoadOptions options{.progress = goesOn,
                              .limits = m_options.limits,
                              .keepsEvents = false,
                              .recordsLaunches = true};
    std::vector<LaunchSource> sources;
    for (const QString &path : isTraceFile(m_options.modelPath) ? QStringList{m_options.modelPath}
                                                                : capturesFor(tokens)) {
        if (!m_read.contains(path))
            m_read[path] = load(path, options).profile;
        trace.checkCancelled();
        for (const Run &run : m_read[path]->runs) {
            if (run.launches && (!run.launches->isEager || path == m_options.modelPath))
                sources.push_back({path, run.launches});
        }
    }
    return sources;
}

void CaptureFiles::takeOutcome(const std::vector<LaunchSource> &sources)
{
    for (const LaunchSource &source : sources) {
        if (source.isUsed && !source.path.isEmpty() && !m_used.contains(source.path))
            m_used += source.path;
    }
}

QString CaptureFiles::reasonToRefuse(const QString &path) const
{
    if (!m_read.contains(path))
        return Tr::tr(
            "this profile replays no CUDA graphs, and only those get their layers from a trace");
    const Profile &file = *m_read[path];
    if (file.runs.empty())
        return file.diagnostics.value(file.diagnostics.size() - 1).cause;
    const LaunchRecord *record = file.runs.front().launches.get();
    if (!record || record->passes.empty() || (record->isEager && path != m_options.modelPath))
        return Tr::tr("it holds no capture of a graph");
    if (record->isEager)
        return Tr::tr(
            "under half of a step’s kernels occur in it equally often, so it is of another "
            "model, batch or build");
    const LaunchRecord::Pass &pass = record->passes.front();
    qsizetype launches = 0;
    for (const LaunchRecord::Graph &graph : pass.graphs)
        launches += std::ssize(graph.kernels);
    return (pass.tokens
                ? Tr::tr("its %1 launches for %2 tokens fit no graph that a step replays, so it "
                         "is of another model, batch or build")
                      .arg(formatCount(launches), formatCount(*pass.tokens))
                : Tr::tr("its %1 launches fit no graph that a step replays, so it is of another "
                         "model, batch or build")
                      .arg(formatCount(launches)));
}

void CaptureFiles::describe(Profile &profile) const
{
    const QString &attached = m_options.modelPath;
    for (const QString &path : m_used) {
        profile.diagnostics += m_read[path]->diagnostics;
        if (path != attached)
            profile.companionPaths += path;
    }
    const bool isAttached = isTraceFile(attached);
    if (isAttached)
        profile.modelPath = attached;
    if (!m_used.isEmpty() || (!isAttached && m_read.isEmpty()))
        return;
    const QString path = isAttached ? attached : m_read.firstKey();
    const QString refusal =
        (isAttached ? Tr::tr("%1 was not attached: %2") : Tr::tr("the capture %1 was not used: %2"))
            .arg(QFileInfo(path).fileName(), reasonToRefuse(path));
    profile.diagnostics += Diagnostic{.path = profile.path, .cause = refusal};
    if (isAttached)
        profile.modelRefusal = refusal;
}

Diagnostic explainCapture(const QString &path, const LoadOptions &options)
{
    const auto mayReplay = [](const QString &other) {
        return !isNamedAsCapture(QFileInfo(other)) && isTraceFile(other);
    };
    if (isNamedAsCapture(QFileInfo(path)) && std::ranges::any_of(options.openedWith, mayReplay))
        return {.path = path,
                .cause = Tr::tr("this capture of CUDA graphs only gives its layers to the traces "
                                "that replay them")};
    return {Diagnostic::Severity::Error,
            path,
            {},
            Tr::tr("this is the capture of CUDA graphs, in which the model does not run; open the "
                   "trace that replays them, and attach this file or keep it in %1/ beside that")
                .arg(captureFolderName)};
}

bool isTraceFile(const QString &path)
{
    return QStringList{"pytorch", "nsys"}.contains(formatOfFile(path));
}

} // namespace Layerscope
