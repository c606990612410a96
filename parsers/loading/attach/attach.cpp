#include "attach.h"

#include "dataflow.h"

#include "load.h"
#include "modelfit.h"
#include "nodematching.h"
#include "quantity.h"
#include "rowfilling.h"

#include <QFileInfo>

namespace Layerscope {
namespace {

bool isTimedNetwork(const Run &run)
{
    return run.kind == RunKind::Network
           && std::ranges::any_of(run.layers, [](const Layer &row) { return row.timeS > 0; });
}

// For a model that was exported with a fixed batch, and run with another.
Run withBatchScaled(Run model, qint64 from, qint64 to)
{
    QSet<QString> activations;
    ProfileBuilder pool;
    for (Layer &node : model.layers) {
        activations += node.inputs.value(0).name;
        for (const Tensor &output : std::as_const(node.outputs))
            activations += output.name;
        for (QList<Tensor> *tensors : {&node.inputs, &node.outputs}) {
            for (Tensor &tensor : *tensors) {
                if (activations.contains(tensor.name) && tensor.shape
                    && tensor.shape->value(0) == from)
                    tensor.shape->first() = to;
            }
        }
        if (!node.workload)
            continue;
        Workload workload = *node.workload;
        const auto scale = [=](std::optional<qint64> &batch) {
            batch = batch && *batch % from == 0 ? elementCount({*batch / from, to}) : std::nullopt;
        };
        scale(workload.batch);
        for (WorkloadPart &part : workload.geometry.parts)
            scale(part.workload.batch);
        node.workload = pool.intern(workload);
    }
    return model;
}

QString matchNote(const QString &fileName, const MatchedTime &time)
{
    QString note = Tr::tr("Rows with %1 of the time are matched to nodes of %2")
                       .arg(formatShare(time.matchedS / time.allS), fileName);
    if (time.conversionsS > 0)
        note += Tr::tr("; conversions that the runtime added have %1")
                    .arg(formatShare(time.conversionsS / time.allS));
    return note + '.';
}

class Attacher
{
public:
    Attacher(Profile &profile, const LoadOptions &options, const ParserRegistry &registry)
        : m_profile(profile)
        , m_options(options)
        , m_registry(registry)
        , m_fileName(QFileInfo(options.modelPath).fileName())
    {}

    // Returns why the model does not fit.
    QString attachTo(Run &run)
    {
        const std::optional<qint64> batch = run.conditions.batch();
        const ProfilePtr file = modelAt(batch);
        if (file->runs.empty())
            return file->diagnostics.value(file->diagnostics.size() - 1).cause;
        std::shared_ptr<const Run> model(file, &file->runs.front());
        if (!Dataflow::hasEdges(model->layers))
            return Tr::tr("it has no graph; attach a model, such as an ONNX file");
        const std::optional<qint64> ownBatch = model->conditions.batch();
        const bool isScaled = batch && ownBatch && batch != ownBatch;
        if (isScaled)
            model = std::make_shared<const Run>(withBatchScaled(*model, *ownBatch, *batch));

        Attachment attachment{model, matchNodes(run.layers, model->layers)};
        if (QString reason = reasonForMisfit(run, attachment, m_profile.isComplete());
            !reason.isEmpty())
            return reason;
        const MatchedTime time(run, attachment);
        attachment.share = time.matchedS / time.allS;
        fillRows(run, attachment);
        run.attachment = std::make_shared<const Attachment>(std::move(attachment));
        run.notes += matchNote(m_fileName, time);
        if (isScaled)
            run.notes += Tr::tr("The model has batch %1; its shapes were scaled to batch %2.")
                             .arg(formatCount(*ownBatch), formatCount(*batch));
        for (const QString &note : model->notes)
            run.addNote(note);
        if (!batch)
            run.conditions.setBatch(ownBatch, Origin::Inferred);
        return {};
    }

    // So that the model's open sizes can be given as the profile's import settings.
    void adoptSettingsAndProblems()
    {
        const Profile &model = *m_models.first();
        m_profile.diagnostics += model.diagnostics;
        for (Setting setting : model.settings) {
            setting.value = m_options.settings.value(setting.key);
            m_profile.settings += setting;
        }
    }

private:
    // Throws Cancelled.
    ProfilePtr modelAt(std::optional<qint64> batch)
    {
        ProfilePtr &model = m_models[batch.value_or(0)];
        if (model)
            return model;
        LoadOptions options{.settings = m_options.settings,
                            .progress = m_options.progress,
                            .limits = m_options.limits,
                            .keepsEvents = false};
        if (batch)
            options.settings["batch"] = QString::number(*batch);
        const LoadResult result = load(m_options.modelPath, options, m_registry);
        if (result.outcome == Outcome::Cancelled)
            throw Cancelled();
        return model = result.profile;
    }

    Profile &m_profile;
    const LoadOptions &m_options;
    const ParserRegistry &m_registry;
    const QString m_fileName;
    QMap<qint64, ProfilePtr> m_models; // By batch, with 0 for an unknown one.
};

} // namespace

bool attachModel(Profile &profile, const LoadOptions &options, const ParserRegistry &registry)
{
    // A file that cannot be read now keeps its model for when it can.
    if (!profile.runs.empty() && std::ranges::none_of(profile.runs, isTimedNetwork))
        return true;
    profile.modelPath = options.modelPath;
    Attacher attacher(profile, options, registry);
    QString reason;
    try {
        for (Run &run : profile.runs) {
            if (QString own = isTimedNetwork(run) ? attacher.attachTo(run) : QString();
                !own.isEmpty())
                reason = std::move(own);
        }
    } catch (const Cancelled &) {
        return false;
    }

    const QString name = QFileInfo(options.modelPath).fileName();
    if (std::ranges::any_of(profile.runs,
                            [](const Run &run) { return run.attachment != nullptr; })) {
        attacher.adoptSettingsAndProblems();
        if (!reason.isEmpty())
            profile.diagnostics += Diagnostic{
                .path = profile.path,
                .cause = Tr::tr("%1 is not attached to every run: %2").arg(name, reason)};
    } else if (!reason.isEmpty()) {
        profile.modelRefusal = Tr::tr("%1 was not attached: %2").arg(name, reason);
        profile.diagnostics += Diagnostic{.path = profile.path, .cause = profile.modelRefusal};
    }
    return true;
}

bool isModelFile(const QString &path)
{
    return QStringList{"onnx", "paddle"}.contains(formatOfFile(path));
}

} // namespace Layerscope
