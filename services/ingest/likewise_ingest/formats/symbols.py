"""Fonts that draw other signs than the characters that are stored: an m in the Symbol font is a μ."""

# By code, from 0x20 and from 0xA0. The pieces of tall brackets are left out.
_SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = " ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOL = dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)) | {0xF1: "⟩", 0xF2: "∫"}
# Of the picture fonts, only what carries meaning in a text: boxes, ticks, arrows, faces and bullets.
_WINGDINGS = {
    **{0x20: " ", 0x28: "☎", 0x2A: "✉", 0x4A: "☺", 0x4C: "☹", 0x6C: "•", 0x6E: "▪", 0x9F: "•", 0xA7: "▪", 0xD8: "➢"},
    **{0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓"},
    **{0xDF: "←", 0xE0: "→", 0xE1: "↑", 0xE2: "↓", 0xE7: "←", 0xE8: "→", 0xEF: "⇦", 0xF0: "⇨"},
}
_WINGDINGS_2 = {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0x2A: "☐", 0xA3: "☐"}
_FONTS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}
_FONTS |= {"wingdings 3": {0x20: " "}, "webdings": {0x20: " "}}

# Programs store such a font's codes either as they are, or moved here, among Unicode's private characters.
PRIVATE = 0xF000
UNKNOWN = "\ufffd"


def symbol_font(name: str) -> str:
    """The name that `in_font` knows the font by, or nothing for an ordinary font."""
    name = name.strip(" '\"").lower()
    return name if name in _FONTS else ""


def in_font(text: str, font: str) -> str:
    """What the text shows in one of the symbol fonts. A sign that is not known here becomes UNKNOWN."""
    signs = _FONTS[font]
    codes = (ord(character) - PRIVATE if ord(character) >> 8 == PRIVATE >> 8 else ord(character) for character in text)
    return "".join(signs.get(code, UNKNOWN) if 0x20 <= code <= 0xFF else chr(code) for code in codes)
