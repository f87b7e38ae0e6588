"""Just enough of the preprocessor and of C to take a fragment or a contract apart."""

import functools
import re
from dataclasses import dataclass

NAME = re.compile(r"\b[A-Za-z_]\w*")
DIRECTIVE = re.compile(r"#(\w+) ?(.*)")


def for_side(text, side):
    return re.sub("(?<!-)operand", side, text).replace("OPERAND", side.upper())


@functools.cache
def code_of(text):
    """With no comments, and with empty strings."""
    return re.sub(r'"(?:\\.|[^"\\])*"|//.*', lambda found: '""' * (found[0][0] == '"'), text)


def directive_of(line):
    found = DIRECTIVE.match(line)
    return found.groups() if found else ("", "")


def conditions_in(text):
    """Those on constants, by their line. The others are the driver's."""
    return {
        number: condition
        for number, (directive, condition) in enumerate(map(directive_of, text.split("\n")))
        if directive in ("if", "elif") and not condition.startswith("defined")
    }


def holds(condition, values):
    python = re.sub(r"!(?!=)", " not ", condition).replace("&&", "and").replace("||", "or")
    return eval(python, {}, values)


@dataclass
class Conditional:
    is_on_constants: bool
    is_on: bool = True
    was_taken: bool = False


def settle(text, values):
    """Resolves the conditionals on constants. Also gives the line of each branch that is taken."""
    kept, taken, stack = [], set(), []
    for number, line in enumerate(text.split("\n")):
        directive, condition = directive_of(line)
        if directive in ("if", "ifdef", "ifndef"):
            stack.append(Conditional(directive == "if" and "defined" not in condition))
        if directive not in ("if", "elif", "else", "endif") or not stack[-1].is_on_constants:
            if all(level.is_on for level in stack):
                kept.append(line)
        elif directive != "endif":
            inner = stack[-1]
            inner.is_on = not inner.was_taken and (directive == "else" or holds(condition, values))
            inner.was_taken = inner.was_taken or inner.is_on
            if all(level.is_on for level in stack):
                taken.add(number)
        if directive == "endif":
            stack.pop()
    return "\n".join(kept), taken


def name_of(piece):
    head = re.sub(r"\b[A-Z_]+\([\w, ]*\)", "", code_of(piece))
    found = (
        re.search(r"^#define (\w+)", piece, re.M)
        or re.match(r"INLINE[^(]*\b(\w+)\(", head)
        or re.match(r"typedef.*\b(\w+);", head, re.S)
    )
    return found and found[1]


@functools.cache
def definitions_in(text):
    """Each piece of the top level, after the name that it defines or declares, if any."""
    found, piece, braces, conditionals = [], "", 0, 0
    for line in text.replace("\\\n", "").split("\n"):
        code = code_of(line).strip()
        if not code:
            continue
        piece += line + "\n"
        braces += code.count("{") - code.count("}")
        conditionals += code.startswith("#if") - code.startswith("#endif")
        if not braces and not conditionals and (code[0] == "#" or code[-1] in ";}"):
            found.append((name_of(piece), piece))
            piece = ""
    return tuple(found)
