#include "columnsmodel.h"

namespace Layerscope {

ColumnsModel::ColumnsModel(Definition definition)
    : m_definition(std::move(definition))
{
    setTable({.caption = m_definition.caption,
              .columns = m_definition.columns,
              .rows = int(m_definition.rows),
              .parents = m_definition.parents,
              .largestFirstKey = m_definition.largestFirstKey});
}

LayerSet ColumnsModel::layersOf(int row) const
{
    return m_definition.layersOf ? m_definition.layersOf(row) : LayerSet();
}

QList<int> ColumnsModel::rowsOfPick(const RunView &run, const LayerSet &pick) const
{
    for (int row = 0; pick.moment && row < m_definition.rows; ++row) {
        if (const LayerSet own = layersOf(row); own.run == run.id && own.moment == pick.moment)
            return {row};
    }
    return m_definition.followsLayers ? rowsOf(run, pick.layers) : QList<int>();
}

Record ColumnsModel::content() const
{
    return Record{{m_definition.key, rowRecords()}}
           + (m_definition.furtherContent ? m_definition.furtherContent() : Record());
}

} // namespace Layerscope
