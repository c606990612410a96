#pragma once

#include "runview.h"

#include <QHash>
#include <QSet>

namespace Layerscope {

// A layer's module without the pass before it, where that leaves a module that both passes share.
QString moduleOfBothPasses(const Layer &layer);

// The classes of a run's modules: "Attention" for PyTorch's "Attention_3". Where paths name no
// classes, the parts without their numbers stand in: "layers" for "layers.3".
class ModuleClasses
{
public:
    struct Instance
    {
        QString name;
        double size = 0; // Time or else FLOPs, with all that is inside it.
        QList<int> layers;
    };

    struct Class
    {
        QString name;
        QList<Instance> instances; // None for the layers outside any module.
        QList<int> layers; // With those of the modules inside.
        QList<int> ownLayers;
        double size = 0;
        bool hasModulesInside = false;
        // It is one of the outermost classes that do not hold nearly everything. These do not
        // overlap.
        bool leads = false;
    };

    ModuleClasses(const RunView &run, const QList<int> &layers);

    const std::vector<Class> &all() const { return m_classes; }
    // Whether most of the run is in blocks of one class, which then tell more than single layers.
    bool haveRepeatedBlocks() const;
    // The outermost class around the layer that is none of `wrappers`; else the innermost.
    QString blockOf(const Layer &layer, const QSet<QString> &wrappers) const;
    // Those that hold nearly everything, or only hold other modules.
    QSet<QString> wrappers() const;

private:
    struct Part
    {
        int ofClass = 0;
        int instance = -1;
    };

    struct Module
    {
        QList<Part> parts; // Outermost first.
        double size = 0; // Of its own layers.
    };

    QString blockOf(const Module &module, const QSet<QString> &wrappers) const;
    void add(const Layer &layer, int index, double size);
    QList<Part> partsOf(const Layer &layer);
    int classNamed(const QString &name);

    bool m_pathsNameClasses = false;
    double m_size = 0;
    std::vector<Class> m_classes;
    QHash<QString, int> m_classesByName;
    QHash<QString, int> m_instancesByKey;
    QHash<QString, Module> m_modules; // By path.
};

} // namespace Layerscope
