"""One counterexample for a terminal: what happened, why it lasts, and which line to look at."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checker.report import wording
from checker.report.console import Tone, columns, paint, paragraph
from checker.report.findings import Finding, findings
from checker.report.story import Gap, Moment, Story
from checker.report.text import clip, width, wrap

_STEP_LIMIT = 60
_EFFECT_LINES = 4


def story_lines(group: Sequence[Story], verbose: bool, where: str = "") -> list[str]:
    """The properties in `group` share one trace."""
    story = group[0]
    lines = paragraph(f"{heading(group)}{where and f', in {where}'}", tone="strong") + paragraph(story.difference)
    if verbose or not story.moments:
        lines += _initial_lines(story)
    points = {told.no_return for told in group}
    digits = len(str(len(story.moments)))
    for item in story.abridged(None if verbose else _STEP_LIMIT):
        if isinstance(item, Gap):
            lines.append(paint(f"  ... {item.text}: --verbose shows them", "dim"))
            continue
        if item.number - 1 == story.trace.loop_start:
            lines.append(paint("  Then this loop repeats for ever:", "open"))
        margin = f"  {item.number:>{digits}} " + ("| " if story.in_loop(item.number) else " ")
        lines += _moment_lines(item, margin, item.number in points, verbose)
    if story.rests:
        lines.append(paint("  Then nothing more has to happen: it stays like this for ever.", "open"))
    if found := findings(group, everything=verbose):
        lines += ["", *_finding_lines(found)]
    return lines


def heading(group: Sequence[Story]) -> str:
    story = group[0]
    names = wording.listing(told.name for told in group)
    if story.witness:
        return f"How to reach {names}"
    return f"{'Another way' if story.difference else 'How'} to break {names}"


def _initial_lines(story: Story) -> Iterator[str]:
    for machine, fields in story.trace.initial.items():
        values = ", ".join(f"{name} = {wording.value_text(value)}" for name, value in fields.items())
        yield from paragraph(f"At the start, {machine} has {values or 'no fields'}", "  ", "dim")


def _moment_lines(moment: Moment, margin: str, no_return: bool, verbose: bool) -> Iterator[str]:
    indent = "".join(letter if letter == "|" else " " for letter in margin)
    room = columns() - len(margin)
    tone: Tone = "bad" if no_return or moment.error is not None or moment.kind == "lose" else "strong"
    mark = "  <- no way back" if no_return else "  <- fails" if moment.error is not None else ""
    act = f"{moment.machine} {moment.title}" + ("  (lost)" if moment.kind == "lose" else "")
    lines = [paint(line, tone) for line in wrap(act + mark, room, hang="  ")]
    if moment.doc and width(f"{act}{mark}  {moment.doc}") <= room:
        lines[0] += f"  {paint(moment.doc)}"
    else:
        lines += [f"  {paint(line)}" for line in wrap(moment.doc, room - 2)]
    calls = moment.calls_text()
    effects = "; ".join([*filter(None, [calls and f"calls {calls}"]), *moment.change_texts(), *moment.send_texts()])
    lines += [f"  {paint(line, 'dim')}" for line in wrap(effects, room - 2, 1000 if verbose else _EFFECT_LINES)]
    for skipped in moment.inside.skipped if moment.inside else ():
        text = f"{skipped.summary} ({wording.short_place(skipped.place)})"
        lines += [f"  {paint(line, 'open')}" for line in wrap(text, room - 2)]
    for index, line in enumerate(lines):
        yield (indent if index else margin) + line


def _finding_lines(found: list[Finding]) -> Iterator[str]:
    margin = max(len(finding.heading) for finding in found) + 4
    previous = None
    for finding in found:
        lines = [paint(line) for line in wrap(finding.text, columns() - margin, hang="  ")]
        if place := finding.place:
            lines.append(f"  {paint(wording.place_text(place), 'strong')}  {paint(clip(place.text, columns()), 'dim')}")
        label = "" if finding.heading == previous else finding.heading
        for line in lines:
            yield f"  {paint(label, 'strong')}{' ' * (margin - 2 - len(label))}{line}"
            label = ""
        previous = finding.heading
