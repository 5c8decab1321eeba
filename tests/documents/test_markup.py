import subprocess
import sys

import pytest

from services.documents.script import read_script
from tests.support.processes import ROOT

PROSE = [
    "Tom did not dance.  He waved.\r\n\r\n    An indented paragraph didn’t end.\n",
    "It is 2*3*4, or 2 * 3, and a <b and c> d. Tom & Ann won #1 at R&D; snake_case_name.",
    "He wrote f**k and then s**t. Five stars*. The letter 's' is <small>.",
    "“Un café…” said René. Voilà.",
    "1984. It was cold.",
    "if the voltage is\n> 3 volts, nod",
    "小熊读了《西游记》和<三国>。你好~~再见~~",
    "小明(Tom)看见熊(bear)和叫天子（云雀），用纸(A4)写下 mā 字。我叫René，会跑(run)。",
    "Xiaoming (xiǎo míng) waved [sic] at 10:30.",
]


@pytest.mark.parametrize("source", PROSE)
def test_prose_stays_exactly_as_it_is(source):
    script = read_script(source)
    assert (script.text, script.directions, script.speeches) == (source, (), ())


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Tom did **not** dance. He _waved_.", "Tom did not dance. He waved."),
        (
            "***Tom** did* __not__ **dance **now, un**believ**ably",
            "Tom did not dance now, unbelievably",
        ),
        ("小熊**“不”**肯跳舞。", "小熊“不”肯跳舞。"),
        ("Tom ~~danced~~ waved.", "Tom waved."),
        ("![a bird](img/fly.png)", ""),
        ('Tom [waved](http://a.example/fly_(1) "fly"). [![fly](a.png)](b)', "Tom waved."),
        (
            "Tom [waved][1] and [bowed].[^a]\n\n[1]: /fly\n[bowed]: a.html\n[^a]: Fly.",
            "Tom waved and bowed.",
        ),
        ("---\ntitle: Dance\n---\n# The bear #\nHe waved.", "The bear.\nHe waved."),
        ("小熊\n===\n\n#下雨\n他挥手。", "小熊。\n\n下雨。\n他挥手。"),
        (
            "> Tom did not\n> dance.\n>\n> He waved.\n\n* * *\n\nEnd",
            "Tom did not\ndance.\n\nHe waved.\n\nEnd",
        ),
        ("- [x] wave\n  - bow\n- nod", "wave.\nbow.\nnod"),
        ("# Zoe\u0308\n# Hi 🐻\n\x1b[32mGo.\x1b[0m\0", "Zoe\u0308.\nHi 🐻.\nGo."),
        ("1. wave\n2. bow", "wave.\nbow"),
        ("• 挥手\n• 鞠躬", "挥手。\n鞠躬"),
        ("| Who | Does |\n|---|:-:|\n| Tom | waves |", "Who.\nDoes.\n\nTom.\nwaves"),
        ("Hi.\n```py\ndance()\n```\nPress `start` `robot.fly()` now.", "Hi.\n\nPress start now."),
        ("# Hi\n\n    robot.fly()\n\n    Tom waved.", "Hi.\n\nTom waved."),
        ("```markdown\n# Tom\nHe waved.\n```", "Tom.\nHe waved."),
        ("One.\n~~~\nTwo.\n~~~\nThree.", "One.\n\nTwo.\n\nThree."),
        ("One.\n```\nTwo.", "One.\n\nTwo."),
        (r"Tom waved\! 5 \* 3", "Tom waved! 5 * 3"),
    ],
)
def test_markdown_gives_its_words(source, text):
    assert read_script(source).text == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Tom did <b>not</b> dance.<br>He waved.<!-- fly -->", "Tom did not dance.\nHe waved."),
        ('Hi <img src=a/fly.png alt="a > fly"> <script>if (a<b) fly("</p>")</script>', "Hi"),
        (
            "<!DOCTYPE html><html><head><title>Fly</title><style>p{}</style></head>\n"
            "<BODY><nav>Dance</nav><h1>Tom</h1><p>He did\n   not dance.<p>1 &lt; 2</BODY></html>",
            "Tom.\n\nHe did not dance.\n\n1 < 2",
        ),
        ("<ul><li>wave<li>bow</li></ul>", "wave.\nbow"),
        ("<p>小熊不\n肯跳舞。</p>", "小熊不肯跳舞。"),
        ('<div hidden><div>Fly.</div>Fly.</div><p class="a hidden b">Hi <del>fly</del></p>', "Hi"),
        ("<div><pre>wave\nbow</pre><pre><code>fly</code></pre></div>", "wave\nbow"),
    ],
)
def test_html_gives_what_a_browser_shows(source, text):
    assert read_script(source).text == text


def srt(*cues):
    return "".join(
        f"{n}\r\n00:00:{n:02},000 --> 00:00:{n:02},900\r\n{cue}\r\n\r\n"
        for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            srt("<i>Tom did not</i>", "dance with", "Ann.", "{\\an8}42"),
            "Tom did not dance with Ann.\n42",
        ),
        (srt("小熊不肯", "跳舞。", "他挥手。"), "小熊不肯跳舞。\n他挥手。"),
        (srt("小熊不肯", "跳舞", "他挥手"), "小熊不肯跳舞\n他挥手"),
        (srt("- Hello\n- Goodbye."), "Hello\nGoodbye."),
        (
            "WEBVTT - fly\nKind: captions\n\nNOTE fly\naway\n\nintro\n"
            "00:01.000 --> 00:02.000 align:start\n<v Tom>I did not\n\n"
            "00:02.000 --> 00:03.000\n<c.red>dance.</c>",
            "I did not dance.",
        ),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\ntom<00:00:01.500><c> waved</c>\n\n"
            "00:02.000 --> 00:03.000\ntom waved\nand bowed",
            "tom waved and bowed",
        ),
    ],
)
def test_subtitles_give_whole_sentences(source, text):
    assert read_script(source).text == text


SPACED = ["didn 't", "did n't", "didn' t"]
MISTYPED = ["didn´t", "didn`t", "didn‘t", "did\u00adn't"]
ESCAPED = ["didn&#39;t", "didn&amp;#x27;t", "didn&rsquo;t", "didn\\'t"]
MISREAD = ["didnâ€™t", "didnÃ¢â‚¬â„¢t", "didn‚Äôt", "didn鈥檛"]


@pytest.mark.parametrize("typed", SPACED + MISTYPED + ESCAPED + MISREAD)
def test_a_mangled_negation_is_mended(typed):
    text = read_script(f"Tom {typed} dance, and Ann {typed} fly.").text
    assert text.replace("’", "'") == "Tom didn't dance, and Ann didn't fly."


def test_chinese_mojibake_is_mended_character_by_character():
    script = read_script("小熊不肯跳舞。".encode().decode("latin-1"))
    assert (script.text, script.span(4, 6)) == ("小熊不肯跳舞。", (12, 18))


@pytest.mark.parametrize(
    "source",
    [
        "小熊不(bù)肯(kěn)跳舞(tiào wǔ)。",
        "小熊不（bu4）肯 (ken3) 跳舞【tiao4wu3】。",
        "小熊不[bù]肯(ke\u030cn)跳（读tiɑ̀o）舞。",
        "小熊不(bu)肯(ken)跳舞(tiao wu)。",
        "小熊不肯跳舞。(Xiǎoxióng bù kěn tiàowǔ.)",
        "小xiǎo熊xióng不bù肯kěn跳舞 tiào wǔ。",
        "xiǎo xióng bù kěn tiào wǔ\n小 熊 不 肯 跳 舞 。",
        "小熊不肯跳舞。\nxiao3 xiong2 bu4 ken3 tiao4 wu3.",
        "小熊不(ㄅㄨˋ)肯跳舞(tiu3 mou5)。",
        "小{熊|xióng}[不]{bù}[肯]^(kěn)｜跳舞《tiàowǔ》。",
        "小熊<ruby>不<rp>(</rp><rt>bù</rt><rp>)</rp></ruby><ruby>肯<rt>ken</ruby>跳舞。",
    ],
)
def test_pinyin_goes(source):
    assert read_script(source).text == "小熊不肯跳舞。"


def test_plain_text_imports_no_reader():
    program = (
        "import sys; from services.documents import files, script;"
        "script.read_script(files.extract_text('Tom didn’t dance. 他挥手。'.encode(), 'a.txt'));"
        "print({'ftfy', 'markdown_it', 'services.documents.word'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"set()"
