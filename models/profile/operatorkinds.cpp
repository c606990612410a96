#include "operatorkinds.h"

#include "kernelnames.h"

#include <QRegularExpression>
#include <QSet>

namespace Layerscope {
namespace {

// In lower case, without underscores, a namespace or a number of axes.
const char *const cheapNames =
    "abs absolute acos acosh adaptiveavgpool adaptivemaxpool add addcdiv addcmul addn adjoint "
    "affinechannel affinegrid alias all alphadropout amax amin aminmax and angle any arange "
    "argmax argmin argsort argwhere asin asinh assertasync asserttensormetadata assign asstrided "
    "atan atan2 atanh atleast averagepool avgpool batchnorm batchnormalization batchtospacend "
    "bernoulli biasadd biasgelu biassoftmax biassplitgelu bilinearinterp binarycrossentropy "
    "binarycrossentropywithlogits bincount bitshift bitwiseand bitwiseleftshift bitwisenot "
    "bitwiseor bitwiserightshift bitwisexor broadcast broadcasttensors broadcastto bucketize cast "
    "castlike cat ceil celu centercroppad channelshuffle chunk clamp clampmax clampmin clip clone "
    "col2im compress concat concatenate concatenation conj constant constantfill constantofshape "
    "constantpad constantpadnd contiguous convert copy copysign cos cosh cosinesimilarity "
    "countnonzero crossentropyloss cummax cummin cumprod cumsum depthtospace dequantize "
    "dequantizelinear detach diag diagembed diagonal diff digamma div divide dropout dsplit "
    "dynamicquantizelinear eltwise elu embedding embeddingbag embedlayernormalization empty "
    "emptylike emptystrided eq equal erf erfc erfinv exp exp2 expand expandas expanddims expm1 "
    "exponential eye eyelike fakequantize fastgelu featuredropout fill flatten "
    "flattendensetensors flip floatpower floor floordivide fmax fmin fmod frac full fulllike "
    "gather gatherblockquantized gatherelements gathernd ge gelu globalaveragepool globallppool "
    "globalmaxpool glu greater greaterequal greaterorequal gridsample gridsampler groupnorm "
    "groupnormalization gt hardmax hardshrink hardsigmoid hardswish hardtanh "
    "hascompatibleshallowcopytype heaviside histc hsplit hstack huberloss hypot iand identity if "
    "im2col imag index indexadd indexcopy indexfill indexput indexputimpl indexselect input "
    "instancenorm instancenormalization interpolate ior isclose isempty isfinite isin isinf isnan "
    "isneginf isnonzero ispinned isposinf issamesize item kldiv kthvalue l1loss layernorm "
    "layernormalization ldexp le leakyrelu lerp less lessequal lessorequal lgamma liftfresh "
    "linalgnorm linalgvectornorm linspace localresponsenormalization localscalardense log log10 "
    "log1p log2 logaddexp logicaland logicalnot logicalor logicalxor logistic logit logsigmoid "
    "logsoftmax logsumexp loop lpnormalization lppool lrn lshift lt maskedfill maskedscatter "
    "maskedselect maskedsoftmax max maximum maxpool maxpoolwithindices maxunpool mean median "
    "memcpyfromhost memcpytohost meshgrid mh min minimum mish mod moveaxis movedim mseloss mt mul "
    "multinomial multiply mvn nansum nantonum narrow ne nearestinterp neg newempty "
    "newemptystrided newfull newones newzeros nllloss nlllossforward nlllossnd nms "
    "nonmaxsuppression nonzero noop norm normal not notequal numpyt onehot ones oneslike or outer "
    "output pack packpaddedsequence pad padpackedsequence parameter permute pinmemory "
    "pixelshuffle pixelunshuffle pointwise polar pool pooling pow power prelu prod qlinearadd "
    "qlinearaveragepool qlinearconcat qlinearglobalaveragepool qlinearleakyrelu qlinearmul "
    "qlinearsigmoid qlinearsoftmax qlinearwhere quantile quantize quantizelinear "
    "quantizepertensor quickgelu rand randint randlike randn randnlike random randperm range "
    "ravel real reciprocal recordstream reflectionpad reformat relu relu6 remainder reorder "
    "reorderinput reorderoutput repeat repeatinterleave replicationpad reshape reshapealias "
    "reshapeas resize resizebilinear resizenearestneighbor resolveconj resolveneg result "
    "resulttype reversesequence rmsnorm rmsnormalization roialign roll rotaryembedding round "
    "rrelu rshift rsqrt rsub safesoftmax scalartensor scale scan scatter scatteradd "
    "scatterelements scatternd scatterreduce searchsorted select selectscatter selu sequential "
    "set sgn shape shapecall shrink shuffle sigmoid sign signbit silu "
    "simplifiedlayernormalization sin sinc sinh size skiplayernormalization "
    "skipsimplifiedlayernormalization slice slicescatter smoothl1loss softmax softplus softshrink "
    "softsign sort spacetobatchnd spacetodepth spatialbn split splitwithsizes sqrt square "
    "squareddifference squeeze stack std stdmean stridedslice sub subtract sum swapaxes swapdims "
    "swish t take takealongdim tan tanh tensorscatter tensorsplit threshold thresholdedrelu tile "
    "to tocopy topk transformbiasrescaleqkv transpose tril trilu triu truedivide trunc typeas "
    "unbind unflatten unflattendensetensors unfold uniform unique uniqueconsecutive unpack "
    "unsafechunk unsafesplit unsafeview unsqueeze var varmean view viewas viewascomplex "
    "viewasreal vsplit vstack where xlogy xor zero zeros zeroslike ";

} // namespace

bool isKnownToBeCheap(const QString &type)
{
    static const QSet<QString> names = [] {
        const QStringList list = QString(cheapNames).split(u' ', Qt::SkipEmptyParts);
        return QSet<QString>(list.begin(), list.end());
    }();
    static const QRegularExpression decoration("^.*::|[123]d|_");
    static const QRegularExpression implementation("^(native|cudnn|miopen|mkldnn|fused)");
    // Whole families: reductions, optimizers, resampling, and the helpers of language models.
    static const QRegularExpression families(
        "^(reduce|foreach|upsample|batchnorm|random|sequence(at|construct|length)|adamw?$|sgd$"
        "|amp|thnnfused(lstm|gru)cell|sdpchoice|nestedtensorfrommask|addrmsnorm|rotaryemb"
        "|(silu|gelu|gelutanh)andmul$|reshapeandcache|(static|dynamic).*quant$)"
        "|embeddingcodegenlookup|copybuckettograd");
    if (type.startsWith(u"triton_"))
        return !mayMultiplyMatrices(categoryOfKernel(type));
    const QString name = type.toLower().remove(decoration).remove(implementation);
    return names.contains(name) || name.contains(families);
}

bool isMatrixWork(Operator op)
{
    return op == Operator::Convolution || op == Operator::TransposedConvolution
           || op == Operator::Dense || op == Operator::BatchMatmul || op == Operator::Attention
           || op == Operator::Composite;
}

bool mayBeCostly(const Layer &layer)
{
    if (layer.workload)
        return layer.workload->geometry.op == Operator::Opaque
               || isMatrixWork(layer.workload->geometry.op);
    if (layer.role == Role::Conversion || layer.role == Role::Collective || layer.timeS == 0)
        return false;
    if (layer.role == Role::Generated || layer.role == Role::Unattributed)
        return mayMultiplyMatrices(categoryOfKernel(layer.name));
    return !isKnownToBeCheap(layer.type);
}

} // namespace Layerscope
