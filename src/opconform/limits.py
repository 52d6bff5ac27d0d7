"""Limits on input, each far above real use. docs/specs.md lists them for users."""

FILE_BYTES = 256 * 1024
YAML_DEPTH = 32
YAML_NODES = 100_000  # counted with every alias expanded
EXPRESSION_CHARACTERS = 2_000
EXPRESSION_DEPTH = 40
DEFINITIONS = 64
DEFINITION_DEPTH = 200  # expression depth, followed through the definitions that it names
INTEGER_BITS = 1_024
READING_COMBINATIONS = 1_024
TENSOR_ELEMENTS = 2**24
COMPUTED_ELEMENTS = 2**28  # of a tensor that a meaning makes, such as the windows of a convolution
TENSOR_RANK = 16
LISTED_VALUES = 4_096
RUNS_PER_CASE = 1_024
CHAIN_STEPS = 8
TEMPLATES = 12
VARIADIC_INPUTS = 64
VARIADIC_OUTPUTS = 64
ROUTINE_OPERANDS = 512  # in place of those two, for If, Loop and the like
BODY_RUNS = 100_000  # of all bodies together, in one run of a graph
TEXT_DEPTH = 3  # of a family's texts within each other
GRAPH_CHARACTERS = 20_000
CASES_PER_OP = 100_000
CHOICES = 32  # in a family
OPTIONS = 64  # in a choice
SEARCH_STEPS = 1_000_000  # for the covering arrays of a family
PATTERN_GRAPHS = 4_096  # that a pattern's choices, variants, dtypes and opsets cross into
PATTERN_NODES = 64
PATTERN_ELEMENTS = 2**20  # of any value of a pattern's graph

# Of a model that `check` takes. docs/check.md lists them.
MODEL_NODES = 250_000  # with those in bodies, and with local functions expanded
MODEL_TENSOR_ELEMENTS = 2**32  # of a stored tensor
SENT_MODEL_BYTES = 2**28  # a larger model goes to a backend by its path, where the adapter takes one
ONNX_BYTES = 2**31 - 2**26  # of the weights in one serialised model, which protobuf keeps under 2 GB

DEFAULT_GRAPHS = 5_000  # that `fuzz` makes
MOST_GRAPHS = 10**12

MOST_JOBS = 1_024
DEFAULT_TIMEOUT = 60.0  # seconds for one case
DEFAULT_DIAGNOSIS_SECONDS = 300.0  # for the reruns that diagnose one backend's failures
