import pytest

from opconform.certificate.claim import read_claim
from opconform.errors import InputError


@pytest.fixture
def claim(tmp_path):
    def read(text):
        (tmp_path / "claim.yaml").write_bytes(text.encode())
        return read_claim(tmp_path / "claim.yaml")

    return read


def test_a_claim_is_read_as_people_type_it(claim):
    typed = claim("\ufeffformat: 1\r\ndtypes: [ FP32 , half]\r\nopsets: [22, 11 - 13]\r\n").claim
    assert (typed.dtypes, typed.opsets) == (["float32", "float16"], [11, 12, 13, 22])
    single = claim("format: 1\ndtypes: int8\nopsets: 13\n").claim
    assert (single.dtypes, single.opsets) == (["int8"], [13])


def test_a_claim_holds_exactly_the_programs_with_its_dtypes_and_opsets(claim, core):
    inside = {plan.id for plan in claim("format: 1\ndtypes: [float32, int8]\nopsets: 13\n").cases_of(core).plans}
    for plan in core.plans:
        if plan.dtype in ("float32", "int8") and plan.layout.name.startswith(("len259", "after", "between", "float64")):
            program = core.build(plan).program
            used = {dtype for node in program.nodes for dtype in node.types.values()}
            used |= {value.dtype for value in program.inputs}
            assert (plan.id in inside) == (program.opset == 13 and used <= {"float32", "int8"}), plan.id
    assert {case.split("/")[2] for case in inside} == {"float32", "int8"}


def test_a_waiver_matches_as_case_does(claim):
    (waiver,) = claim("format: 1\nwaivers: [{cases: thresholded_relu/*/FP16, reason: r}]").claim.waivers
    assert waiver.covers("ThresholdedRelu/10/float16/default/plain/len1")
    assert not waiver.covers("ThresholdedRelu/10/bfloat16/default/plain/len1")
    assert not waiver.covers("Clip/13/float16/both/fed/len1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dtype: [float32]", "Did you mean 'dtypes'"),
        ("dtypes: [flaot32]", "Did you mean 'float32'"),
        ("dtypes: []", "at least 1"),
        ("opsets: 13-11", "at least 1"),
        ("opsets: [17]", "leaves no case. The cases have the opsets 6, "),
        ("waivers: [{cases: Clip}]", "'reason' is missing"),
        ("waivers: [{cases: Clip, reason: ' '}]", "at least 1 character"),
        ("waivers: [{cases: '*', reason: r}]", "must name its op"),
        ("waivers: [{cases: 'C*/13', reason: r}]", "must name its op"),
        ("waivers: [{cases: Clip/14, reason: r}]", "no case inside the claim matches 'Clip/14'"),
    ],
)
def test_a_bad_claim_is_refused_with_its_line(claim, core, text, cause):
    with pytest.raises(InputError, match=f"claim.yaml:2: .*{cause}"):
        file = claim(f"format: 1\n{text}\n")
        file.check_waivers(file.cases_of(core))
