"""How people say lasting things in English, and ask for them back.

Each rule is a topic and a pattern for a whole clause, as `wording.plain` spells it. Its groups are
`who` (a relative or pet), `of` (what completes the topic) and `value`.
"""

from __future__ import annotations

_KIN = (
    "(?:(?:best|little|big|baby|older|younger|pet|twin|class) )?(?:mother|mom|mum|mommy|mummy|"
    "father|dad|daddy|sister|brother|grandma|grandmother|granny|grandpa|grandfather|son|daughter|"
    "wife|husband|partner|aunt|uncle|cousin|friend|girlfriend|boyfriend|teacher|boss|neighbou?r|"
    "cat|kitten|dog|puppy|rabbit|bunny|hamster|parrot|bird|goldfish|fish|turtle|tortoise|horse|"
    "pony|guinea pig|lizard|snake|pet|teddy(?: bear)?|doll|kid|child|children|twin|sibling)s?"
)
_OFTEN = (
    "(?: (?:really|just|also|still|absolutely|totally|actually|always|simply|truly|quite|so|now|"
    "definitely|especially|much|very much|usually|normally|generally))*"
)
_I = rf"(?:now )?(?:I|we|(?:my|our) (?P<who>{_KIN})){_OFTEN}"
_MY = rf"(?:now )?(?:my|our) (?:(?P<who>{_KIN})(?:'s)? )?"
_AM = (
    rf"{_I} (?:am|is|are|(?:have|has) (?:always )?been){_OFTEN}(?: very| a bit| a little| pretty|"
    rf" super)?"
)
_NOT = rf"{_I} (?:do(?:es)? not|no longer|never){_OFTEN}"
_AM_NOT = rf"{_I} (?:am|is) (?:not|no longer)(?: really| very)?"
_IS = (
    "(?: is| are| has (?:got )?to be| has always been| will always be|:|'s)(?: now| actually|"
    " definitely| still)?"
)
_V = "(?P<value>.+?)"
_OF = "(?P<of>(?P<value>.+?))"
_TAIL = (
    "(?: (?:a lot|lots|very much|so much|too|as well|anymore|at all|now|though|instead|either|"
    "these days|nowadays|for \\w+ years|since .+))*"
)
_NAME = (
    r"(?P<value>(?!(?:a|an|the|not|no|when|if|at|in|on|back|later|tomorrow|up|after|before|by|to|"
    r"so|very|too|really|that|this|it|what|again|now|soon|hard|long|spel+[te]d?)\b)"
    r"[^\W\d][\w'.-]*(?: [^\W\d][\w'.-]*){0,2}?)(?: please| now| instead| from now on| not \w+)?"
)
_NATIONALITY = (
    r"(?-i:[A-Z]\w+(?:ish|ese|ican))|chinese|english|british|american|german|french|indian|"
    "canadian|australian|italian|russian|korean"
)
_NO_NAME = (
    rf"\w+ing|{_NATIONALITY}|hungry|thirsty|tired|sleepy|bored|sad|happy|angry|sorry|fine|good|"
    "great|ok|okay|back|home|here|done|ready|sick|ill|cold|hot|busy|late|lost|scared|sure|not|"
    "batman|superman|spider-?man"
)
_NUMBER = (
    r"(?:\d{1,3}(?:\.\d)?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -]\w{3,5})??|\w+teen|one|"
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)(?: and (?:a half|a quarter|"
    "three quarters|a bit))?"
)
_DEGREES = rf"(?P<value>{_NUMBER})(?: ?(?:degrees?|°) ?(?:c|celsius)?)"
_ROOM = (
    "(?:it|(?:the|my) (?:(?:bed)?room|house|temperature|thermostat|heat(?:er|ing)?|a/?c|"
    "air ?con.*?))"
)
_USUAL = "(?:usual|preferred|normal|ideal|regular|default|favou?rite)"
_FAVOURITE = "(?:(?:new|all[- ]time|very|most|absolute) )?(?:favou?rite|fave?)"
_JOB = (
    r"(?:\w+ ){0,2}(?:teacher|student|pupil|doctor|nurse|engineer|programmer|developer|designer|"
    r"maker|farmer|driver|cook|chef|writer|lawyer|manager|pilot|officer|firefighter|professor|vet|"
    r"researcher|architect|accountant|mechanic|builder|plumber|carpenter|baker|singer|dancer|actor|"
    r"painter|coach|worker|librarian|soldier|waiter|waitress|\w{3,}(?:ist|ician)|(?:police|fire)"
    r"man)"
)
_SPEAK = (
    "(?:speak|spoke|talk|read|tell stories)(?:ing|ed)?(?: to me)?(?: a (?:little )?bit| a little|"
    " more)*"
)
_WISH = (
    rf"(?:{_I} (?:like|love|prefer)(?: it)?(?: better)?(?: (?:when|if) you| you to| that you| you)|"
    rf"(?:please |you should )?always|I always want you to|I would (?:rather|"
    rf"prefer(?: it)?(?: if)?) you(?: always)?) {_SPEAK}"
)
_VOICE = rf"{_I} (?:like|love|prefer)(?: a| your voice| the voice| it)?(?: bit| little)*"
_MANNERS = {
    "pace:slower": "slow(?:ly|er)?",
    "pace:faster": "(?:fast(?:er)?|quick(?:ly|er)?)",
    "loudness:softer": "(?:soft|quiet)(?:ly|er)?",
    "loudness:louder": "loud(?:ly|er)?",
}
_LIKE = "(?:(?:do )?(?:like|love|enjoy|adore|prefer)s?)"
_KEEN = (
    "(?:into|fond of|keen on|crazy about|mad about|obsessed with|passionate about|interested in|"
    "an? (?:big |huge )?fan of)"
)
_DOING = r"(?P<of>(?:get|wake) up|go to \w+|(?:have|eat) (?:breakfast|lunch|dinner)|leave|sleep)"
_COLOUR = (
    "(?:(?:dark|light) )?(?:black|white|brown|blue|green|gr[ae]y|ginger|orange|blonde?|hazel|"
    "golden|curly|straight|stripy|spotted)"
)
# What a person has one of, for years.
_OWN = (
    "bed ?time|height|(?:shoe|clothes) size|(?:best|worst) subject|(?:first|native) language|"
    "mother tongue|(?:last|middle|family) name|surname|star sign|lucky number|hero|idol|major|"
    "dream job|ambition|blood (?:type|group)"
)
_BELONGING = (
    "bike|bicycle|scooter|skateboard|car|truck|van|laptop|tablet|ipad|computer|printer|telescope|"
    "piano|guitar|violin|drum kit|garden|workshop|trampoline|raspberry pi|arduino|xbox|"
    "playstation|nintendo|drone|braces|freckles"
)
_PASTIME = (
    "karate|judo|taekwondo|kung fu|ballet|gymnastics|yoga|athletics|boxing|archery|pottery|drama|"
    "woodwork(?:ing)?|robotics|coding|swimming|dance|dancing"
)
# In the simple present, these tell of a habit.
_HABITUALLY = (
    r"(?:uses?|drives?|rides?|builds?|grows?|coach(?:es)?|bakes?|knits?|wears?) (?:an? \w+(?: \w+)?"
    r"|(?-i:[A-Z]\w+)(?: \w+)?|(?:\w+ )?\w+[^\Wsiu]s|\w+ball|linux|python|scratch)"
    r"(?: for (?:fun|work|a living)| at (?:work|school|home))?|volunteers? (?:at|in|for|with) .+?|"
    r"(?:codes?|programs?) in .+?|lives? (?:with .+?|alone)|runs? (?:an?|the|our) .*?(?:club|shop|"
    r"lab|space|team|business|library|company)|(?:takes? the \w+|walks?|cycles?) to (?:school|"
    rf"work)|(?:do(?:es)?|practi[sc]es?) (?:{_PASTIME})|takes? \w+ (?:lessons|classes)|"
    r"knows? (?:how to \w+|python|java(?:script)?|scratch|c\+\+|sign language)"
)

STATEMENTS = (
    *((topic, rf"{_WISH} {how}(?: please)?") for topic, how in _MANNERS.items()),
    *((topic, rf"{_VOICE} {how} (?:voice|speech|pace)") for topic, how in _MANNERS.items()),
    *((topic, rf"{_I} (?:like|prefer) your voice {how}") for topic, how in _MANNERS.items()),
    ("name", rf"{_MY}(?:(?:first|full|real|new) |nick)?name{_IS} {_NAME}"),
    ("name", rf"(?:{_AM} (?:called|named)|I go by|(?:people|everyone|everybody|they|my friends)"
     rf" calls? me) {_NAME}"),
    ("name", rf"(?:(?:you can|you may|you should|please|just) )*(?P<called>call me {_NAME})"),
    ("name", rf"I (?:have )?changed my name to {_NAME}"),
    ("name", rf"I am (?!(?:{_NO_NAME})\b)(?P<value>(?-i:[A-Z][a-z]+(?: [A-Z][a-z]+)?))"),
    ("name", rf"my (?P<who>{_KIN}) is (?P<value>(?-i:[A-Z][a-z]+\.?(?: [A-Z][a-z]+)?))"),
    ("name", rf"the name is (?=(?-i:[A-Z])){_NAME}"),
    ("not:name", rf"{_MY}name is not (?!important|easy|common|your){_NAME}{_TAIL}"),
    ("age", rf"(?:{_AM}|{_I}(?: have)? turned|{_MY}age is) (?P<value>{_NUMBER})"
     "(?:[ -]years?[ -]old| years)?(?: now| this year)?"),
    ("birthday", rf"(?:{_MY}birthday{_IS}|{_I} was born(?= on| in \w* ?\d)) {_V}"),
    ("birthday", rf"{_V} is my birthday"),
    ("home", rf"{_I} (?:lives?|(?:have |has )?moved) (?:in|to|near) {_V}{_TAIL}"),
    ("not:home", rf"{_NOT} lives? in {_V}{_TAIL}"),
    ("origin", rf"(?:{_AM} from|{_I} (?:comes? from|grew up in|was born in)|{_MY}hometown is)"
     rf" {_V}"),
    ("school", rf"{_I} (?:go(?:es)? to|stud(?:y|ies) at|attends?) "
     r"(?P<value>.+ (?:school|college|university|academy|primary|elementary)|university of .+)"),
    ("school", rf"{_MY}school is (?:called {_V}|(?-i:[A-Z].+))"),
    ("grade", rf"{_AM} in (?:the )?(?P<value>\w+ grade|(?:grade|year|class) \w+|"
     rf"kindergarten){_TAIL}"),
    ("job", rf"(?:{_AM}(?= an? {_JOB}\b)|{_I} (?:works? as|teach(?:es)?)|{_MY}job is(?= an? |"
     rf" \w+ing)) {_V}"),
    ("workplace", rf"{_I} works? (?:at|in|for) {_V}"),
    ("usual:temperature", rf"{_MY}{_USUAL} (?:\w+ )?temp(?:erature)?{_IS} {_DEGREES}?"),
    ("usual:temperature", rf"{_DEGREES} is my {_USUAL} temp(?:erature)?"),
    ("usual:temperature", rf"(?:{_I} (?:like|prefer|keep)|I (?:usually|always|normally) (?:set|have"
     rf"|want|put)) (?:{_ROOM} (?:set |to be )?(?:at |to |on )?{_DEGREES}?|(?=.*(?:deg|°)).*?\b"
     rf"{_DEGREES})"),
    ("not:favourite", rf"{_MY}{_FAVOURITE} (?P<of>[\w ]+?) is (?:not|no longer) {_V}{_TAIL}"),
    ("not:favourite", rf"{_V} is (?:not|no longer) my {_FAVOURITE} (?P<of>[\w ]+?){_TAIL}"),
    ("favourite", rf"{_MY}{_FAVOURITE} (?:bedtime |kind of |"
     rf"fairy )?(?P<of>[\w ]+?){_IS} {_V}{_TAIL}"),
    ("favourite", rf"{_V} (?:is|are) my {_FAVOURITE} (?:bedtime |fairy )?(?P<of>[\w ]+?){_TAIL}"),
    ("favourite", rf"the (?P<of>\w+) (?:that )?I {_LIKE} (?:the )?(?:best|most){_IS} {_V}"),
    ("favourite", rf"{_I} {_LIKE} the (?P<of>story) (?:of |about )?{_V} (?:the )?(?:best|most)"),
    ("favourite", rf"{_I} {_LIKE} {_V} (?P<of>story) (?:the )?(?:best|most)"),
    ("favourite", rf"{_V} (?:is|are) the (?P<of>\w+) (?:that )?I {_LIKE} (?:the )?(?:best|most)"),
    ("likes", rf"{_OF} (?:is|are) my {_FAVOURITE}"),
    ("likes", rf"{_AM} an? (?:big |huge |massive )?{_OF} (?:fan|lover){_TAIL}"),
    ("likes", rf"what I (?:really )?{_LIKE}(?: best| most)? is {_OF}"),
    ("usual", rf"{_MY}{_USUAL} (?P<of>[\w ]+?){_IS} {_V}"),
    ("not:likes", rf"(?:{_NOT} (?:{_LIKE}|care for)|{_AM_NOT} {_KEEN}|{_I} (?:(?:hate|dislike|"
     rf"detest)s?|can not stand|(?:have )?stopped liking)) {_OF}{_TAIL}"),
    ("likes", rf"(?:{_I} (?:{_LIKE}|(?:have|has) always (?:liked|loved))|{_AM} {_KEEN}|"
     rf"{_MY}hobb(?:y|ies){_IS}) {_OF}(?: (?:the )?(?:best|most))?{_TAIL}"),
    ("allergy", rf"{_AM} allergic to {_OF}{_TAIL}"),
    ("allergy", rf"{_I} (?:have|has) an? {_OF} allergy"),
    ("not:allergy", rf"{_AM_NOT} allergic to {_OF}{_TAIL}"),
    ("fear", rf"{_AM} (?:afraid|scared|frightened|terrified) of {_OF}{_TAIL}"),
    ("not:fear", rf"{_AM_NOT} (?:afraid|scared|frightened) of {_OF}{_TAIL}"),
    ("skill", rf"{_AM} (?:good|great) at {_OF}{_TAIL}"),
    ("not:skill", rf"(?:{_AM_NOT} good|{_AM} (?:bad|terrible)) at {_OF}{_TAIL}"),
    *(
        (f"{no}trait", rf"{am} (?:an? )?(?P<of>vegetarian|vegan|(?:left|right)[- ]handed|married|"
         rf"retired|colou?r[- ]?blind|deaf|blind|diabetic|\w+ intolerant|boy|girl|twin|"
         rf"only child){_TAIL}")
        for no, am in (("", _AM), ("not:", _AM_NOT))
    ),
    *(
        (f"{no}has", rf"{start} (?:have|has|own|keep)s? (?P<value>(?:an? |any |{_NUMBER} )?"
         rf"(?:(?!no )\w+ )??(?P<of>{_KIN})"
         rf"(?:,? (?:called|named|and|(?:his|her|its|whose) name is) .+?)?){_TAIL}")
        for no, start in (("", f"(?:{_I}|we)"), ("not:", _NOT))
    ),
    ("not:has", rf"{_I} (?:have|has) no (?P<of>{_KIN}){_TAIL}"),
    *(
        (f"{no}does", rf"{start} (?P<of>(?:plays?|speaks?|collects?|stud(?:y|ies)) (?!with|to)"
         rf"(?:the )?[\w ]+?|wears? glasses|swims?|rides? a bike){_TAIL}")
        for no, start in (("", f"{_I}(?: can)?"), ("not:", f"(?:{_NOT}|I can not)"))
    ),
    ("nationality", rf"{_AM} (?P<value>{_NATIONALITY})"),
    ("does", rf"{_AM} (?P<of>(?:learning|studying) (?:to )?\w+(?: the \w+)?)"),
    ("team", rf"{_I} supports? {_V}"),
    ("health", rf"{_I} (?:have|has) (?P<of>asthma|diabetes|dyslexia|epilepsy|hay fever|adhd|"
     rf"autism)"),
    ("not:does", rf"(?:{_NOT}|I (?:can|must) not|{_AM_NOT} allowed to) (?P<of>(?:eat|drink)"
     rf"s? .+?){_TAIL}"),
    ("habit", rf"I (?:usually|always|normally) {_DOING} {_V}"),
    ("habit", rf"(?=.*\bevery )(?:every \w+ )?I {_DOING} {_V}"),
    ("habit", r"I (?!am|was|will|would|want|wish|feel|have to)(?P<of>.+?) "
     r"(?P<value>(?:every|on) (?:\w*day|morning|night|evening|weekend|week)s?(?<!on \w\w\wday))"),
    ("habit", r"I (?:usually|always|normally) (?P<of>(?:eat|drink|have|read|watch|listen to|take|"
     r"cook) (?!(?:it|that|this|to|you|a look)\b).+?)"),
    *((f"{no}does", rf"{start} (?P<of>{_HABITUALLY}){_TAIL}")
      for no, start in (("", _I), ("not:", _NOT))),
    ("own", rf"{_MY}(?P<of>{_OWN}){_IS} {_V}{_TAIL}"),
    ("own", rf"{_V} is my (?P<of>{_OWN})"),
    ("own:height", rf"{_AM} (?P<value>\d.*?|{_NUMBER} (?:f[eo]+t|met).*?) tall"),
    ("looks", rf"{_MY}(?P<of>eyes|hair|fur){_IS} (?P<value>{_COLOUR})"),
    ("looks", rf"{_I} (?:have|has) (?P<value>(?:(?:long|short|red|{_COLOUR}),? )+)"
     "(?P<of>eyes|hair)"),
    ("looks", rf"(?:my|our) (?P<who>{_KIN}) is (?P<value>{_COLOUR}(?: and {_COLOUR})?)"),
    ("breed", r"(?:my|our) (?P<who>dog|puppy|cat|kitten|rabbit|bird|horse|pet) is an? "
     r"(?!good|bad|bit|little|lot|mess|pain|\w+ (?:boy|girl))(?P<value>\w+(?: \w+)?)"),
    ("called", rf"(?:my|our) (?P<of>\w+(?: \w+)??)(?:'s name is| is (?:called|named)) "
     rf"(?!off|out|up|for){_V}"),
    ("grade", rf"{_AM} an? (?P<value>\w+[ -]grader|freshman|sophomore)"),
    ("has:child", rf"{_AM} an? (?:mum|mom|mother|dad|father|parent) of (?P<value>{_NUMBER})"
     r"(?: (?:kids|children))?"),
    ("class", rf"(?:(?:my|our) class has|I have(?=.* students| .* pupils)|there are(?=.* in (?:my|"
     rf"our) class)) (?P<value>{_NUMBER}) (?:students|pupils|kids|children)(?: in \w+ class)?"),
    *((f"{no}member", rf"{am} (?:on|in|a member of|(?:the )?captain of) (?:the|an?|our) "
       rf"(?P<of>(?:\w+ ){{0,2}}(?:team|club|choir|band|orchestra|scouts)){_TAIL}")
      for no, am in (("", _AM), ("not:", _AM_NOT))),
    *((f"{no}has", rf"{start} (?:have|has|own)s? (?P<value>(?:an? |{_NUMBER} )?(?:(?!no )\w+ )"
       rf"{{0,2}}?(?P<of>{_BELONGING})s?(?: \d\w?)?){_TAIL}")
      for no, start in (("", _I), ("not:", _NOT))),
    ("fear", r"(?P<of>(?P<value>(?:the dark|thunder|(?:\w+ )?\w+s))) (?:really )?(?:scare|"
     "frighten|terrify)s? me"),
    ("allergy", r"(?P<of>(?P<value>\w+[^\Wi]s|milk|dairy|gluten|pollen|seafood)) "
     "(?:makes?|gives?) me (?:sick|ill|itch|itchy|sneeze|a rash)"),
)  # fmt: skip

_ASK_MY = rf"my (?:(?P<who>{_KIN})(?:'s)? )?"
_WHAT = "(?:(?:what|which|who|when) (?:is|are|was) )?"
_DO_I = rf"(?:do |does |am |is )?(?:I|my (?P<who>{_KIN}))(?: am| is)?"
QUESTIONS = (
    ("name", rf"{_WHAT}{_ASK_MY}name|who (?:am I|I am)|what {_DO_I} called"),
    ("name", rf"who is my (?P<who>{_KIN})|what (?:do|should) you call me|me"),
    ("age", rf"how old {_DO_I}|{_WHAT}my age"),
    ("birthday", rf"{_WHAT}{_ASK_MY}birthday|when (?:was I|I was) born"),
    ("home", rf"(?:where|(?:what|which) (?:city|town|country)) {_DO_I} lives?(?: in)?"),
    ("origin", rf"where {_DO_I} (?:come )?from"),
    ("school", rf"(?:what|which) school {_DO_I} go to|where do I go to school|{_WHAT}my school"),
    ("grade", rf"(?:what|which) (?:grade|year|class) {_DO_I} in"),
    ("job", rf"{_WHAT}{_ASK_MY}job|what do I do(?: for (?:work|a living))?"),
    ("workplace", rf"where {_DO_I} works?"),
    ("usual:temperature", rf"{_WHAT}my {_USUAL} temperature|what temperature do I (?:like|prefer)"),
    ("favourite", rf"{_WHAT}{_ASK_MY}{_FAVOURITE} (?P<of>[\w ]+?)"),
    ("favourite", rf"(?:what|which) (?P<of>\w+) (?:{_DO_I} {_LIKE}(?: the)? (?:best|most)|"
     rf"is my {_FAVOURITE})"),
    ("usual", rf"{_WHAT}my {_USUAL} (?P<of>[\w ]+?)"),
    ("not:likes", rf"what (?:\w+ )??(?:{_DO_I} (?:(?:do )?not like|hate|dislike)|do not I like)"),
    ("likes", rf"what (?:\w+ )??{_DO_I} {_LIKE}(?: to \w+| doing)?|{_WHAT}my hobb(?:y|ies)"),
    ("likes", rf"(?:do|does|if|whether) (?:I|my (?P<who>{_KIN})) {_LIKE} (?P<of>.+)"),
    ("allergy", rf"what {_DO_I} allergic to|{_WHAT}my allerg(?:y|ies)|do I have any allergies"),
    ("fear", rf"what {_DO_I} (?:afraid|scared) of"),
    ("has", rf"(?:do I have (?:an?|any) (?P<of>{_KIN})|what pets? do I have)"),
    ("own", rf"{_WHAT}{_ASK_MY}(?P<of>{_OWN})"),
    ("own:height", rf"how tall {_DO_I}"),
    ("class", r"how many (?:students|pupils|kids|children) (?:do I have|.*(?:my|our) class.*)"),
)  # fmt: skip

# In an order, these stand for what is remembered.
STAND_INS = (
    ("usual:temperature", rf"\b(?:(?:my|the|our) {_USUAL} temp(?:erature)?|the temperature I like)"
     rf"\b"),
    ("usual", r"\b(?:my|the|our) (?:usual|preferred|normal) (?P<of>\w+)"),
    ("favourite", rf"\b(?:my|our) {_FAVOURITE} (?:bedtime |fairy )?(?P<of>\w+)"),
    ("favourite", r"\bthe (?P<of>\w+) (?:that )?I (?:like|love) (?:the )?(?:best|most)\b"),
)  # fmt: skip
