"""Bad input gets one line with the cause and the place, and a file's layout never changes its meaning."""

import pytest
from commands import FZN_GENET, run
from hypothesis import given, settings
from random_models import RandomModel
from solving import randoms, solve

from fzn_genet.core.errors import GenetError
from fzn_genet.flatzinc.reader import parse
from fzn_genet.presolve.passes import presolve

X = "var 1..9: x :: output_var;\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: expected a solve item, found the end of the file"),
        (X + "constraint int_le(x,", ":2: expected a value, found the end of the file"),
        (X + "constraint int_le(x, y);\nsolve satisfy;", ":2: 'y' is not declared"),
        (X + "constraint int_le(x);\nsolve satisfy;", ":2: int_le: wrong number of arguments"),
        (X + "constraint int_le(x, [1]);\nsolve satisfy;", ":2: int_le: expected an integer or a Boolean"),
        (
            X + "constraint gecode_circuit(0, [x]);\nsolve satisfy;",
            "compile the model again with `minizinc --solver genet`",
        ),
        (X + "constraint int_le(x, 9223372036854775808);", ":2: this number does not fit in 64 bits"),
        (X + X + "solve satisfy;", ":2: x: declared twice"),
        (X + "solve :: int_search([x],,) satisfy;", ":2: the solve item's annotations are malformed"),
        (X + "solve satisfy; solve satisfy;", ":2: expected the end of the file"),
        (
            "var 0..4000000000: a; var int: c;\nconstraint int_times(a, a, c);\nsolve maximize c;",
            ":2: this constraint's arithmetic could pass 64 bits",
        ),
    ],
)
def test_one_clear_line(text, message, tmp_path):
    path = tmp_path / "bad.fzn"
    path.write_text(text)
    done = run(FZN_GENET, path, check=False)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert str(path) in done.stderr
    assert message in done.stderr


@pytest.mark.parametrize("flags", [["--engine", "tabu"], ["-p", "0"], ["-t", "soon"], ["--what"], []])
def test_bad_flag_or_missing_file(flags):
    done = run(FZN_GENET, *flags, "missing.fzn", check=False)
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1
    assert (flags or ["missing.fzn"])[0] in done.stderr


@settings(max_examples=40 * settings.default.max_examples)
@given(randoms)
def test_damaged_files_are_read_or_refused(random):
    source = bytearray(RandomModel(random, optimises=True).flatzinc().encode())
    for _ in range(random.randint(1, 3)):
        at, other = random.randrange(len(source)), random.randrange(len(source))
        source[at : at + random.randint(0, 4)] = random.choice([b"", b"\0", b"99", b"-", source[other : other + 9]])
    try:
        presolve(parse(bytes(source), "damaged.fzn").model, "damaged.fzn")
    except GenetError as error:
        assert str(error).startswith("damaged.fzn")
        assert "\n" not in str(error)


@given(randoms)
def test_layout_means_nothing(random):
    text = RandomModel(random).flatzinc()
    expected = solve(text, all_solutions=True)
    for variant in (
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", " % note\r"),
        text.replace(",", "\t,\n "),
    ):
        assert solve(variant, all_solutions=True) == expected


def test_deep_nesting_is_read_or_refused(tmp_path):
    depth, path = 200_000, tmp_path / "deep.fzn"
    for text in (
        f"{X}solve :: {'seq_search([' * depth}int_search([x],input_order,indomain_max){'])' * depth} satisfy;",
        f"{X}constraint int_le(x, 5) :: {'f(' * depth}1{')' * depth};\nsolve satisfy;",
        f"{X}constraint int_lin_le({'[' * depth}1{']' * depth}, [x], 5);\nsolve satisfy;",
    ):
        path.write_text(text)
        done = run(FZN_GENET, path, check=False)
        assert (done.returncode, len(done.stderr.splitlines())) in ((0, 0), (1, 1))
