"""One spelling for what people say, and the words of it that carry its meaning."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache

from providers.language.normalize import HAN, fold, plain_character
from providers.language.words import key_of

# The first of each is the one that topics use.
_SAME = """
favourite=favorite=fave=fav colour=color=颜色=色 story=tale=storybook=故事=童话=绘本 book=书
food=dish=meal=食物=菜=东西 fruit=水果 animal=动物 song=歌=歌曲 game=游戏 sport=运动 drink=饮料
film=movie=电影 cartoon=动画片=动画 toy=玩具 number=数字 season=季节 subject=科目=课=学科
temperature=temp=温度=室温=度数 brightness=亮度 humidity=湿度 volume=音量 speed=速度=风速=档位
mother=mom=mum=mommy=mummy=mama=妈妈=妈=母亲=妈咪=老妈 father=dad=daddy=papa=爸爸=爸=父亲=老爸
grandmother=grandma=granny=nana=奶奶 grandfather=grandpa=granddad=爷爷 外婆=姥姥 外公=姥爷
wife=老婆=妻子=太太 husband=老公=丈夫 son=儿子 daughter=女儿 teacher=老师 friend=朋友=好朋友
cat=kitten=kitty=猫=小猫=猫咪 dog=puppy=doggy=狗=小狗=狗狗 rabbit=bunny=兔子=小兔子 pet=宠物
work=office=company=工作=公司=单位=办公室 school=学校 bank=银行 wifi=无线网=无线=网络
"""
_EMPTY_ENGLISH = """
a an the i me my mine you your we our us it its they them their he she his her is am are was were be
been do does did have has had will would can could should to of in on at for with by from about and
or but so that this these those there what which who whom whose when where why how not no yes any
some very really much more anymore too also just still please tell know remember say said again all
lot s now up
"""
_EMPTY_CHINESE = (
    "我你您他她它们的地得了着过是在有和与跟也都很太最不没吗呢吧啊呀啦哦这那哪什么怎谁几多少"
    "个只些儿里就还再请记住告诉知道说一下放叫小子"
)
_SPELLED_OUT = {
    r"\bi'?m\b": "I am",
    r"\bi'?ve(?: got)?\b|\bi have got\b": "I have",
    r"\bi'd\b": "I would",
    r"\bi'll\b": "I will",
    r"\bi\b(?!\.\w|@)": "I",
    r"\b(?:can'?t|cannot)\b": "can not",
    r"\bwon't\b": "will not",
    r"\b(do|does|did|is|are|was|have|has|would)n'?t\b": r"\1 not",
    r"\b(what|who|where|when|how|that|there|here)'?s\b": r"\1 is",
    r"\b(it|he|she)'s\b": r"\1 is",
    r"\b(you|we|they)'re\b": r"\1 are",
    r"\b(name|number|address|password|email|birthday|code|colou?r|food|story)'s\b": r"\1 is",
    r"(?<=\w)'s(?= (?:called|named|an?|allergic|afraid|scared|from)\b)": " is",
    r"\b(m[ou]m|mother|dad|father|sister|brother|grand[mp]a|teacher|friend|wife|husband|son|"
    r"daughter|cat|dog)s(?= (?:name|number|phone|mobile|email|address|birthday|fav))": r"\1's",
    r"\bany more\b": "anymore",
    r"\bwi[- ]fi\b": "wifi",
    r"\be-mail\b": "email",
    r"\bpass[- ](word|code)\b": r"pass\1",
    rf"(?<=[{HAN}]) (?=[{HAN}])(?<![〇一二三四五六七八九十零幺] )": "",
}
_LETTER = rf"(?:(?![{HAN}])[^\W_])"
_MARKS = str.maketrans("’‘。、著妳–—−", "''.,着你---")
_OPENERS = (
    r"^(?:(?:um+|uh+|er+m?|oh(?! ?(?:oh|\d))|ok(?:ay)?|well|so|and|but|also|hey|hi|hello|actually|"
    r"no(?= ?,| I\b| my\b)|yes|yeah|sorry|btw|fyi|by the way|you know(?= ?,| I\b)|guess what|"
    r"listen|anyway|robot|good (?:morning|evening|afternoon)|just so you know|for the record|"
    r"from now on|to be honest|I will be honest|to tell the truth|did I mention|"
    r"you should know(?: that)?|honestly|these days|nowadays)\b(?: there\b)?|嗯+|呃+|哦+|啊|哎|喂|"
    r"嗨|那个|对了|你好呀?啊?|您好|大家好|其实|不对|另外|还有|而且|但是|可是|不过|然后|顺便说一下|"
    r"你知道吗|告诉你(?=[,我])|我?跟你说|我告诉你(?=[,我])|机器人(?=[,我你记])|[ ,.!:;~-])+"
)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compiled when first used, since most services are never spoken to.

    A group's name may come again, and `group` then gives the one that matched.
    """
    seen: Counter[str] = Counter()

    def number(found: re.Match[str]) -> str:
        seen[found[1]] += 1
        return f"(?P<{found[1]}{'_' * (seen[found[1]] - 1)}>"

    # Folding the case of every Chinese character would take most of the time to compile.
    source = source.replace(f"[{HAN}]", f"(?-i:[{HAN}])")
    return re.compile(re.sub(r"\(\?P<(\w+)>", number, source), re.IGNORECASE)


def group(found: re.Match[str], name: str) -> str:
    groups = found.groupdict().items()
    return next((text for own, text in groups if text and own.rstrip("_") == name), "").strip()


def plain(text: str) -> str:
    """Simplified characters, ASCII marks and no contractions. Names keep their capitals."""
    text = "".join(map(plain_character, text.encode(errors="replace").decode()))
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    text = pattern(f"[{HAN}]+").sub(lambda run: fold(run[0]), text).translate(_MARKS)
    for short, long in _SPELLED_OUT.items():
        text = pattern(short).sub(long, text)
    return text


def bare(text: str) -> str:
    """Without the sounds and greetings before it, or the marks after it."""
    return pattern(_OPENERS).sub("", text).rstrip(" ,.!;:~")


def is_chinese(text: str) -> bool:
    return bool(pattern(f"[{HAN}]").search(text))


@cache
def _synonyms() -> dict[str, str]:
    groups = (entry.split("=") for entry in _SAME.split())
    return {word: group[0] for group in groups for word in group}


def key(words: str) -> str:
    """The same for "my Mum's cats" and "mother cat", and in both languages for common words."""
    same = _synonyms()
    found = pattern(rf"[{HAN}]+|{_LETTER}+").findall(words.lower().replace("的", " "))
    kept = (one for one in found if one not in ("a", "an", "the", "my", "our", "s", "to", "some"))
    known = (same.get(one) or same.get(one.removesuffix("s"), one) for one in kept)
    return " ".join(key_of(one).strip() if one.isascii() else one for one in known)


def content(text: str) -> set[str]:
    """The English stems and Chinese characters that say what a text is about."""
    empty = _EMPTY_ENGLISH.split()
    found = pattern(rf"[{HAN}]|{_LETTER}+").findall(text.lower())
    words = (one for one in found if one not in empty)
    return {one if is_chinese(one) else key(one) for one in words} - set(_EMPTY_CHINESE)
