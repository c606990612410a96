// The columns of LayerModel. Their keys are the Layerscope CSV format, which parsers/csv reads.

#include "layermodel.h"
#include "roofcolumns.h"
#include "workloadtext.h"

namespace Layerscope {
namespace {

QString tensorShapes(const Layer &layer)
{
    const auto first = [](const QList<Tensor> &tensors) {
        return tensors.isEmpty() || !tensors.first().shape ? QString()
                                                           : shapeText(*tensors.first().shape);
    };
    const QString input = first(layer.inputs);
    const QString output = first(layer.outputs);
    return output.isEmpty() || output == input ? input : (input + " → " + output).trimmed();
}

bool namesSayTheirTypes(const RunView &run)
{
    return std::ranges::all_of(run.layers(), [](const Layer &layer) {
        return layer.role != Role::Operator || layer.name.contains(layer.type);
    });
}

} // namespace

QList<Column> LayerModel::identityColumns() const
{
    const GroupBy groupBy = m_listing.groupBy;
    const bool isCatalog =
        !m_listing.runs.isEmpty() && std::ranges::all_of(m_listing.runs, &RunView::isCatalog);
    const bool isNamedByShape = groupBy == GroupBy::Workload || isCatalog;
    return {
        {"name",
         isNamedByShape              ? tr("Workload")
         : groupBy == GroupBy::Type  ? tr("Type")
         : groupBy == GroupBy::Class ? tr("Class")
                                     : tr("Layer"),
         Unit::None, tr("The layer’s name, or the group’s"),
         [this, groupBy](int row) {
             if (groupBy == GroupBy::Module && groupOf(row))
                 return Cell(nameOf(row)).shownAs(nameOf(row).section(u'/', -1));
             return Cell(nameOf(row));
         }},
        {"type", tr("Type"), Unit::None, tr("The operator, as the file spells it"),
         [this](int row) {
             const bool hasOneType = !groupOf(row) || groupOf(row)->hasOneType;
             return hasOneType ? runOf(row).layers()[m_listing.rows[row].layer].type : QString();
         },
         shownIf(groupBy == GroupBy::None
                 && !std::ranges::all_of(m_listing.runs, namesSayTheirTypes))},
        {"shapes", tr("Shapes"), Unit::None,
         tr("Input and output; without the batch where the workload is known"),
         [this](int row) {
             if (const Layer *layer = workloadLayer(row))
                 return describeShapes(layer->workload->geometry);
             return singleLayer(row) ? tensorShapes(*singleLayer(row)) : QString();
         },
         shownIf(!isNamedByShape && groupBy == GroupBy::None)},
        {"count", tr("Count"), Unit::Count,
         groupBy == GroupBy::Class ? tr("Modules of the class") : tr("Layers in the group"),
         [this, groupBy](int row) {
             if (groupBy == GroupBy::Class)
                 return groupOf(row) && groupOf(row)->modules > 0 ? Cell(groupOf(row)->modules)
                                                                  : Cell();
             return Cell(groupOf(row) ? groupOf(row)->inclusive.layers : 1);
         },
         groupBy == GroupBy::None ? Visibility::FilesOnly : Visibility::Shown},
    };
}

QList<Column> LayerModel::timeColumns() const
{
    const bool isByModule = m_listing.groupBy >= GroupBy::Module;
    const bool hasTotal = m_listing.totalsS.count(std::nullopt) < m_listing.totalsS.size();
    const auto ofLayer = [this](auto member) {
        return [this, member](int row) {
            return singleLayer(row) ? Cell(singleLayer(row)->*member) : Cell();
        };
    };
    return {
        {"time_s", isByModule ? tr("Own time") : tr("Time"), Unit::Seconds,
         tr("Own time per iteration, for the whole batch; for a module, of the layers directly in "
            "it"),
         [this](int row) {
             const auto &timeS = ownTime(row);
             if (!timeS && singleLayer(row) && !singleLayer(row)->trials.isEmpty())
                 return Cell().shownAs(tr("no valid measurement"));
             return Cell(timeS);
         },
         Visibility::Shown, !hasTotal},
        {"inclusive_time_s", tr("Inclusive time"), Unit::Seconds,
         tr("With the time of everything inside it"),
         [this](int row) { return inclusiveTime(row); },
         shownIf(isByModule || std::ranges::any_of(m_listing.runs, &RunView::hasInclusiveTimes))},
        {"share", tr("Share"), Unit::Share,
         tr("Of the sum of the run’s listed layers; for a module, inclusive"),
         [this](int row) {
             const auto &totalS = m_listing.totalsS[m_listing.rows[row].run];
             const auto &timeS = groupOf(row) ? groupOf(row)->inclusive.timeS : ownTime(row);
             return timeS && totalS > 0 ? Cell(*timeS / *totalS) : Cell();
         },
         Visibility::Shown, true},
        {"spread_s", tr("Spread"), Unit::Seconds,
         tr("Standard deviation of the time, where the file measured it"), ofLayer(&Layer::spreadS),
         shownIf(m_listing.groupBy == GroupBy::None)},
        {"samples", tr("Samples"), Unit::Count, tr("Measurements behind the time"),
         ofLayer(&Layer::samples), Visibility::Optional},
        {"calls", tr("Calls"), Unit::Count,
         tr("Calls per iteration; time and FLOPs cover all of them"),
         [this](int row) {
             if (!groupOf(row))
                 return Cell(singleLayer(row)->calls);
             return Cell(groupOf(row)->own.calls.value_or(groupOf(row)->own.layers));
         },
         Visibility::Optional},
        {"trials", tr("Trials"), Unit::Count, tr("Tuning trials, of which the best gives the time"),
         [this](int row) {
             const Layer *layer = singleLayer(row);
             return layer && !layer->trials.isEmpty() ? Cell(qint64(layer->trials.size())) : Cell();
         },
         Visibility::Optional},
    };
}

QList<Column> LayerModel::passAndMemoryColumns() const
{
    const auto ofPass = [this](double Figures::*member) {
        return [this, member](int row) {
            const Group *group = groupOf(row);
            return group && group->inclusive.forwardS + group->inclusive.backwardS > 0
                       ? Cell(group->inclusive.*member)
                       : Cell();
        };
    };
    const auto ofMemory = [this](auto ofLayer, auto ofGroup) {
        return [=, this](int row) {
            return groupOf(row) ? groupOf(row)->inclusive.*ofGroup : singleLayer(row)->*ofLayer;
        };
    };
    const Visibility passes = m_listing.groupBy >= GroupBy::Module ? Visibility::Shown
                              : m_listing.groupBy == GroupBy::None ? Visibility::FilesOnly
                                                                   : Visibility::Optional;
    const bool hasMemory = std::ranges::any_of(m_listing.runs, [](const RunView &run) {
        return !run.layers().empty() && run.layers().front().allocatedBytes;
    });
    return addedLater(
        {{"forward_time_s", tr("Forward"), Unit::Seconds,
          tr("The group’s time in the forward pass"), ofPass(&Figures::forwardS), passes},
         {"backward_time_s", tr("Backward"), Unit::Seconds,
          tr("Its time in the backward pass, recomputing included"), ofPass(&Figures::backwardS),
          passes},
         {"allocated_bytes", tr("Allocated"), Unit::Bytes,
          tr("All that it allocates in an iteration, also what it frees again"),
          ofMemory(&Layer::allocatedBytes, &Figures::allocatedBytes), shownIf(hasMemory)},
         {"kept_bytes", tr("Kept"), Unit::Bytes,
          tr("What it allocates, less what is freed while it runs"),
          ofMemory(&Layer::keptBytes, &Figures::keptBytes), Visibility::Optional}});
}

QList<Column> LayerModel::costColumns() const
{
    const bool isTimed = m_leadingKey.endsWith(u"time_s");
    const Visibility ownVisibility =
        m_listing.groupBy >= GroupBy::Module ? shownIf(!isTimed) : Visibility::FilesOnly;
    return {
        {"parameters", tr("Parameters"), Unit::Count,
         tr("Weight elements. In italics where derived from the shapes, which leaves out any bias"),
         [this](int row) {
             const Figures figures = inclusiveFigures(row);
             return Cell(figures.parameters)
                 .marked(Emphasis::Inferred, figures.hasDerivedParameters)
                 .marked(Emphasis::AtLeast, figures.mayLackParameters())
                 .marked(Emphasis::AtMost, figures.mayOvercountParameters());
         },
         Visibility::Shown, m_leadingKey == u"parameters"},
        {"flops", tr("FLOPs"), Unit::Flops,
         tr("Nominal and forward, for the whole batch; two per multiply-add"),
         [this](int row) {
             const Figures figures = inclusiveFigures(row);
             return Cell(figures.flops).marked(Emphasis::AtLeast, figures.lacksFlops);
         },
         Visibility::Shown, m_leadingKey == u"flops"},
        {"own_parameters", tr("Own parameters"), Unit::Count,
         tr("For a module, of the layers directly in it"),
         [this](int row) { return ownFigures(row).parameters; }, ownVisibility},
        {"own_flops", tr("Own FLOPs"), Unit::Flops,
         tr("For a module, of the layers directly in it"),
         [this](int row) { return ownFigures(row).flops; }, ownVisibility},
        {"flops_per_s", tr("FLOP/s"), Unit::FlopsPerSecond,
         tr("Nominal FLOPs over time. A training step counts three times the forward FLOPs, a "
            "backward row twice"),
         [this](int row) {
             const Figures figures = inclusiveFigures(row);
             return rateCell(figures.flopsPerSecond(), Unit::FlopsPerSecond, figures);
         }},
        {"activation_bytes", tr("Activations"), Unit::Bytes,
         tr("Size of the output; float32 where the data type is unknown"),
         [this](int row) { return inclusiveFigures(row).activationBytes; }, shownIf(!isTimed),
         m_leadingKey == u"activation_bytes"},
        {"least_bytes", tr("Least bytes"), Unit::Bytes,
         tr("Inputs, weights and outputs, each moved once"),
         [this](int row) { return inclusiveFigures(row).leastBytes; }, Visibility::Optional},
    };
}

QList<Column> LayerModel::workloadColumns() const
{
    const auto ofWorkload = [this](auto get) {
        return [this, get](int row) {
            const Layer *layer = workloadLayer(row);
            return layer ? Cell(get(runOf(row), *layer->workload)) : Cell();
        };
    };
    const auto catalogVaries = [this](Condition condition) {
        return shownIf(std::ranges::any_of(m_listing.runs, [=](const RunView &run) {
            return run.isCatalog() && run.conditions[condition].isEmpty();
        }));
    };
    return {
        {"workload_batch", tr("Batch"), Unit::Count,
         tr("The workload’s batch; for a matrix product, its leading size"),
         ofWorkload([](const RunView &, const Workload &workload) { return workload.batch; }),
         catalogVaries(Condition::Batch)},
        {"dtype", tr("Data type"), Unit::None,
         tr("Of the input; where they differ, after “*” of the weights and after “>” of the "
            "output"),
         ofWorkload([](const RunView &run, const Workload &workload) {
             return run.dataTypesOf(workload);
         }),
         catalogVaries(Condition::Precision)},
        {"phase", tr("Phase"), Unit::None,
         tr("Forward or backward, where the file tells them apart"),
         [this](int row) {
             const Layer *layer = singleLayer(row) ? singleLayer(row) : workloadLayer(row);
             return layer ? phaseKey(layer->phase) : QString();
         },
         shownIf(m_listing.groupBy == GroupBy::None)},
        {"role", tr("Role"), Unit::None,
         tr("Marks conversions, generated kernels, collectives and unattributed kernels"),
         [this](int row) { return singleLayer(row) ? roleKey(singleLayer(row)->role) : QString(); },
         Visibility::Optional},
        {"module", tr("Module"), Unit::None, tr("The path of the parent module"),
         [this](int row) { return singleLayer(row) ? singleLayer(row)->module : QString(); },
         Visibility::Optional},
        {"line", tr("Line"), Unit::Count, tr("Where the layer stands in its file"),
         [this](int row) {
             const Layer *layer = singleLayer(row);
             return layer && layer->place.line > 0 ? Cell(layer->place.line) : Cell();
         },
         Visibility::Optional},
        {"workload", tr("Exact workload"), Unit::None, tr("The spelling by which layers join"),
         ofWorkload([](const RunView &, const Workload &workload) {
             return spellGeometry(workload.geometry);
         }),
         Visibility::FilesOnly},
    };
}

QList<Column> LayerModel::runColumns() const
{
    QList<Column> columns;
    const auto add = [&](const QString &key, auto get) {
        columns += Column{key,
                          key,
                          Unit::None,
                          {},
                          [this, get](int row) { return Cell(get(runOf(row))); },
                          Visibility::FilesOnly};
    };
    add("run", [](const RunView &run) { return run.label; });
    add("kind",
        [](const RunView &run) { return QString(run.isCatalog() ? "catalog" : "network"); });
    for (const Condition condition : allConditions) {
        add(conditionKey(condition),
            [=](const RunView &run) { return conditionCell(run.conditions, condition); });
    }
    add("variant", [](const RunView &run) { return run.run->variant; });
    add("inferred", [](const RunView &run) { return run.conditions.inferredKeys(); });
    add("stated_time_s", [](const RunView &run) { return run.run->statedTimeS; });
    add("stated_rounding_s", [](const RunView &run) {
        return run.run->statedTimeS ? Cell(run.run->statedRoundingS) : Cell();
    });
    add("file", [](const RunView &run) {
        return run.run->firstFileName.isEmpty() ? run.profile->fileName() : run.run->firstFileName;
    });
    add("notices", [this](const RunView &run) {
        QStringList notices = run.run->notes;
        if (!m_listing.filter.isEmpty())
            notices += tr("Only the layers that match “%1”.").arg(m_listing.filter.text());
        return notices.join(" | ");
    });
    add("complete", [](const RunView &run) { return run.profile->isComplete(); });
    const QList<Column> released = std::exchange(columns, {});
    add("caveat", [](const RunView &run) { return caveatKey(run.run->caveat); });
    add("step_time_s", [](const RunView &run) { return run.run->stepTimeS; });
    add("peak_allocated_bytes", [](const RunView &run) { return run.run->peakBytes; });
    columns += Column{"arithmetic",
                      {},
                      Unit::None,
                      {},
                      [this](int row) {
                          return singleLayer(row) ? arithmeticKey(singleLayer(row)->arithmetic)
                                                  : QString();
                      },
                      Visibility::FilesOnly};
    const bool hasMeasured = std::ranges::any_of(m_listing.runs, [](const RunView &run) {
        return !run.layers().empty() && run.layers().front().measured;
    });
    columns += measuredColumns([this](int row) { return inclusiveFigures(row); },
                               hasMeasured ? Visibility::Shown : Visibility::FilesOnly);
    columns += Column{"measured_dtype",
                      {},
                      Unit::None,
                      {},
                      [this](int row) {
                          const Layer *layer = groupOf(row) ? nullptr : singleLayer(row);
                          return layer && layer->measured ? layer->measured->dataType : QString();
                      },
                      Visibility::FilesOnly};
    add("concurrency", [](const RunView &run) {
        return run.run->batchesInFlight > 1 ? Cell(run.run->batchesInFlight) : Cell();
    });
    add("step_tokens", [](const RunView &run) { return run.run->tokens; });
    for (const int percent : usualPercentiles)
        add(percentileKey(percent),
            [=](const RunView &run) { return run.run->percentileS(percent); });
    // Last and never blank, so that a row which has lost its end shows it.
    columns += Column{"may_share_weights",
                      {},
                      Unit::None,
                      {},
                      [this](int row) { return inclusiveFigures(row).mayShareWeights; },
                      Visibility::FilesOnly};
    return released + addedLater(columns);
}

} // namespace Layerscope
