"""Finds the choice that a reply names. It never guesses: a reply that could mean two choices names none."""

import re
from typing import Any

from analogyzoo.data.readers.choices import read_choice, read_number

MARKUP = re.compile(r"\\(?:boxed|text|textbf|mathbf|mathrm)\b|</?\w+>|[*_`$#\\{}\"“”]")
NOUN = r"(?i:option|choice|panel|image|picture|figure|candidate|letter|number|transformation)"
# A label stands in brackets or alone. "A", "I" and numbers also begin phrases, which the next word gives away.
BRACKETED = r"[(\[] ?([A-Za-z]|\d{1,2}) ?[)\]]"
LABEL_END = r"(?= *(?:$|\n|[.,;:!)](?!\w))| +(?:[-(]|because|since|is\b))"
BARE = rf"([B-HJ-Z](?![\w'-])|(?:[A-Za-z]|\d{{1,2}}){LABEL_END})"
LABEL = rf"(?:{NOUN} )?(?:{BRACKETED}|{BARE})"
ALTERNATIVE = re.compile(rf" *(?:,|/|or|and) *(?:or |and )?{LABEL}")

CONCLUSION = re.compile(rf"(?im:^ *answer *[:=]|\bfinal (?:answer|choice)(?: is)? *:?)\s*{LABEL}")
ON_ITS_OWN = re.compile(rf"\A{LABEL}[.):]? *(?:\n|\Z)")
STATEMENT = re.compile(
    r"(?i:\b(?:answer|(?:correct|right|best) (?:option|choice|letter|one))(?: is| would be| must be|:)"
    rf"|\bI (?:would )?(?:choose|pick|select)) *:?\s*{LABEL}"
    rf"|(?i:\banswer)[^.\n]{{0,150}}? is:?\s*{BRACKETED}"
)
OPENING = re.compile(rf"\A{LABEL}(?! *(?:is|are|does)(?: not|n't| wrong| incorrect))")
MENTION = re.compile(rf"(?<!\w)(?:{BRACKETED}|{NOUN} ([A-Z]|\d{{1,2}})\b)")
REASON = re.compile(r"[ ,:.-]*(?i:because|since|as\b|is (?:the )?(?:correct|right|answer))")
SENTENCE_END = re.compile(r"(?<=[\w)][\w)\]])[.!?]\s|(?<![:\n])\n")
NEGATION = re.compile(r"(?i)\b(?:not|cannot|neither|none|wrong|incorrect)\b|n't")


def choice_in(reply: str, choices: int) -> int | None:
    """The choice, counted from 0, that a reply names by its letter. A number could count from 0 or 1, and is none."""
    label = label_in(reply) or ""
    choice = read_choice(label) if read_number(label) is None else None
    return choice if choice is not None and choice < choices else None


def label_in(reply: Any) -> str | None:
    """The letter or the number that a reply gives as its answer."""
    if read_choice(reply) is not None:
        return str(reply)
    text = MARKUP.sub("", str(reply)).strip()
    for pattern in (CONCLUSION, ON_ITS_OWN, STATEMENT):
        if matches := list(pattern.finditer(text)):
            return _sole_label(matches[-1])
    if _lists_choices(text.partition("\n\n")[0]):
        return None
    # Else its first sentence, which goes on after a colon, or the whole of it must name one choice only.
    first_sentence = SENTENCE_END.split(text, maxsplit=1)[0]
    opening = OPENING.match(text)
    if opening and (REASON.match(text, opening.end()) or len(_mentioned(first_sentence)) <= 1):
        return _sole_label(opening)
    for passage in (first_sentence, text):
        if len(labels := _mentioned(passage)) == 1 and not NEGATION.search(passage):
            return labels.pop()
    return None


def _sole_label(match: re.Match[str]) -> str | None:
    """None for "B or C"."""
    if ALTERNATIVE.match(match.string, match.end()):
        return None
    return next(filter(None, match.groups()))


def _mentioned(text: str) -> set[str]:
    return {next(filter(None, groups)).upper() for groups in MENTION.findall(text)}


def _lists_choices(paragraph: str) -> bool:
    """Whether it goes through the choices one by one, so that opening with the first says nothing."""
    sentences = re.split(r"(?<=\w\w)[.!?;] +|\n", paragraph)
    openings = {_sole_label(match) for sentence in sentences if (match := MENTION.match(sentence))}
    return len(openings) > 1 and not any(map(REASON.search, sentences[:1]))
