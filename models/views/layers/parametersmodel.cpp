#include "parametersmodel.h"

#include "notices.h"

namespace Layerscope {

ParametersModel::ParametersModel(const RunView &run, const QStringList &notices)
{
    const auto parameter = [run](int row) -> const ParameterTensor & {
        return run.run->parameters[row];
    };
    const QList<Column> columns = {
        {"name", tr("Tensor"), Unit::None, tr("Its name in the file"),
         [=](int row) { return parameter(row).tensor.name; }},
        {"shape", tr("Shape"), Unit::None, tr("Its sizes"),
         [=](int row) { return shapeText(parameter(row).tensor.shape.value_or(Shape())); }},
        {"dtype", tr("Data type"), Unit::None, tr("Of its elements"),
         [=](int row) { return parameter(row).tensor.dataType; }},
        {"elements", tr("Elements"), Unit::Count, tr("The product of its sizes"),
         [=](int row) { return parameter(row).tensor.elements(); }, Visibility::Shown, true},
        {"trainable", tr("Trainable"), Unit::None, tr("Whether training changes it"),
         [=](int row) { return parameter(row).trainable; }},
    };
    const int count = int(run.run->parameters.size());
    setTable({.caption = {run.label, tr("%Ln parameter tensor(s).", nullptr, count), notices,
                          sourceFiles({run})},
              .columns = columns,
              .rows = count,
              .largestFirstKey = "elements"});
}

} // namespace Layerscope
