"""Priority rules, between the formula that a person edits and the postfix program that the schedule builder runs."""

from functools import cache

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from fzn_genet.search.dispatching import ARITIES, TERMINALS

type Program = list[str | float]
LONGEST = 5000  # characters
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}


@v_args(inline=True)
class ToPostfix(Transformer[Token, Program]):
    def number(self, token: Token) -> Program:
        return [float(token)]

    def terminal(self, name: Token) -> Program:
        if name.lower() not in TERMINALS:
            raise ValueError(f"the rule has '{name}' at column {name.column}; it may use {', '.join(TERMINALS)}")
        return [name.lower()]

    def operation(self, left: Program, sign: Token, right: Program) -> Program:
        return [*left, *right, str(sign)]

    def signed(self, sign: Token, operand: Program) -> Program:
        return [0.0, *operand, "-"] if sign == "-" else operand

    def call(self, name: Token, *arguments: Program) -> Program:
        if ARITIES.get(name.lower()) != len(arguments):
            raise ValueError(f"the rule has no function '{name}' of {len(arguments)} values, at column {name.column}")
        return [*(step for argument in arguments for step in argument), name.lower()]


@cache
def parser() -> Lark:
    return Lark.open("rules.lark", rel_to=__file__, parser="lalr", transformer=ToPostfix())


def parse_rule(formula: str) -> Program:
    if len(formula) > LONGEST:
        raise ValueError(f"the rule is longer than the limit of {LONGEST} characters")
    try:
        return parser().parse(formula)  # type: ignore[return-value]
    except UnexpectedInput as error:
        raise ValueError(f"the rule is malformed at column {error.column}") from None


def write_rule(program: Program) -> str:
    stack: list[tuple[str, int]] = []  # texts, and how tightly each binds
    for step in program:
        if not isinstance(step, str):
            stack.append((repr(step).removesuffix(".0"), 3))
        elif step in BINDING:
            (right, right_binding), (left, left_binding) = stack.pop(), stack.pop()
            left = left if left_binding >= BINDING[step] else f"({left})"
            right = right if right_binding > BINDING[step] else f"({right})"
            stack.append((f"{left} {step} {right}", BINDING[step]))
        else:
            arguments = [stack.pop()[0] for _ in range(ARITIES.get(step, 0))]
            stack.append((f"{step}({', '.join(reversed(arguments))})" if arguments else step, 3))
    return stack[0][0]
