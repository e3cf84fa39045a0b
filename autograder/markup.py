"""Turn Markdown with maths into HTML that needs no script and no network.

As in Jupyter, formulas are set aside before the Markdown is read, so that their bars, stars and
line breaks mean nothing to it. So are pictures and formatting tags. Any other HTML of a student's
is shown as text, and what comes out is then held to a list of harmless elements.
"""

import html
import re
from collections.abc import Mapping
from functools import cache
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML

from rlcourse import cells
from rlcourse.cells import Cell

MAX_TEXT = 100_000  # characters of one cell; a longer one is shown as it was typed
MAX_FORMULA = 4000
# Colab puts a pasted picture in the text itself, where Jupyter attaches it to the cell.
INLINE_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_HEADER = re.compile(r"\A\s*<!--\s*answer\s*:\s*\w+\s*-->", re.I)
_SET_ASIDE = re.compile(
    r"""
      (?P<markdown> `[^`\n]+` | \\\$ )  # left where it is, but no formula starts in it
    | \$\$ (?P<display> (?:(?!\$\$|\n\s*\n).)+ ) \$\$
    | \$ (?P<inline> (?:\\.|(?!\n\s*\n)[^$\\])+ ) \$(?!\d)  # "$5 and $10" is no formula
    | (?<!\w) \\\\?\[ (?P<display_brackets> (?:(?!\\\[|\n\s*\n).)+? ) \\\\?\]
    | \\\\?\( (?P<inline_brackets> (?:(?!\\\(|\n\s*\n).)+? ) \\\\?\)
    | (?P<environment> \\begin\{(?P<name>\w+\*?)\} .{0,4000}? \\end\{(?P=name)\} )
    | !\[ (?P<description> [^\]\n]{0,300} ) \]\( (?P<address> [^()\n]+ ) \)
    | </? (?P<tag> \w+ ) (?: \s+[\w-]+\s*=\s* (?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+) )* \s*/?>
    | (?: (?<=[^\W_]) | (?<=[)\]]) ) \*+ (?=[^\W_]|[(\[])  # a product, as in gamma*V
    | (?<=\^) \* | _ (?=[{(])  # V^* and V_{k} with no dollars around them
    """,
    re.S | re.X,
)
_PLACEHOLDER = re.compile(
    "\ue000(\\d{1,9})\ue001"
)  # these two characters have no meaning in Unicode
_CODE_OR_TAG = re.compile(r"<code\b.*?</code>|<[^<>]*>", re.S)
_FORMATTING = """b i u em strong sub sup p div span font center blockquote pre code h1 h2 h3 h4 h5
h6 ul ol li table thead tbody tr th td"""
_MATHML = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATHML_ATTRIBUTES = """accent accentunder display displaystyle form largeop linethickness lspace
mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric"""
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATHML.split()),
    attributes={
        **dict.fromkeys(_MATHML.split(), set(_MATHML_ATTRIBUTES.split())),
        **dict.fromkeys(("td", "th"), {"style", "colspan", "rowspan"}),
        "mspace": {"width"},
        "a": {"href", "title"},
        "img": {"src", "alt"},
        "li": {"value"},
    },
    filter_style_properties={"text-align", "justify-items", "padding-left", "padding-right"},
    url_schemes={"http", "https", "mailto", "data"},
    url_relative="deny",
)


def student_html(source: str, pictures: Mapping[str, str] | None = None) -> str:
    """Safe HTML for text that anyone may have written.

    `pictures` has the data address of each pasted picture. One that the text does not show is added
    at its end.
    """
    text = _Text(_HEADER.sub("", source), pictures or {}, trusted=False)
    body = text.to_html()
    return _CLEANER.clean(body + "".join(map(_picture, text.unshown.values())))


def instructor_html(source: str, pictures: Mapping[str, str] | None = None) -> str:
    """The same for a question or a model answer, whose own HTML is kept."""
    return _Text(source, pictures or {}, trusted=True).to_html()


def pasted_pictures(cell: Cell) -> dict[str, str]:
    """The data address of each picture that is attached to a cell, by its name."""
    return {
        name: f"data:{kind};base64,{cells.text(encoded)}"
        for name, bundle in cell.get("attachments", {}).items()
        for kind, encoded in bundle.items()
    }


def figure_html(address: str, bundle: Mapping[str, object]) -> str:
    """A picture that a cell drew. Its output's plain text is its text alternative."""
    return _picture(address, cells.text(bundle.get("text/plain")) or "A figure")


def as_typed(source: str) -> str:
    """The text without the bulk of any picture that is in it."""
    return INLINE_PICTURE.sub("a picture", source)


class _Text:
    """One text on its way to HTML."""

    def __init__(self, source: str, pictures: Mapping[str, str], trusted: bool) -> None:
        self.source, self.trusted = source, trusted
        self.pictures = {f"attachment:{name}": data for name, data in pictures.items()}
        self.pictures |= {data: data for data in INLINE_PICTURE.findall(source)}
        self.unshown = dict(self.pictures)
        self.aside: dict[str, re.Match[str]] = {}
        # A tag counts only if it is closed somewhere, so that a<b>c stays as it was typed.
        closed = set(re.findall(r"</(\w+)>", source.lower()))
        self.tags = {"br", "hr"} | (closed & set(_FORMATTING.split()))

    def to_html(self) -> str:
        """If reading it as Markdown would lose any of it, it is shown as it was typed."""
        typed, parser = as_typed(self.source), _parser(self.trusted)
        if len(typed) <= MAX_TEXT:
            markdown = _SET_ASIDE.sub(self._set_aside, self.source)
            tokens = parser.parse(markdown)
            if not _loses_text(markdown, tokens):
                _keep_list_numbers(tokens)
                page = parser.renderer.render(tokens, parser.options, {})
                page = _CODE_OR_TAG.sub(lambda at: _PLACEHOLDER.sub(self._typed, at[0]), page)
                return _PLACEHOLDER.sub(self._rendered, page)
        return f"<pre>{html.escape(typed)}</pre>"

    def _set_aside(self, found: re.Match[str]) -> str:
        if found["markdown"] or (self.trusted and found["tag"] and "attachment:" not in found[0]):
            return found[0]
        self.aside[number := str(len(self.aside))] = found
        return f"\ue000{number}\ue001"

    def _typed(self, placeholder: re.Match[str]) -> str:
        return html.escape(self.aside.get(placeholder[1], placeholder)[0])

    def _rendered(self, placeholder: re.Match[str]) -> str:
        if not (found := self.aside.get(placeholder[1])):
            return placeholder[0]
        if latex := found["inline"] or found["inline_brackets"]:
            return _formula(latex, found[0], is_display=False)
        if latex := found["display"] or found["display_brackets"] or found["environment"]:
            return _formula(latex, found[0], is_display=True)
        if (found["tag"] or "").lower() in self.tags:
            return found[0]
        # Only pasted pictures are shown, since fetching any other would tell its owner who looked.
        if (address := _picture_address(found)) in self.pictures:
            self.unshown.pop(address, None)
            return _picture(self.pictures[address], found["description"] or "")
        return html.escape(as_typed(found[0]))


@cache
def _parser(trusted: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": trusted}).enable(["table", "strikethrough"])
    parser.disable(["image", "reference"])  # so a line such as `[s]: next` is not dropped
    # Only a web address makes a link. So f[i](x) stays as it was typed.
    parser.validateLink = lambda url: bool(re.match("https?://|mailto:", url))  # type: ignore[method-assign]
    return parser


def _loses_text(markdown: str, tokens: list[Token]) -> bool:
    """Markdown drops a table's surplus cells, and the words after a code block's language."""
    kept = "".join(token.content + token.info.strip().partition(" ")[0] for token in tokens)
    return sum(map(str.isalnum, kept)) < sum(map(str.isalnum, markdown))


def _keep_list_numbers(tokens: list[Token]) -> None:
    """Markdown would number "1." and "3." as 1 and 2, though they may name a question's parts."""
    for token in tokens:
        if token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)


def _formula(latex: str, typed: str, is_display: bool) -> str:
    """A formula that cannot be typeset whole is shown as it was typed. TeX drops what follows %."""
    if len(latex) <= MAX_FORMULA and not re.search(r"(?<!\\)%", latex):
        latex = re.sub(r"&\w+;", lambda entity: html.unescape(entity[0]), latex)
        try:
            return _typesetter().convert_with_local_state(latex, displaystyle=is_display)
        except LatexError:
            pass
    return f"<code>{html.escape(typed)}</code>"


@cache
def _typesetter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def _picture_address(found: re.Match[str]) -> str:
    """The address in `![](address)` or in `<img src="address">`."""
    if in_tag := re.match(r"""<img\b.*?\bsrc\s*=\s*["']?([^"'>]+)""", found[0], re.I | re.S):
        return unquote(in_tag[1])
    return unquote(found["address"] or "")


def _picture(address: str, description: str = "") -> str:
    description = html.escape(description or "A pasted picture")
    return f'<img src="{html.escape(address)}" alt="{description}">'
