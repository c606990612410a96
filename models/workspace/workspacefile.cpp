#include "workspacefile.h"

#include "record.h"
#include "tr.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace Layerscope {
namespace {

constexpr int version = 1;
constexpr char versionKey[] = "layerscope_workspace";

bool isSample(const QString &path)
{
    return path.startsWith(u":/");
}

// Of the file itself, if the path is a link.
QDir folderOf(const QString &path)
{
    const QFileInfo file(path);
    return QFileInfo(file.isSymLink() ? file.symLinkTarget() : path).absoluteDir();
}

class Writer
{
public:
    Writer(const SavedWorkspace &workspace, const QString &path)
        : m_workspace(workspace)
        , m_folder(folderOf(path))
    {
        for (const SavedFile &file : workspace.files) {
            for (const SavedRun &run : file.runs) {
                m_numbers.insert(run.id, int(m_numbers.size()));
                if (run.isClosed)
                    m_closed += run.id;
            }
        }
    }

    Record write() const
    {
        QVariantList files;
        for (const SavedFile &file : m_workspace.files)
            files += toVariant(recordOf(file));
        const ViewState &view = m_workspace.view;
        Record views;
        for (const auto &[name, state] : view.views.asKeyValueRange())
            views += Field(name, stored(state));
        QVariantList layers;
        for (const auto &[position, name] : view.selection.layers)
            layers += toVariant({{"position", position}, {"name", name}});
        QVariantList devices;
        for (const auto &[name, device] : m_workspace.devices.asKeyValueRange())
            devices += toVariant(recordOf(name, device));
        return {{versionKey, version},
                {"files", files},
                {"devices", devices},
                {"baseline", numberOf(m_workspace.baseline)},
                {"selection", Record{{"run", numberOf(view.selection.run)},
                                     {"layers", layers},
                                     {"anchor", numberOf(view.anchor)}}},
                {"front", view.front},
                {"views", views}};
    }

private:
    QVariant numberOf(RunId run) const
    {
        return m_numbers.contains(run) && !m_closed.contains(run) ? m_numbers[run] : QVariant();
    }

    QString relative(const QString &path) const
    {
        return isSample(path) ? path
                              : m_folder.relativeFilePath(QFileInfo(path).absoluteFilePath());
    }

    Record recordOf(const SavedFile &file) const
    {
        Record settings;
        for (const auto &[key, value] : file.source.settings.asKeyValueRange())
            settings += Field(key, value);
        QStringList companions;
        for (const QString &path : file.source.companionPaths)
            companions += relative(path);
        QVariantList runs;
        for (const SavedRun &run : file.runs)
            runs += toVariant(recordOf(run));
        Record record = {
            {"path", file.source.pastedText ? file.source.path : relative(file.source.path)},
            {"format", orNull(file.source.format)},
            {"settings", settings},
            {"companions", companions},
            {"runs", runs}};
        if (!file.source.modelPath.isEmpty())
            record += Field("attached_model", relative(file.source.modelPath));
        if (file.source.pastedText)
            record += Field("text", QString::fromUtf8(*file.source.pastedText));
        return record;
    }

    Record recordOf(const SavedRun &run) const
    {
        Record asRead = {{"variant", orNull(run.variant)}};
        for (const Condition condition : SavedRun::identifyingConditions)
            asRead += Field(conditionKey(condition), orNull(run.asRead[condition]));
        Record corrections;
        for (const auto &[condition, value] : run.corrections.asKeyValueRange())
            corrections += Field(conditionKey(condition), value);
        return {{"id", m_numbers[run.id]},
                {"as_read", asRead},
                {"corrections", corrections},
                {"ticked", run.isTicked},
                {"closed", run.isClosed},
                {"name", orNull(run.name)},
                {"color", run.color ? colorText(*run.color) : QVariant()},
                {"style", run.style}};
    }

    static Record recordOf(const QString &name, const SavedDevice &device)
    {
        Record record = {
            {"name", name}, {"price", device.costs.price}, {"watts", device.costs.watts}};
        for (const Peak peak : allPeaks) {
            if (device.peaks && (*device.peaks)[peak])
                record += Field(peakKey(peak), *(*device.peaks)[peak] / peakScale(peak));
        }
        return record;
    }

    // Of a view's state, or a part of it.
    QVariant stored(const QVariant &value) const
    {
        if (value.metaType() == QMetaType::fromType<RunId>())
            return toVariant({{"run", numberOf(value.value<RunId>())}});
        if (value.typeId() == QMetaType::QVariantList) {
            QVariantList list = value.toList();
            for (QVariant &element : list)
                element = stored(element);
            return list;
        }
        if (value.typeId() != QMetaType::QVariantMap)
            return value;
        Record record;
        const QVariantMap map = value.toMap();
        for (const auto &[key, member] : map.asKeyValueRange())
            record += Field(key, stored(member));
        return toVariant(record);
    }

    const SavedWorkspace &m_workspace;
    QDir m_folder;
    QMap<RunId, int> m_numbers;
    QList<RunId> m_closed;
};

class Reader
{
public:
    Reader(const QString &path, RunId firstId)
        : m_folder(folderOf(path))
        , m_nextId(int(firstId))
    {}

    WorkspaceFile read(const QJsonObject &root)
    {
        if (root[versionKey].toDouble() > version)
            return {.error = Tr::tr("this workspace is from a newer Layerscope: its format is "
                                    "version %1, and this one reads up to %2")
                                 .arg(root[versionKey].toDouble())
                                 .arg(version)};
        if (root[versionKey].toInt() < 1 || !root["files"].isArray())
            return {
                .error =
                    Tr::tr("this is not a workspace: it lacks “%1” or “files”").arg(versionKey)};
        QSet<QString> names;
        for (const QJsonValue file : root["files"].toArray()) {
            const QString beside =
                m_folder.absoluteFilePath(QFileInfo(file["path"].toString()).fileName());
            (names.contains(beside) ? m_ambiguous : names) += beside;
        }

        SavedWorkspace workspace;
        for (const QJsonValueConstRef file : root["files"].toArray()) {
            workspace.files += fileOf(file.toObject());
            if (!m_error.isEmpty())
                return {.error = Tr::tr("file %1 of the workspace: %2")
                                     .arg(workspace.files.size())
                                     .arg(m_error)};
        }
        for (const QJsonValue device : root["devices"].toArray())
            workspace.devices[device["name"].toString()] = deviceOf(device);
        workspace.baseline = idOf(root["baseline"]);
        workspace.view = {root["front"].toString(),
                          {idOf(root["selection"]["run"])},
                          idOf(root["selection"]["anchor"])};
        for (const QJsonValue layer : root["selection"]["layers"].toArray())
            workspace.view.selection.layers.emplace_back(layer["position"].toInt(),
                                                         layer["name"].toString());
        const QJsonObject views = root["views"].toObject();
        for (const QString &name : views.keys())
            workspace.view.views[name] = restored(views[name]).toMap();
        return {workspace};
    }

private:
    RunId idOf(const QJsonValue &number) const
    {
        return number.isDouble() ? m_ids.value(number.toInt(), RunId::None) : RunId::None;
    }

    QString resolved(const QString &path) const
    {
        if (isSample(path))
            return path;
        QString saved = QDir::cleanPath(m_folder.absoluteFilePath(path));
        // A workspace that was moved by itself may now lie beside its profiles, or their folder.
        QStringList parts = path.split(u'/', Qt::SkipEmptyParts);
        parts.removeAll("..");
        for (; !QFileInfo::exists(saved) && !parts.isEmpty(); parts.removeFirst()) {
            if (const QString beside = m_folder.absoluteFilePath(parts.join(u'/'));
                QFileInfo(beside).isFile() && !m_ambiguous.contains(beside))
                return beside;
        }
        return saved;
    }

    SavedFile fileOf(const QJsonObject &entry)
    {
        SavedFile file{{entry["path"].toString(), entry["format"].toString()}};
        if (file.source.path.isEmpty())
            m_error = Tr::tr("it has no “path”");
        if (entry["text"].isString())
            file.source.pastedText = entry["text"].toString().toUtf8();
        else
            file.source.path = resolved(file.source.path);
        const QVariantMap settings = entry["settings"].toObject().toVariantMap();
        for (const auto &[key, value] : settings.asKeyValueRange())
            file.source.settings.insert(key, value.toString());
        for (const QJsonValueConstRef companion : entry["companions"].toArray())
            file.source.companionPaths += resolved(companion.toString());
        if (const QString model = entry["attached_model"].toString(); !model.isEmpty())
            file.source.modelPath = resolved(model);
        for (const QJsonValueConstRef run : entry["runs"].toArray())
            file.runs += runOf(run.toObject());
        return file;
    }

    SavedRun runOf(const QJsonObject &entry)
    {
        SavedRun run{.id = RunId(m_nextId++),
                     .variant = entry["as_read"]["variant"].toString(),
                     .isTicked = entry["ticked"].toBool(true),
                     .isClosed = entry["closed"].toBool(),
                     .name = entry["name"].toString(),
                     .color = parseColor(entry["color"].toString()),
                     .style = std::clamp(entry["style"].toInt(-1), -1, 1 << 20)};
        m_ids.insert(entry["id"].toInt(-1), run.id);
        for (const Condition condition : SavedRun::identifyingConditions)
            run.asRead.set(condition,
                           entry["as_read"][conditionKey(condition)].toVariant().toString());
        const QVariantMap corrections = entry["corrections"].toObject().toVariantMap();
        for (const auto &[key, value] : corrections.asKeyValueRange()) {
            const auto condition = conditionFromKey(key);
            if (const auto text =
                    condition ? normalizedCondition(*condition, value.toString()) : std::nullopt)
                run.corrections.insert(*condition, *text);
            else
                m_error = Tr::tr("“%1” cannot be corrected to “%2”").arg(key, value.toString());
        }
        return run;
    }

    static SavedDevice deviceOf(const QJsonValue &entry)
    {
        const auto positive = [&](const QString &key, double scale = 1) {
            return entry[key].toDouble() > 0 ? std::optional(entry[key].toDouble() * scale)
                                             : std::nullopt;
        };
        SavedDevice device{.costs = {positive("price"), positive("watts")}};
        DevicePeaks peaks{entry["name"].toString()};
        for (const Peak peak : allPeaks)
            peaks[peak] = positive(peakKey(peak), peakScale(peak));
        if (peaks.rates != DevicePeaks().rates)
            device.peaks = peaks;
        return device;
    }

    // Of a view's state, or a part of it.
    QVariant restored(const QJsonValue &value) const
    {
        if (value.isArray()) {
            QVariantList list;
            for (const QJsonValue element : value.toArray())
                list += restored(element);
            return list;
        }
        if (!value.isObject())
            return value.isNull() ? QVariant() : value.toVariant();
        const QStringList keys = value.toObject().keys();
        if (keys == QStringList{"run"} && !value["run"].isBool())
            return QVariant::fromValue(idOf(value["run"]));
        QVariantMap map;
        for (const QString &key : keys)
            map[key] = restored(value[key]);
        return map;
    }

    QDir m_folder;
    int m_nextId;
    QHash<int, RunId> m_ids;
    QSet<QString>
        m_ambiguous; // Paths beside the workspace that could stand for several of its files.
    QString m_error;
};

WorkspaceFile parse(const QString &path, RunId firstId)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {.error = Tr::tr("cannot open: %1").arg(file.errorString())};
    const QByteArray text = file.readAll();
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(text, &error);
    if (document.isNull())
        return {.error = Tr::tr("the workspace is damaged at line %1: %2")
                             .arg(text.left(error.offset).count('\n') + 1)
                             .arg(error.errorString())};
    return Reader(path, firstId).read(document.object());
}

} // namespace

bool WorkspaceFile::isAt(const QString &path)
{
    const QFileInfo info(path);
    // Looking into a pipe would use it up.
    QFile file(path);
    return (info.suffix() == QLatin1String(suffix) && !info.isDir())
           || (info.isFile() && file.open(QIODevice::ReadOnly)
               && file.read(256).contains('"' + QByteArray(versionKey) + '"'));
}

WorkspaceFile WorkspaceFile::read(const QString &path, RunId firstId)
{
    WorkspaceFile file = parse(path, firstId);
    if (!file.error.isEmpty())
        file.error.prepend(path + ": ");
    return file;
}

QByteArray WorkspaceFile::write(const SavedWorkspace &workspace, const QString &path)
{
    return toJson(Writer(workspace, path).write());
}

} // namespace Layerscope
