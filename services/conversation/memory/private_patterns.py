"""How private facts are worded, in both languages, as `wording.plain` spells them."""

from __future__ import annotations

from providers.language.normalize import HAN
from services.model.memories import PrivateKind

_NUMBER = r"(?:numbers?|no\b\.?|#)"
_LOCKS = "door gate alarm lock safe garage security access entry locker secret unlock wifi"
_PASSWORD = "pas+(?:w[oe]?r?d|wrod|code|phrase)|pwd?"
_APPS = (
    "wechat|qq|paypal|venmo|instagram|discord|snapchat|tiktok|telegram|skype|gamer ?tag|apple id|"
    "抖音|快手|微博|小红书|淘宝|钉钉|游戏 ?id"
)
_AFTER_A_LOCK = "|".join(f"(?<={one} )" for one in _LOCKS.split())
_ISSUED = "student|pupil|staff|employee|member(?:ship)?|patient|nhs|medicare|tax|exam|policy"
# In this order, so that an "email address" is no address and a "card number" no phone.
_KINDS: dict[PrivateKind, str] = {
    "password": rf"(?:{_PASSWORD})s?|pin(?: (?:code|number))?|combination|"
    rf"(?:{_AFTER_A_LOCK})combo|"
    r"(?:(?:pad)?lock|safe|alarm)(?= (?:is|opens with) \d(?:[ -]?\d){3})|"
    r"(?:secret|code) word|magic word(?= to (?:unlock|open))|token|"
    "(?:ssh|access|secret|private|licen[cs]e|network) key|"
    rf"(?:{_AFTER_A_LOCK})code|code(?= (?:for|to) (?:the|my|our) )|(?<=wifi )key|api key|"
    "[密蜜秘][码马]|[密秘]钥|令牌|口令|暗号|验证码|(?:门禁|解锁|取件|开机)码|"
    r"(?:解锁|门禁|门锁|车锁|保险[柜箱])(?=是?\d{3})",
    "email": r"email(?: address(?:es)?)?|you can (?:reach|write to) me (?:at|on)(?= \S+@)|"
    "电子邮箱|电子邮件|邮箱(?:地址|号)?|邮件地址",
    "account": rf"(?:account|card)s?(?: {_NUMBER}| name| details)?|iban|sort code|user ?name|login|"
    rf"(?:微信|qq|支付宝|{_APPS})号码?|(?:{_APPS})(?: id| handle| name| {_NUMBER})?|cvv|"
    "[账帐][号户]|卡号|(?<=银行)卡|(?<=信用)卡|用户名|微信|支付宝",
    "identity": r"(?:passport|social security|national insurance|insurance|id(?:entity)?(?: card)?|"
    rf"(?:driver'?s |driving )?licen[cs]e(?! plate))(?: {_NUMBER})?|ssn|"
    rf"(?:{_ISSUED}) (?:id|{_NUMBER})|(?:licen[cs]e|number) plate|"
    "(?:身份证|护照|驾照|驾驶证|车牌|社保|医保|准考证|学生证|学籍)(?:号码?)?|学号|工号",
    "phone": r"(?:(?:tele|cell ?|mobile )?phone|mobile|cell|contact|whatsapp|landline)"
    rf"(?: {_NUMBER})?|(?:(?<=my )|(?<='s )|(?<=new )|(?<=work )|(?<=home )|(?<=office ))numbers?|"
    "you can (?:reach|call|text) me (?:at|on)|(?:电话|手机|座机)(?:号码?)?|联系方式|号码",
    "address": "address(?:es)?|post ?code|postal code|zip(?: code)?|[地住]址|门牌号?|邮编|邮政编码",
    "secret": "secrets?|秘密",
}
_EDGE = "(?!(?<=[a-z])[a-z])"  # not within an English word
# The word that names a kind. Its group has that kind's name.
CUE = "|".join(rf"(?P<{kind}>{_EDGE}(?:{words}){_EDGE})" for kind, words in _KINDS.items())
# After these cues, anything is the value. After "phone" or "card", it must look like one.
TAKES_ANY_VALUE = (
    f"{_PASSWORD}|word|code|key|number|name|login|address|plate|handle|tag| id$|^secret|"
    "[码号址令密名钥]"
)
# A passport and an ID card are two facts of one kind.
SORT = (
    "passport|social|ssn|insurance|plate|licen[cs]e|(?<!id )(?<!identity )card|iban|sort|user|"
    f"login|{_APPS}|{_ISSUED}|cvv|pin|combination|token|post ?code|zip|"
    "lock|safe|alarm|key|(?<= )word|钥|令牌|解锁|门禁|门锁|车锁|保险|取件|开机|"
    "医保|准考证|学生证|学籍|护照|驾|车牌|社保|学号|工号|用户名|微信|支付宝|邮[编政]"
)

# Before a cue: the last of what is no part of "my mum's".
BEFORE_OWNER = (
    r".*(?:[,.;:!?]|\d|\b(?:my|our|the|an?|that|and|but|is|are|what|which|me|you|your|remember|"
    r"forget|delete|erase|remove|know|about|please|it|to|for|with|say|all|any|I)\b|"
    r"[我你您是和把有还说]们?|记住|记得|记下|一下|忘掉|忘记|忘了|删除|删掉|告诉|知道|请问|请|所有|"
    r"全部|什么|多少|哪些|(?<=\d)[号室])"
)
MINE = r"(?:\b(?:my|our|the)|我们?)$"
NO_LABEL = (
    r"^(?:我们?的?)?(?:家庭?里?)?|^I\b|^we\b|\b(?:new|now|own|current|personal|full)\b|新|现在|"
    r"自己|详细"
)
NO_LABEL_OF_ADDRESS = r"\b(?:home|house|street|postal|mailing)\b|家的?$"
VALUE_FIRST = r"(?:^|, ?|that )(?P<value>[^,]{1,60}?)(?: is |就?是)$"
POINTS = r"\b(?:wh\w+|here|this|that|it)\b|[这那哪什啥多不]"

# After a cue.
WHAT_FOR = r" (?:for|of|to|at) (?P<label>(?:[a-z']+ ){0,3}?[a-z']+?)(?= is\b|:| \d|[?.,]|$)"
IS = (
    r"(?: (?:is|are|was|has changed to|ends (?:in|with)|opens with|"
    r"(?:will|might|may|could|should|must|used to) be)(?: now)?\b|"
    r" ?[:=]| ?(?:就|现在|好像|可能|应该|大概|也许|以前)?(?:是|为|叫做?|[改换][成为]了?))"
)
ASKS = r"[ ,:]*(?:$|\?|what\b|多少|什么|啥|哪|几|怎么|不是|吗|否)"
REMARK = (
    r" ?(?:(?:not|too|very|so|really|a) )*(?:wrong|right|correct|secret|private|safe|long|short|"
    r"hard|easy|weak|strong|broken|missing|lost|important|set|needed|working)(?: to \w+)?|"
    r"(?:[很太不个]|非常)*(?:错|对|秘密|长|短|简单|复杂|重要|难记)[的了]?"
)
ALSO_A_VERB = "email|phone|contact|whatsapp"
NEXT_TO_CUE = r"[ ,:]*(?:it is )?\S{0,20}(?: \d+)?"
CODE = r"[ ,:]*(?:[a-z][a-z_.-]*\d|\d+[a-z]|[a-z]+_[a-z])"
NEXT_CLAUSE = (
    r"(?:,| and| but| so|[.;!?])(?: and)? (?=I\b|my |please|then |now |can you|what|remember|"
    r"turn )|"
    rf"(?:[.;?]|!(?!!*$))(?= |$|[{HAN}])(?<!\bst\.)(?<!\bno\.)(?<!\bapt\.)|"
    r",(?=[我你请帮记别然])|(?<=[\d号室])(?=我)"
)

# Values that need no cue.
EMAIL = (
    r"[a-z0-9._+-]{1,64} ?(?:@|艾特) ?[\w-]{1,63}(?:\.|点| dot )\w+|"
    r"\b[\w.]{1,64} at [\w-]{1,63}(?:\.| dot )(?:com|org|net|edu|cn|co|io)\b"
)
# A key that a machine made, and a word with digits where there is talk of getting in.
_MIXED = r"(?-i:(?=[\w-]*?[A-Z])(?=[\w-]*?[a-z])|(?=[\w-]{20}))"
_RANDOM = rf"(?=[\w-]{{10}})(?=[\w-]{{0,60}}?\d[a-z_-]{{1,60}}\d){_MIXED}"
KEY = rf"(?a:(?<![\w-]){_RANDOM}[\w-]+)"
GETTING_IN = (
    r"\b(?:(?:log|sign)(?:s|ged|ed)? ?(?:in|on)|ssh|(?<!have )(?<!has )wifi|key|pass|unlocks?)\b|"
    "登[录陆]|解锁|(?<=连)wifi"
)
WORD_WITH_DIGITS = r"(?a:\b(?=\w{7})[a-z_]{4,}\d\w*|(?<!\w)\d{4,5}(?!\w))"
_ROAD = "Street|Road|Avenue|Lane|Drive|Close|Way|Place|Court|Gardens|Grove|Square|Row"
_COUNT = r" ?[\d零一二两三四五六七八九十百幺]{1,6} ?"
STREET = (
    r"\b\d{1,5}[a-z]?,? (?:(?!(?:the|an?|to|on|in|of|and|down|up|steps?|times)\b)[\w']+ ){1,3}"
    r"(?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|terrace|crescent|court)\b|"
    rf"(?-i:\b\d{{1,5}}[a-z]?,? (?:[A-Z][a-z']+ ){{1,2}}(?:{_ROAD})\b)|"
    rf"\w (?:{_ROAD}),? (?:number|no\.?) \d|家在.{{1,6}}[路街巷][^,.]{{0,10}}?(?<!\d)\d{{3,4}}室?$|"
    rf"\b(?:apartment|apt|flat|unit) #?\d|[路街道巷弄村]{_COUNT}[号弄]|"
    rf"{_COUNT}(?:号楼|[栋幢]|单元){_COUNT}|(?:小区|花园|公寓|大厦|[苑园城]){_COUNT}(?:号|[栋幢]|"
    rf"单元)"
)
LIVES = (
    r"(?P<owner>(?:\b(?:I|we|my \w+|our)(?: have| now| just)* |我[^,我]{0,4}?))?"
    r"(?:\b(?:lives?|living|moved|stay|house is|home is) (?:at|on|in|to)\b|"
    r"\b(?:house|home) is(?= the )|住在?|家[在是]|搬家?到)"
)
PLACE = (
    r"^ ?(?:number )?\d+[a-z]?\b(?! ?(?:[ap]m|o'clock|degrees|:))|\b(?:street|road|avenue|lane|"
    r"drive|boulevard|close|court|crescent|terrace|(?:flat|apartment) \w)\b|.[路街巷](?![上边])|"
    rf"小区|公寓|号楼|单元|\d+[号室栋幢]|{STREET}"
)
TOLD_PRIVATELY = (
    r"\b(?:(?:remember|keep)(?: this| it| a)? (?:privately|private|secretly|(?:a |in )?secret)|"
    r"(?:this|it|here) is (?:private|a secret)|(?:I will |let me |can I )?tell you a secret|"
    r"do not tell any(?:one|body))(?: that)?|"
    r"(?:悄悄|偷偷|私下)地?(?:记住|告诉你)|我?(?:告诉你|跟你说|记住)一?个小?秘密|这是个?秘密|"
    r"(?:别|不要|不许)告诉(?:别人|任何人)|[帮替]?我?要?保密"
)

# What a person wants.
SET_PASSWORD = (
    r"\b(?:set|change|make|reset|update)(?: up)? (?:the |my |your |a )?(?:new )?password"
    r"(?: to| as| be|:)? |^(?:the |my )?new password(?: is|:)? |"
    r"(?:设置|设定|设个?|修改|更改|改)(?:一个|一下)?新?密码[为成是:]?|"
    r"(?:^|[把请,])(?:我的|你的)?密码(?:[设改换]置?[为成])|^新密码[是为:]?"
)
_PRIVATE_ONES = "我?的?(?:隐私|私密|秘密)(?:记忆|信息)?"
LOCK = (
    r"(?:please )?(?:lock|close)(?: up)? (?:my |the |your )?(?:private \w+|secrets?|memor(?:y|ies))"
    rf"(?: again| now| please)*|请?(?:(?:锁上|锁定|关闭|锁好){_PRIVATE_ONES}|"
    rf"把?{_PRIVATE_ONES}(?:锁上|锁起来|锁好))吧?"
)
FORGET = (
    r"(?<!not )(?<!never )(?<!I )\b(?:forget|delete|erase|remove)\b|"
    r"(?<![别要我])(?:忘掉|忘记|忘了)(?!.*(?:多少|什么))|删掉|删除|删了"
)
WANTS = (
    r"\b(?:what|tell|give|remind|read|show|say|need|forgot)\b|告诉|报一下|念|说|查|忘了|来着|"
    rf"^(?:my |我的?)(?:{'|'.join(_KINDS.values())})$"
)
# All else that such a wish may hold. "Remove my phone from the table" is none.
AROUND_A_WISH = (
    "give remind read show need forgot forget delete erase remove memory out exactly now okay "
    "stored saved like want could 报念查忘掉删除来着给问帮忙能可以好想要现把"
)
_YES_OR_NO = r"^(?:is|does|did|has)\b|^(?!.*(?:记得|知道|告诉|说|报)).*吗"
NOT_THE_VALUE = rf"\b(?:where|why|how)\b|(?<!址[是在])哪|为什么|怎么|{_YES_OR_NO}"
# "What is a password?" and "what is your number?" ask for nothing of the owner's.
NOBODYS = (
    r"\b(?:an?|your) (?:\w+ )?(?:phone|pass|secret|address|email|account|card|pin|id|"
    r"token|api|ssh|code)|"
    r"你的|什么是|个秘密"
)
SOMEBODYS = r"\b(?:my|our)\b|'s\b|我(?<!告诉我)"
USED = r"\b(?:call|dial|send|text|to|(?<!this )(?<!here )is|was) ?$|(?:[打拨发寄][给到]?|不是)$"
CHECKS = r"^is\b|是不是|(?:吗|对不对|\bright)\??$"
UNFINISHED = (
    r"(?:(?:please |can you )?(?:remember|save) my|请?(?:帮我)?记[住一]下?我)[^?]{0,20}"
    r"(?:number|address|password|email|[号码址话箱])"
)
AROUND_A_PASSWORD = r"^(?:it is|that is|try|密码|就?是)[ ,:]*|(?:,? please|[啊呀哦])$"
