"""Our FlatZinc as a MiniZinc model that any solver's library can compile. The items are copied, not understood."""

import re
from dataclasses import dataclass
from pathlib import Path

from fzn_genet.core.options import Settings

NOT_CODE = re.compile(r""""(?:\\.|[^"\\])*"|%[^\r\n]*|'[^'\n]*'""")
QUOTED = "genet_quoted_"
REDEFINED = re.compile(  # in natives.mzn
    r"^constraint\s+(?=(?:int2float|set_(?:eq|l[et](?:_reif)?|union|intersect|diff|symdiff))\s*\()"
)
STRENGTH = re.compile(r"::\s*(?:domain|bounds|value)(?:_propagation)?\b")
VARIABLE_CHOICE = (
    r"input_order|(?:anti_)?first_fail|smallest|largest|occurrence|most_constrained|max_regret|dom_w_deg|impact"
)
VALUE_CHOICE = r"(?:in|out)domain(?:_(?:min|max|middle|median|random|split|reverse_split|interval))?"
STANDARD = re.compile(
    rf"(?:seq|int|bool|set|float)_search|{VARIABLE_CHOICE}|{VALUE_CHOICE}|complete|warm_start(?:_array)?"
    r"|restart_(?:none|constant|linear|geometric|luby)|relax_and_reconstruct|true|false"
)


@dataclass(frozen=True)
class Declaration:
    name: str
    type: str
    notes: str
    value: str

    @property
    def sort(self) -> str:
        """Of it, or of its entries."""
        return "set" if "set" in self.type else "bool" if "bool" in self.type else "int"

    @property
    def is_shown(self) -> bool:
        return "output_var" in self.notes or "output_array" in self.notes

    @property
    def own_name(self) -> str:
        """As it is in our FlatZinc."""
        if self.name.startswith(QUOTED):
            return bytes.fromhex(self.name.removeprefix(QUOTED)).decode()
        return self.name.replace("genet_v", "X_INTRODUCED_")


class Transcript:
    def __init__(self, code: str, settings: Settings) -> None:
        self.settings = settings
        self.declarations: list[Declaration] = []
        self.heads: list[str] = []
        self.symmetries: list[str] = []
        self.constraints: list[str] = []
        self.predicates: set[str] = set()
        self.solve = ""
        for item in map(str.strip, code.split(";")):
            if re.prefixmatch(r"constraint\b", item):
                self.add_constraint(item)
            elif re.prefixmatch(r"solve\b", item):
                self.solve = item
            elif item and not re.prefixmatch(r"predicate\b", item):
                self.add_declaration(item)

    def add_constraint(self, item: str) -> None:
        call, mark, notes = REDEFINED.sub("constraint genet_", item).partition("::")
        strength = "".join(STRENGTH.findall(mark + notes)) if notes else ""
        predicate = call.partition("(")[0].split()[-1]
        self.predicates.add(predicate)
        if "genet_" in predicate and self.settings.propagation != "model":
            strength = f"::{self.settings.propagation}"
        (self.symmetries if "genet_symmetry" in predicate else self.constraints).append(call + strength)

    def add_declaration(self, item: str) -> None:
        left, equals, value = item.partition("=")
        head, _, notes = left.partition("::")
        type, _, name = head.partition(":")
        self.declarations.append(Declaration(name.strip(), type, notes, value))
        self.heads.append(head + "::var_is_introduced" * ("var_is_introduced" in notes and not equals) + equals + value)

    @property
    def optimises(self) -> bool:
        return not self.solve.endswith("satisfy")

    def text(self, extras: list[str], *, obeys_symmetry: bool = True, decisions: str = "") -> bytes:
        """What is known early is stated early, so that MiniZinc can use it: a symmetry that holds is not reified."""
        symmetry = f"genet_obeys_symmetry = {str(obeys_symmetry).lower()}"
        items = [symmetry, *self.heads, *extras, *self.symmetries, *self.constraints, self.solve_item(decisions), ""]
        return (definitions(self.predicates) + ";\n".join(items)).encode()

    def solve_item(self, decisions: str) -> str:
        """Without the modeller's own annotations, whose declarations FlatZinc lacks; and with the chosen search."""
        solve = re.sub(r"\barray\dd\([^\[]*(\[[^\]]*\])\s*\)", r"\1", self.solve)  # Gecode cannot read that
        before, *goal = re.split(r"\b(satisfy|minimize|maximize)\b", solve)
        declared = {declaration.name for declaration in self.declarations}
        annotations = [
            annotation
            for annotation in before.split("::")[1:]
            if all(word in declared or STANDARD.fullmatch(word) for word in re.findall(r"\b[^\W\d]\w*", annotation))
        ]
        variable, value = self.settings.variable_choice, self.settings.value_choice
        if decisions and {variable, value} != {"model"} and not any("_search" in each for each in annotations):
            annotations.append(decisions)
        text = "".join(f" :: {annotation}" for annotation in annotations)
        if variable != "model":
            text = re.sub(rf"\b(?:{VARIABLE_CHOICE})\b", variable, text)
        if value != "model":
            text = re.sub(rf"\b{VALUE_CHOICE}\b", f"indomain_{value}", text)
        return f"solve{text} {''.join(goal)}"


def definitions(called: set[str]) -> str:
    paragraphs = (Path(__file__).parent / "natives.mzn").read_text(encoding="utf-8").split("\n\n")
    defined = [re.findall(r"(?m)^predicate (\w+)", paragraph) for paragraph in paragraphs]
    pairs = zip(paragraphs, defined, strict=True)
    return "".join(f"{paragraph}\n" for paragraph, names in pairs if not names or called.intersection(names))


def code_of(source: bytes) -> str:
    """MiniZinc renumbers the names that it takes for its own, so those are changed."""
    return NOT_CODE.sub(plain, source.decode("utf-8-sig", "replace")).replace("X_INTRODUCED_", "genet_v")


def plain(match: re.Match[str]) -> str:
    """Nothing for a comment, an empty string for a string, and an ordinary name for a quoted one."""
    if match[0].startswith("'"):
        return QUOTED + match[0].encode().hex()
    return '""' if match[0].startswith('"') else ""
