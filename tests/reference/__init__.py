"""A slow, plain model checker that really runs a model in CPython. It shares no code with `checker`.

Unlike the checker it executes what it is given, so give it only models that you trust:

    python -m tests.reference SPEC [--fix NAME]... [--set NAME=VALUE]...
"""
