#include "programreader.h"

#include "dynamicsizes.h"
#include "quantity.h"

namespace Layerscope::Paddle {

ProgramReader::ProgramReader(ParseContext &context, ProfileBuilder &builder)
    : m_context(context)
    , m_builder(builder)
    , m_document(context.input())
{}

void ProgramReader::read()
{
    m_run.conditions.set(Condition::Runtime, "PaddlePaddle");
    readRegions(m_document.root()["program"], {});
    describeInputs(m_run, m_inputs);
    if (!m_document.isWhole() && m_run.layers.empty()) {
        m_run.notes +=
            Tr::tr("The operators were cut off: the file holds only %Ln parameter tensor(s).",
                   nullptr, std::ssize(m_run.parameters));
        m_context.input().reportLoss(
            Tr::tr("the operators were cut off; only parameters were read"));
    }
    m_builder.addRun(RunKind::Network) = std::move(m_run);
}

void ProgramReader::readRegions(Json owner, const QString &module)
{
    const QList<Json> regions = owner["regions"].elements();
    for (qsizetype index = 0; index < regions.size(); ++index) {
        const bool isBranch = owner["#"].utf8() == "1.if" && index < 2;
        const QString path = isBranch ? module + (index == 0 ? "/then" : "/else") : module;
        for (const Json &block : regions[index]["blocks"].elements()) {
            for (const Json &argument : block["args"].elements())
                m_values.insert(argument["#"].integer().value_or(0),
                                {tensorsOfType(argument["TT"])});
            m_values.remove(0); // That id stands for an omitted operand.
            for (const Json &op : wholeObjects(block["ops"])) {
                if (op["#"].utf8() == "p")
                    readParameter(op);
                else
                    readOperation(op, path);
            }
        }
    }
}

void ProgramReader::readParameter(Json op)
{
    Tensor tensor = tensorsOfType(op["O"]["TT"]).value(0);
    tensor.name = op["A"][3].string();
    const auto isTrained = op["OA"][2].integer();
    if (const auto id = op["O"]["%"].integer(); id > 0)
        m_values.insert(*id, {.tensors = {tensor},
                              .parameters = {std::ssize(m_run.parameters)},
                              .isPlumbing = true});
    m_run.parameters.push_back({tensor, isTrained ? std::optional(*isTrained != 0) : std::nullopt});
}

void ProgramReader::readOperation(Json op, const QString &module)
{
    const QString name = op["#"].string();
    Operation operation{op, name.section(u'.', name.contains(u'.') ? 1 : 0)};
    for (const Json &operand : op["I"].elements())
        operation.operands +=
            m_values.value(operand["%"].integer().value_or(0), {.isPlumbing = true});

    // Constants, and arithmetic on them or on shapes, do no work per sample.
    const bool isInput = operation.type == u"data" || operation.type == u"feed";
    const bool isPlumbing = !isInput && op["regions"].isNull()
                            && (operation.type.startsWith("shape")
                                || std::ranges::all_of(operation.operands, &Value::isPlumbing));
    const QList<Tensor> outputs = defineResults(operation, isPlumbing);
    if (isInput)
        m_inputs += outputs;
    // Dialect 0 builds and splits tuples, and 2 passes values between blocks.
    if (isPlumbing || isInput || operation.type == u"fetch" || name.startsWith("0.")
        || name.startsWith("2."))
        return;

    const Layer &layer = m_run.layers.emplace_back(makeLayer(operation, module, outputs));
    if (op["regions"].size() > 0) {
        m_run.addNote(Tr::tr("Every branch and loop body counts once."));
        readRegions(op, layer.module.isEmpty() ? layer.name : layer.module + '/' + layer.name);
    }
}

QList<Tensor> ProgramReader::defineResults(const Operation &operation, bool isPlumbing)
{
    const bool isTuple = operation.json["#"].utf8() == "0.combine";
    QList<Tensor> outputs;
    for (const Json &result : operation.json["O"].elements()) {
        const qint64 id = result["%"].integer().value_or(0);
        Value value{.tensors = isTuple ? operation.inputs() : tensorsOfType(result["TT"]),
                    .isPlumbing = isPlumbing};
        if (value.tensors.size() == 1 && !isTuple) {
            Tensor &tensor = value.tensors.first();
            tensor.name = operation.type == u"data" ? operation.attribute("name").string()
                                                    : '%' + QString::number(id);
            if (tensor.shape && operation.type == u"data")
                tensor.shape = suppliedShape(m_context, tensor.name, *tensor.shape);
            else if (tensor.shape && outputs.isEmpty())
                tensor.shape = operation.resolved(*tensor.shape);
        }
        for (qsizetype part = 0;
             value.tensors.size() > 1 && !isTuple && part < value.tensors.size(); ++part)
            value.tensors[part].name = QString("%%1.%2").arg(id).arg(part);
        // A part of a tuple keeps its name, which links it to the operator that made it.
        if (value.tensors.size() == 1 && operation.json["#"].utf8() == "0.split")
            value.tensors.first().name = operation.inputs().value(outputs.size()).name;
        else if (value.tensors.size() == 1 && operation.json["#"].utf8() == "0.slice")
            value.tensors.first().name =
                operation.inputs().value(operation.attribute("index").integer().value_or(0)).name;
        if (operation.type == u"full" || operation.type == u"full_int_array")
            value.constant = operation.sizes("value");
        for (const Value &operand : isPlumbing || isTuple ? operation.operands : QList<Value>())
            value.parameters += operand.parameters;
        std::ranges::sort(value.parameters);
        value.parameters.erase(std::ranges::unique(value.parameters).begin(),
                               value.parameters.end());
        // These have further results that only training uses.
        if (outputs.isEmpty() || !(operation.type.contains("norm") || operation.type == u"dropout"))
            outputs += value.tensors;
        if (id != 0)
            m_values.insert(id, value);
    }
    return outputs;
}

Layer ProgramReader::makeLayer(const Operation &operation, const QString &module,
                               const QList<Tensor> &outputs)
{
    const QStringList path =
        module.split(u'/', Qt::SkipEmptyParts)
        + operation.attribute("struct_name").string().split(u'/', Qt::SkipEmptyParts);
    const QString separator = operation.type.endsWith(u'_') ? "" : "_";
    Layer layer{.name =
                    operation.type + separator + QString::number(++m_typeCounts[operation.type]),
                .type = m_builder.intern(operation.type),
                .module = m_builder.intern(path.join(u'/')),
                .inputs = operation.inputs(),
                .outputs = outputs,
                .workload = m_builder.intern(operation.workload(outputs.value(0))),
                .place = m_document.locate(operation.json["#"].string()),
                .sourceText = excerpt(operation.json)};
    if (operation.type == u"matmul" || operation.type.contains("conv"))
        layer.parameters = 0; // Its weights may be shared, or no parameters at all.
    for (const Value &operand : operation.operands) {
        for (const qsizetype parameter : operand.parameters) {
            if (!m_usedParameters.contains(parameter))
                addKnown(layer.parameters, m_run.parameters[parameter].tensor.elements());
            m_usedParameters.insert(parameter);
        }
    }
    for (const Json &entry : operation.json["A"].elements()) {
        if (entry["N"].utf8() != "struct_name")
            layer.details += Detail{Tr::tr("Attributes"), m_builder.intern(entry["N"].string()),
                                    attributeText(entry["AT"])};
    }
    return layer;
}

} // namespace Layerscope::Paddle
