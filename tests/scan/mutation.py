"""Broken C++, made from whole C++."""

import re

_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_PIECES = [
    *"(){}[]<>;,.&*#\"'\\\n\0\ufffd:?=",
    *("->", "::", "/*", "*/", "//", "[&]", "this", "auto", "return", "else", "case", "template<>", "operator"),
    *("\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define Level(", "\n#define A(...) __VA_ARGS__ ## A\n", "UPROPERTY("),
]


def mutated(chance, seeds):
    tokens = _TOKEN.findall(chance.choice(seeds))
    for _ in range(chance.choice((1, 3, 10, 40))):
        at, length = chance.randrange(len(tokens) + 1), chance.choice((1, 1, 2, 5, 30))
        other = _TOKEN.findall(chance.choice(seeds)) if chance.random() < 0.1 else tokens
        start = chance.randrange(len(other) + 1)
        tokens[at : at + chance.choice((0, 1, length))] = chance.choice(
            ([], [chance.choice(_PIECES)], other[start : start + length], other[start : start + length] * 8)
        )
    return "".join(tokens)
