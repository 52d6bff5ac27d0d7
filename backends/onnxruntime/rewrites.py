"""The rewrites that `disabled_optimizers` can leave out, as core/optimizer/graph_transformer_utils.cc lists them."""

from collections.abc import Iterable

# Out of their turn: these tidy a graph for the others, which run again afterwards.
_TIDYING = ("ConstantSharing", "CommonSubexpressionElimination", "ConstantFolding")
_LEVEL_1 = (
    "EliminateIdentity",
    "EliminateSlice",
    "UnsqueezeElimination",
    "EliminateDropout",
    "ExpandElimination",
    "CastElimination",
    "PreShapeNodeElimination",
    "NoopElimination",
    "DivMulFusion",
    "FuseReluClip",
    "GemmSumFusion",
    "GemmTransposeFusion",
    "NotWhereFusion",
    "ConvAddFusion",
    "ConvMulFusion",
    "ConvBNFusion",
    "Pad_Fusion",
    "MatMul_BatchNormalization_Fusion",
    "DoubleQDQPairsRemover",
    "MatMulAddFusion",
    "ReshapeFusion",
    "SliceConcatToSpaceToDepthFusion",
    "GeluFusion",
    "LayerNormFusion",
    "QDQPropagationTransformer",
    "WeightBiasQuantization",
    "WhereDummyDq",
    "TransposeOptimizer",
)
_LEVEL_2 = (
    "ClipQuantRewrite",
    "ReluQuantRewrite",
    "QDQS8ToU8Transformer",
    "QDQSelectorActionTransformer",
    "GemmActivationFusion",
    "MatMulIntegerToFloatFusion",
    "DynamicQuantizeMatMulFusion",
    "ConvActivationFusion",
    "SimplifiedLayerNormFusion",
    "AttentionFusion",
    "EmbedLayerNormFusion",
    "GatherSliceToSplitFusion",
    "GatherToSliceFusion",
    "MatmulTransposeFusion",
    "BiasGeluFusion",
    "SkipLayerNormFusion",
    "BiasSkipLayerNormFusion",
    "FastGeluFusion",
    "QuickGeluFusion",
    "SwiGluFusion",
    "BiasSoftmaxFusion",
    "BiasDropoutFusion",
    "MatMulScaleFusion",
    "MatMulActivationFusion",
    "MatMulNBitsFusion",
    "QDQFinalCleanupTransformer",
)
_LEVEL_3 = ("NchwcTransformer", "NhwcTransformer", "ConvAddActivationFusion")
REWRITES = (*_TIDYING, *_LEVEL_1, *_LEVEL_2, *_LEVEL_3)

_QUANTISING = ("DequantizeLinear", "QuantizeLinear")
UMBRELLAS = {
    "ConstantFolding": (),
    "TransposeOptimizer": ("Transpose",),
    "QDQSelectorActionTransformer": _QUANTISING,
    "NchwcTransformer": ("Conv",),
    "NhwcTransformer": (*_QUANTISING, "Transpose"),
}
_OTHER_NAMES = {
    "GeluFusion": ("GeluFusionL1", "GeluFusionL2"),
    "LayerNormFusion": ("LayerNormFusionL1", "LayerNormFusionL2"),
    "TransposeOptimizer": ("TransposeOptimizer_CPUExecutionProvider",),
}
"""These run at two levels."""


def optimizer_names(rewrites: Iterable[str]) -> list[str]:
    """A release ignores those that it lacks."""
    return [name for rewrite in rewrites for name in (rewrite, *_OTHER_NAMES.get(rewrite, ()))]
