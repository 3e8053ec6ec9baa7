"""Gecode and Chuffed read the commonest builtins as they stand, so those skip MiniZinc and are spliced in after it."""

import re

from fzn_genet.delegate.transcript import Declaration

COMMON = r"int_(?:lin_)?(?:eq|ne|le)(?:_reif)?|int_lt(?:_reif)?|bool2int|bool_clause|array_bool_or"
DECLARED = r"(?m)^(?!predicate )[^:\n]*: "
SORTS = ("int", "bool")


def split_builtins(code: str) -> tuple[str, list[str]]:
    """The rest of the FlatZinc, and the builtins. MiniZinc needs the conjunctions to see that a symmetry holds."""
    names = COMMON if "genet_symmetry" in code else f"{COMMON}|array_bool_and"
    pieces = re.split(rf"(constraint (?:{names})\([^;:]*\))\s*(?:::\s*defines_var\(\w+\)\s*)?;", code)
    return "".join(pieces[::2]), pieces[1::2]


def scalars_of(declarations: list[Declaration], sort: str) -> list[str]:
    return [each.name for each in declarations if each.type.startswith("var") and each.sort == sort]


def keepers(declarations: list[Declaration]) -> list[str]:
    """Items that stop MiniZinc from dropping a variable, and show what each has become."""
    return [
        f"predicate genet_keep_{sort}(array[int] of var {sort}: x);"
        f"constraint genet_keep_{sort}([{','.join(scalars_of(declarations, sort))}])"
        for sort in SORTS
    ]


def splice(compiled: str, declarations: list[Declaration], builtins: list[str]) -> str:
    """`compiled` has no solve item. If MiniZinc has refuted the model, it has nothing to add to either."""
    head, mark, constraints = compiled.partition("\nconstraint ")
    declared, missing = set(re.findall(rf"{DECLARED}(\w+)", head)), []
    constraints = mark + constraints
    for sort in SORTS:
        if not (keeper := re.search(rf"\nconstraint genet_keep_{sort}\((?:\[(.*)\]|(\w+))\).*", constraints)):
            return compiled
        constraints = constraints.replace(keeper[0], "")
        entries = re.findall(rf"{DECLARED}{keeper[2]}\b[^=]*= \[(.*)\]", head)[0] if keeper[2] else keeper[1]
        pairs = zip(scalars_of(declarations, sort), re.findall(r"[^,\s]+", entries), strict=True)
        missing += [f"var {sort}: {name} = {entry}" for name, entry in pairs if name not in declared]
    missing += [
        f"{each.type}: {each.name} = {each.value}"
        for each in declarations
        if not each.type.startswith("var") and each.sort in SORTS and each.name not in declared
    ]
    return "".join([head, *(f"\n{item};" for item in missing), constraints, "\n", ";\n".join([*builtins, ""])])
