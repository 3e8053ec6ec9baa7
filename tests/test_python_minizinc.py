"""Genet as python-minizinc's users call it."""

import asyncio
from datetime import timedelta
from itertools import pairwise

import pytest
from commands import HARD, example
from minizinc import Instance, MiniZincError, Solver, Status

SECOND = timedelta(seconds=1)


def instance_of(text="", files=()):
    instance = Instance(Solver.lookup("genet"))
    instance.add_string(text)
    for file in files:
        instance.add_file(file)
    return instance


def test_a_proof_with_statistics_and_extra_flags():
    flags = {"preprocess": "ac", "value-choice": "split"}
    result = instance_of(files=example("job_shop")).solve(processes=2, random_seed=3, **flags)
    assert result.status == Status.OPTIMAL_SOLUTION
    assert result.objective == result.statistics["objectiveBound"]
    assert isinstance(result.statistics["solveTime"], timedelta)


def test_intermediate_solutions_until_the_time_limit():
    result = instance_of(HARD).solve(time_limit=2 * SECOND, intermediate_solutions=True)
    assert result.status == Status.SATISFIED
    assert len(result) > 1
    assert all(earlier.objective > later.objective for earlier, later in pairwise(result.solution))


def test_all_solutions_and_none():
    instance = instance_of("int: n; var 1..3: x; var 1..3: y; constraint x + y = n;")
    for total, solutions in ((3, {(1, 2), (2, 1)}), (7, set())):
        with instance.branch() as branch:
            branch["n"] = total
            result = branch.solve(all_solutions=True)
        assert {(each.x, each.y) for each in result.solution} == solutions
        assert result.status == (Status.ALL_SOLUTIONS if solutions else Status.UNSATISFIABLE)


def test_two_solves_at_once():
    async def both():
        return await asyncio.gather(*(instance_of(f"var 1..{n}: x; solve maximize x;").solve_async() for n in (4, 9)))

    assert [result.objective for result in asyncio.run(both())] == [4, 9]


def test_solutions_stream_until_the_caller_cancels():
    objectives = []

    async def follow():
        async for result in instance_of(HARD).solutions(intermediate_solutions=True):
            objectives.extend([result.objective] if result.solution else [])
            if len(objectives) == 2:
                asyncio.current_task().cancel()

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(follow())
    assert objectives[0] > objectives[1]


@pytest.mark.parametrize(
    ("flags", "message"), [({"engine": "tabu"}, "'tabu' is not one of"), ({"profile": "no"}, "no:")]
)
def test_an_error_is_raised_with_its_cause(flags, message):
    with pytest.raises(MiniZincError, match=message):
        instance_of(HARD).solve(time_limit=SECOND, **flags)
