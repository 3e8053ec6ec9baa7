"""Takes the search order and the warm start from the solve item. Other annotations are advice that may be ignored."""

from dataclasses import dataclass
from functools import cache
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedInput

from fzn_genet.flatzinc.items import Items
from fzn_genet.model.model import ValueRule, VariableRule

VARIABLE_RULES = {
    "input_order": VariableRule.INPUT_ORDER,
    "first_fail": VariableRule.FIRST_FAIL,
    "most_constrained": VariableRule.FIRST_FAIL,
    "anti_first_fail": VariableRule.ANTI_FIRST_FAIL,
    "smallest": VariableRule.SMALLEST,
    "smallest_largest": VariableRule.SMALLEST,
    "largest": VariableRule.LARGEST,
    "largest_smallest": VariableRule.LARGEST,
    "dom_w_deg": VariableRule.DOM_W_DEG,
}
VALUE_RULES = {
    "indomain_min": ValueRule.LOWEST,
    "indomain_max": ValueRule.HIGHEST,
    "outdomain_min": ValueRule.HIGHEST,
    "indomain_median": ValueRule.MEDIAN,
    "indomain_middle": ValueRule.MEDIAN,
    "indomain_random": ValueRule.RANDOM,
    "indomain_split": ValueRule.LOWER_HALF,
    "indomain_interval": ValueRule.LOWER_HALF,
    "indomain_reverse_split": ValueRule.UPPER_HALF,
}


@dataclass
class Term:
    name: str  # empty for a list or a value
    arguments: list[Term]
    value: int | None = None


class ToTerms(Transformer[Token, Term]):
    def sequence(self, terms: list[Term]) -> Term:
        return Term("", terms)

    def call(self, children: list[Token | Term]) -> Term:
        return Term(str(children[0]), [child for child in children if isinstance(child, Term)])

    def value(self, tokens: list[Token]) -> Term:
        return Term("", [], int(tokens[0][1:]))


@cache
def parser() -> Lark:
    return Lark.open(
        "annotations.lark", rel_to=__file__, parser="lalr", transformer=ToTerms(), maybe_placeholders=False
    )


def apply_annotations(items: Items) -> None:
    try:
        pending = [cast(Term, parser().parse(items.annotations))]
    except UnexpectedInput:
        items.fail("the solve item's annotations are malformed")
    while pending:
        match pending.pop():
            case Term("" | "seq_search" | "warm_start_array", children):
                pending.extend(reversed(children))
            case Term("int_search" | "bool_search", [array, select, choose, *_]):
                variable_rule = VARIABLE_RULES.get(select.name, VariableRule.INPUT_ORDER)
                value_rule = VALUE_RULES.get(choose.name, ValueRule.LOWEST)
                items.model.add_branching(variables_in(items, array), variable_rule, value_rule)
            case Term("set_search", [array, _, choose, *_]):
                value_rule = ValueRule.LOWEST if choose.name.startswith("outdomain") else ValueRule.HIGHEST
                items.model.add_branching(variables_in(items, array), VariableRule.INPUT_ORDER, value_rule)
            case Term("warm_start", [array, values]):
                for var, fixed in zip(variables_in(items, array), variables_in(items, values), strict=False):
                    items.model.add_hint(var, fixed)


def variables_in(items: Items, term: Term) -> list[int]:
    if term.name.startswith("array") and term.arguments:  # array1d(0..n, [...])
        term = term.arguments[-1]
    return [] if term.value is None else items.variables(term.value)
