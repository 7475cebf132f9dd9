"""The number of a list's item or a clause, as it is written."""

_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50},
    **{"xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}
# The styles that HTML and OpenDocument name by their first number, under Word's names.
BY_FIRST = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# And those that CSS names.
BY_NAME = {
    **dict.fromkeys(("none", "disc", "circle", "square"), "none"),
    **{"lower-alpha": "lowerLetter", "lower-latin": "lowerLetter", "lower-roman": "lowerRoman"},
    **{"upper-alpha": "upperLetter", "upper-latin": "upperLetter", "upper-roman": "upperRoman"},
}
_SPELLED = {"cardinalText": "spellout", "ordinalText": "spellout,%spellout-ordinal", "ordinal": "ordinal"}


def numeral(number: int, style: str) -> str:
    """In one of Word's styles. Those of other scripts are written in digits."""
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style in _SPELLED:
        from icu4py.messageformat import MessageFormat

        return MessageFormat(f"{{number,{_SPELLED[style]}}}", "en").format({"number": number}).capitalize()
    if style.endswith("Letter"):
        repeats, letter = divmod(number - 1, 26)
        written = chr(ord("a") + letter) * (repeats + 1)
    elif style.endswith("Roman"):
        written = _roman(number)
    else:
        written = f"{number:02}" if style == "decimalZero" else str(number)
    return written.upper() if style.startswith("upper") else written


def _roman(number: int) -> str:
    written = ""
    for letters, value in _ROMAN.items():
        repeats, number = divmod(number, value)
        written += letters * repeats
    return written
