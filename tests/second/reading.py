"""Verdicts, numbers and lines."""
import itertools
import math
import re
from fractions import Fraction as Q
from typing import Any

from .matrices import Matrix, ONE, Row

Parts = dict[str, Any]
PROVED, REFUTED, ERROR, UNDECIDED, REJECTED = range(5)
MOST_NEURONS = 10_000_000


class Stop(Exception):
    """Ends the check with an exit code and a reason."""


def need(holds: object, reason: str, code: int = REJECTED) -> None:
    if not holds:
        raise Stop(code, reason)


DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:e([+-]?[0-9]+))?")
HEX = re.compile(r"([+-]?)0x(?=\.?[0-9a-f])([0-9a-f]*)\.?([0-9a-f]*)(?:p([+-]?[0-9]+))?")
FORBIDDEN_IN_LABEL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def term(text: str) -> Q:
    for pattern, base, radix, limit in (DECIMAL, 10, 10, 30000), (HEX, 16, 2, 120000):
        found = pattern.match(text)
        if found and found.end() == len(text) and abs(int(found[4] or 0)) <= limit:
            sign, whole, part, exponent = found.groups("0")
            return Q(int(sign + whole + part, base), base ** len(part)) * Q(radix) ** int(exponent)
    raise Stop(ERROR, "a number is malformed")


def number(word: str) -> Q:
    need(len(word) <= 20000 and word.isascii(), "a number is malformed", ERROR)
    top, slash, bottom = word.lower().partition("/")
    divisor = term(bottom) if slash else ONE
    need(divisor, "a number is divided by 0", ERROR)
    return term(top) / divisor


def count(word: str, most: int) -> int:
    need(re.fullmatch("[0-9]{1,20000}", word) and 1 <= int(word) <= most, "bad index", ERROR)
    return int(word)


def pairs(words: list[str], order: int) -> Row:
    split = [word.partition(":") for word in words]
    row = [(count(index, order) - 1, number(value)) for index, _, value in split]
    need(all(a[0] < b[0] for a, b in itertools.pairwise(row)), "indices must ascend", ERROR)
    return {j: x for j, x in row if x}


class Lines:
    def __init__(self, data: bytes) -> None:
        text = data.decode("utf-8", "surrogateescape")
        need(not re.search("[\ud800-\udfff]", text), "the file is not UTF-8", ERROR)
        need(text.endswith("\n"), "the last line is cut short", ERROR)
        self.left = [line.strip(" \t\r") for line in reversed(text[:-1].split("\n"))]

    def take(self, keyword: str, least: int = 0, most: float = math.inf) -> list[str]:
        """The words after the keyword on the next line, which must start with it."""
        need(self.at(keyword), f"expected {keyword}", ERROR)
        words = re.split("[ \t\r]+", self.left.pop())[1:]
        need(least <= len(words) <= most, f"{keyword} has the wrong number of words", ERROR)
        return words

    def at(self, keyword: str) -> bool:
        return bool(self.left and re.match(keyword + "([ \t\r]|$)", self.left[-1]))

    def numbers(self, keywords: str, most: float = math.inf) -> dict[str, list[Q]]:
        """Optional lines of numbers, in this order."""
        return {key: [number(word) for word in self.take(key, 1, most)]
                for key in keywords.split() if self.at(key)}

    def matrix(self, layout: list[str], rows: int, columns: int) -> Matrix:
        need(layout in (["dense"], ["sparse"]), "expected dense or sparse", ERROR)
        if layout == ["sparse"]:
            return [pairs(self.take("row"), columns) for _ in range(rows)]
        return [{j: x for j, x in enumerate(map(number, self.take("row", columns, columns))) if x}
                for _ in range(rows)]

    def parts(self, grammar: str, n: int) -> Parts:
        """Optional parts in this order: key for numbers, key:matrix, key:shaped or key:indices."""
        found: Parts = {}
        for key, _, kind in (entry.partition(":") for entry in grammar.split()):
            if not self.at(key):
                continue
            if kind == "shaped":  # the matrix, and its number of columns
                *sizes, layout = self.take(key, 3, 3)
                rows, columns = (count(word, MOST_NEURONS) for word in sizes)
                found[key] = self.matrix([layout], rows, columns), columns
            elif kind == "matrix":
                found[key] = self.matrix(self.take(key), n, n)
            elif kind == "indices":
                found[key] = [count(word, n) - 1 for word in self.take(key, 1)]
            else:
                found |= self.numbers(key)
        return found


def use(parts: Parts, key: str, code: int = REJECTED) -> Any:
    """Each check removes the parts that it uses, and none may be left."""
    need(key in parts, f"there is no {key}", code)
    return parts.pop(key)


def positive(parts: Parts, key: str, length: int) -> list[Q]:
    values: list[Q] = use(parts, key)
    need(len(values) == length and min(values) > 0, f"{key} needs {length} positive numbers")
    return values


def shaped(parts: Parts, key: str, rows: int, columns: int, code: int = REJECTED) -> Matrix:
    M: Matrix
    M, width = use(parts, key, code)
    need((len(M), width) == (rows, columns), f"{key} has the wrong shape", code)
    return M
