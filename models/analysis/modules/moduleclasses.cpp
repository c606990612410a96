#include "moduleclasses.h"

#include "figures.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

const QRegularExpression &instanceName()
{
    static const QRegularExpression pattern(R"((?:^|/)([A-Z_]\w*)_\d+(?=/|$))");
    return pattern;
}

bool allNameInstances(const RunView &run)
{
    QSet<QString> checked{QString()};
    for (const Layer &layer : run.layers()) {
        if (checked.contains(layer.module))
            continue;
        if (!layer.module.contains(instanceName()))
            return false;
        checked.insert(layer.module);
    }
    return true;
}

} // namespace

QString moduleOfBothPasses(const Layer &layer)
{
    const QString root = layer.phase == Phase::Forward || layer.phase == Phase::Backward
                             ? phaseKey(layer.phase) + '/'
                             : QString();
    return !root.isEmpty() && layer.module.startsWith(root) && layer.module.contains(instanceName())
               ? layer.module.sliced(root.size())
               : layer.module;
}

ModuleClasses::ModuleClasses(const RunView &run, const QList<int> &layers)
{
    // A PyTorch trace without stacks has only annotations in its paths, which are no modules.
    m_pathsNameClasses = run.conditions[Condition::Runtime] == u"PyTorch" || allNameInstances(run);
    const bool isTimed = run.hasTimes();
    for (const int index : layers) {
        const Layer &layer = run.layers()[index];
        add(layer, index, (isTimed ? layer.timeS : figuresOf(run, layer).flops).value_or(0));
    }

    const QSet<QString> skipped = wrappers();
    QHash<QString, double> sizesAsBlock;
    for (const Module &one : std::as_const(m_modules))
        sizesAsBlock[blockOf(one, skipped)] += one.size;
    for (Class &one : m_classes)
        one.leads = sizesAsBlock.value(one.name) > one.size / 2;
}

void ModuleClasses::add(const Layer &layer, int index, double size)
{
    Module &module = m_modules[layer.module];
    if (module.parts.isEmpty())
        module.parts = partsOf(layer);
    m_size += size;
    module.size += size;
    m_classes[module.parts.constLast().ofClass].ownLayers += index;
    for (const Part &part : std::as_const(module.parts)) {
        Class &own = m_classes[part.ofClass];
        if (part.instance >= 0) {
            own.instances[part.instance].size += size;
            own.instances[part.instance].layers += index;
        }
        // A class may lie inside itself.
        if (!own.layers.endsWith(index)) {
            own.layers += index;
            own.size += size;
        }
    }
}

int ModuleClasses::classNamed(const QString &name)
{
    const int index =
        *m_classesByName.insert(name, m_classesByName.value(name, int(m_classes.size())));
    if (index == std::ssize(m_classes))
        m_classes.push_back({name});
    return index;
}

QList<ModuleClasses::Part> ModuleClasses::partsOf(const Layer &layer)
{
    static const QRegularExpression number(R"([._-]?\d+$)");
    QList<Part> parts;
    QString path;
    const QStringList names = layer.module.split(u'/', Qt::SkipEmptyParts);
    for (qsizetype depth = 0; depth < names.size(); ++depth) {
        const QString &part = names[depth];
        path += '/' + part;
        QString name = m_pathsNameClasses ? instanceName().match(part).captured(1)
                                          : QString(part).remove(number);
        // In "blocks/3", the number is the block.
        if (!m_pathsNameClasses && name.isEmpty() && depth > 0)
            name = Tr::tr("%1 item").arg(QString(names[depth - 1]).remove(number));
        if (name.isEmpty())
            continue;
        if (!parts.isEmpty())
            m_classes[parts.last().ofClass].hasModulesInside = true;
        const int index = classNamed(name);
        QList<Instance> &instances = m_classes[index].instances;
        const QString key = m_pathsNameClasses ? part : path;
        parts +=
            {index,
             *m_instancesByKey.insert(key, m_instancesByKey.value(key, int(instances.size())))};
        if (parts.last().instance == instances.size())
            instances += {m_pathsNameClasses ? part : path.sliced(1)};
    }
    if (!parts.isEmpty())
        return parts;
    const QString root = names.value(0);
    return {{classNamed(root == u"optimizer"    ? Tr::tr("(optimizer)")
                        : root == u"collective" ? Tr::tr("(communication)")
                        : root == u"backward"   ? Tr::tr("(backward, in no module)")
                                                : Tr::tr("(no module)"))}};
}

QSet<QString> ModuleClasses::wrappers() const
{
    constexpr double nearlyAll = 0.8;
    static const QRegularExpression container(
        "^(Sequential|ModuleList|ModuleDict|OptimizedModule)$|Wrapper$|DataParallel$");
    double inModules = m_size;
    for (const Class &one : m_classes)
        inModules -= one.instances.isEmpty() ? one.size : 0;
    QSet<QString> names;
    for (const Class &one : m_classes) {
        if (one.hasModulesInside
            && (one.size >= nearlyAll * inModules || one.name.contains(container)))
            names.insert(one.name);
    }
    return names;
}

QString ModuleClasses::blockOf(const Layer &layer, const QSet<QString> &wrappers) const
{
    return blockOf(m_modules.value(layer.module), wrappers);
}

QString ModuleClasses::blockOf(const Module &module, const QSet<QString> &wrappers) const
{
    for (const Part &part : module.parts) {
        if (const QString &name = m_classes[part.ofClass].name;
            !wrappers.contains(name) || &part == &module.parts.last())
            return name;
    }
    return {};
}

bool ModuleClasses::haveRepeatedBlocks() const
{
    constexpr qsizetype fewestBlocks = 4;
    double inModules = 0;
    bool hasBlocks = false;
    for (const Class &one : m_classes) {
        inModules += one.leads && !one.instances.isEmpty() ? one.size : 0;
        hasBlocks = hasBlocks
                    || (one.hasModulesInside && one.instances.size() >= fewestBlocks
                        && one.size >= 0.4 * m_size);
    }
    return hasBlocks && inModules > 0.8 * m_size;
}

} // namespace Layerscope
