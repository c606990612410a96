// The ONNX library trusts a model when it infers shapes. Changing bytes rarely makes a model that
// gets that far, so this makes well-formed nodes of every operator, with senseless values.

#include "survival.h"
#include "testing.h"

#include <QRandomGenerator>

#include <onnx/defs/schema.h>

using namespace Layerscope::Testing;

namespace {

class NodeMaker
{
public:
    NodeMaker(const onnx::OpSchema &schema, quint32 seed)
        : m_schema(schema)
        , m_random(seed)
        , m_usualRank(m_random.bounded(5))
    {}

    onnx::ModelProto model()
    {
        onnx::ModelProto model;
        model.set_ir_version(8);
        onnx::OperatorSetIdProto &opset = *model.add_opset_import();
        opset.set_domain(m_schema.domain());
        opset.set_version(m_schema.since_version());
        onnx::NodeProto &node = *model.mutable_graph()->add_node();
        node.set_op_type(m_schema.Name());
        node.set_domain(m_schema.domain());
        for (int left = between(m_schema.min_input(), m_schema.max_input()); left > 0; --left) {
            node.add_input(oneIn(20) ? "" : "in" + std::to_string(left));
            addInput(*model.mutable_graph(), "in" + std::to_string(left));
        }
        for (int left = between(m_schema.min_output(), m_schema.max_output()); left > 0; --left)
            node.add_output("out" + std::to_string(left));
        for (const auto &[name, attribute] : m_schema.attributes()) {
            if (attribute.required || oneIn(3))
                fill(*node.add_attribute(), name, attribute.type);
        }
        return model;
    }

private:
    bool oneIn(int cases) { return m_random.bounded(cases) == 0; }
    int between(int least, int most)
    {
        return m_random.bounded(least, std::min(most, least + 5) + 1);
    }

    qint64 number()
    {
        constexpr qint64 largest = std::numeric_limits<qint64>::max();
        constexpr std::array<qint64, 9> odd = {
            0, -1, -2, -9, 9, 1 << 30, qint64(1) << 32, largest, -largest - 1};
        return oneIn(4) ? odd[m_random.bounded(int(odd.size()))] : m_random.bounded(1, 4);
    }

    int length() { return oneIn(2) ? m_usualRank : m_random.bounded(5); }

    void addInput(onnx::GraphProto &graph, const std::string &name)
    {
        if (graph.input_size() > 0 && oneIn(2)) {
            fill(*graph.add_initializer());
            graph.mutable_initializer()->rbegin()->set_name(name);
            return;
        }
        onnx::ValueInfoProto &input = *graph.add_input();
        input.set_name(name);
        onnx::TypeProto::Tensor &type = *input.mutable_type()->mutable_tensor_type();
        type.set_elem_type(onnx::TensorProto::FLOAT);
        type.mutable_shape();
        for (int left = length(); left > 0; --left)
            type.mutable_shape()->add_dim()->set_dim_value(number());
    }

    void fill(onnx::TensorProto &tensor)
    {
        const bool isScalar = oneIn(3);
        const int size = isScalar ? 1 : length();
        if (!isScalar)
            tensor.add_dims(size);
        tensor.set_data_type(oneIn(4) ? onnx::TensorProto::FLOAT : onnx::TensorProto::INT64);
        for (int left = oneIn(10) ? length() : size; left > 0; --left) {
            if (tensor.data_type() == onnx::TensorProto::FLOAT)
                tensor.add_float_data(float(number()));
            else
                tensor.add_int64_data(number());
        }
    }

    void fill(onnx::AttributeProto &attribute, const std::string &name,
              onnx::AttributeProto::AttributeType type)
    {
        constexpr std::array words = {"",          "SAME_UPPER", "VALID",        "NOTSET",
                                      "ij,jk->ik", "...i,->",    "bidirectional"};
        attribute.set_name(name);
        attribute.set_type(type);
        if (type == onnx::AttributeProto::INT)
            attribute.set_i(number());
        else if (type == onnx::AttributeProto::FLOAT)
            attribute.set_f(float(number()));
        else if (type == onnx::AttributeProto::STRING)
            attribute.set_s(words[m_random.bounded(int(words.size()))]);
        else if (type == onnx::AttributeProto::TENSOR)
            fill(*attribute.mutable_t());
        for (int left = oneIn(2) ? m_usualRank - 2 : length(); left > 0; --left) {
            if (type == onnx::AttributeProto::INTS)
                attribute.add_ints(number());
            else if (type == onnx::AttributeProto::FLOATS)
                attribute.add_floats(float(number()));
        }
    }

    const onnx::OpSchema &m_schema;
    QRandomGenerator m_random;
    int m_usualRank;
};

} // namespace

class TestOnnxOperators : public QObject
{
    Q_OBJECT

private slots:
    void senselessNodesAreSurvived_data()
    {
        QTest::addColumn<QString>("name");
        for (const onnx::OpSchema &schema : onnx::OpSchemaRegistry::get_all_schemas())
            QTest::newRow(schema.Name().c_str()) << QString::fromStdString(schema.Name());
    }

    // ROUNDS asks for a longer search.
    void senselessNodesAreSurvived()
    {
        QFETCH(QString, name);
        static const auto schemas = onnx::OpSchemaRegistry::get_all_schemas_with_history();
        const int rounds = std::max(qEnvironmentVariableIntValue("ROUNDS"), 20);
        for (const onnx::OpSchema &schema : schemas) {
            for (int seed = 0; seed < rounds && schema.Name() == name.toStdString(); ++seed) {
                const onnx::ModelProto model = NodeMaker(schema, seed).model();
                const QString fault =
                    faultOfReading(QByteArray::fromStdString(model.SerializeAsString()), "onnx");
                QVERIFY2(fault.isEmpty(),
                         qPrintable(fault) + QByteArray::fromStdString(model.ShortDebugString()));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestOnnxOperators)
#include "tst_onnxoperators.moc"
