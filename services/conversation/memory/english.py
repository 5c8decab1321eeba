"""What marks a guess, a passing state or a wish to remember in English."""

from __future__ import annotations

# "Cats are the best, I love them" says "I love cats".
TURNED_ROUND = (
    r"^(?!(?:the|this|that|these|those|it|they|you|your|my|he|she|today)\b)"
    r"(?P<thing>\w+(?: \w+)?) (?:is|are) (?:so |really )?(?:gross|yucky|disgusting|yummy|delicious|"
    r"awesome|cool|cute|great|the best|the worst)[,.!]? (?P<me>I )"
    r"(?P<liking>(?:really )?(?:love|like|hate) )(?:it|them)[.!]*$"
)
# A liking for one of these is about the moment, or about the robot.
NO_VALUE = (
    r"^(?:it(?! when it)|fear$|that|this|these|those|them|you|your|him|her|how|what|when|where|"
    r"the way|the (?:one|story|joke|song|idea|sound of that)$|to (?:know|think|ask|say|have|see|"
    r"hear|order)|not|so|one$|both|here|there|a (?:secret|mystery|surprise)|the (?:moment|past|"
    r"future))\b"
)
GUESS = (
    r"\b(?:maybe|perhaps|probably|possibly|might|(?<!you )may (?:be|have|like)|could be|"
    r"I (?:think|guess|suppose|bet|wonder|reckon|believe|hope|wish|doubt|feel like)|not sure|"
    r"I do not know|seems?|apparently|kidding|joking|or not|or something|or maybe)\b"
)
MADE_UP = (
    r"\b(?:if(?! you (?:always )?(?:speak|spoke|talk|read))|^I am the (?!oldest|youngest|eldest|"
    r"only)|unless|suppose|supposing|imagine|pretend(?:ing)?|let'?s (?:say|play)|when I grow up|"
    r"one day|some ?day|once upon|long ago|there (?:was|lived)|in (?:the|my|this|a|our) (?:story|"
    r"dream|game|play)|dream(?:ed|t)|(?<!I )(?:said|says|asked|replied|cried|shouted|whispered|"
    r"answered|thinks|thought|told|wrote|sang|roared|exclaimed)|repeat after|translate|"
    r"how do (?:you|I) say|say|write|not true)\b"
)
PASSING = (
    r"\b(?:today|tonight|right now|at the moment|for now|just now|for the moment|currently|"
    r"this (?:morning|afternoon|evening|time|week)|sometimes|is tomorrow|was yesterday|is soon|"
    r"is coming|is (?:next|in \w+) (?:week|days))\b"
)
STATE = (
    r"\b(?:I am|I feel|we are|it is|is|are)(?: (?:not|so|very|really|a bit|a little|quite|too|"
    r"feeling|getting|kind of|still))* (?:hungry|thirsty|tired|sleepy|bored|sad|happy|angry|upset|"
    r"cold|hot|warm|sick|ill|busy|full|excited|nervous|lonely|scared(?! of)|fine|ok|okay|late|back|"
    r"here|exhausted|starving|freezing|raining|sunny|cross|annoyed|worried|stressed)$|\bI feel\b|"
    r"\bI have an? (?:cold|headache|fever|\w+ ?ache)|\bhurts$|\bI (?:want|need) (?:to|a|some)\b"
)
QUESTION = (
    r"^(?:what|which|who|whose|when|where|why|how|do(?! not)|does|did|am|is|are|was|were|can|could|"
    r"would|will|should|have you|guess)\b|\b(?:right|do not I|do I|is not it|am I|correct)$"
)
# Where a new clause starts, also in a text with no punctuation.
BREAK = (
    r"(?:,? (?:and|but|so|because|also|plus)|,|(?<!\bwhen)(?<!\bthat)(?<!\bif)(?<!\bdo)(?<!\bam)"
    r"(?<!\bnow)(?<!\bis)(?<!\bare)(?<!\bwhat)(?<!\bthe \w{4})(?<!\bthe \w{5})(?<!\bthe \w{6})"
    r"(?<!\bcan)(?<!day)(?<!ing)) (?=(?:now )?I\b|my (?:[\w']+ ){1,3}(?:is|are|likes|loves)\b)|"
    r",? (?:and |but )?(?=what is|what about|how about|how are|who are|do you|can you|"
    r"nice to meet)|,? (?:because|but|since) |, (?=not |and (?:he|she|it|they) |please|thanks|"
    r"thank you|ok)"
)
REMEMBER = (
    r"(?:(?:please|can you|could you|will you|would you|I want you to|I need you to|you should|"
    r"I would like you to|you must|try to|just|always) )*(?:remember|do not forget|never forget|"
    r"keep in mind|bear in mind|memori[sz]e|note(?= that|:| down)|(?:make a|take) note)(?: down)?"
    r"(?: this(?= ?[:,.]))?[ ,:.]+(?:(?:of )?the fact that |that )?(?P<fact>.+?)"
    r"(?:,? (?:please|ok|okay))?\??|"
    r"(?P<fact>.+?)[ ,.]+(?:please |so )?(?:remember|do not forget) (?:that|this|it)(?: please)?"
)
NOT_A_FACT = r"^(?:to|of|me|when|how|what|who|where|why|the time|about|us)\b|^[a-z']+(?: [a-z']+)?$"
# It names what is to be kept, and does not say it.
ONLY_NAMED = (
    r"^of (?!.*(?:\b(?:is|are)\b|[:\d]))|^(?:my|our|the|this) (?:[\w']+ ){0,2}(?:plans?|ideas?|"
    r"list|schedule|homework|rules|date|details)(?: (?:for|of) (?:the |next )?[a-z]+)?$"
)
FORGET = (
    r"(?:(?:please|can you|could you|will you|would you|I want you to|you can|just|now) )*"
    r"(?:(?:forget|stop remembering|do not remember)|(?:delete|erase|remove|clear|wipe|reset)"
    r"(?= .*\b(?:memor(?:y|ies)|my|you know|you remember|fact|I said|I told you)\b)) "
    r"(?P<what>.+?)"
    r"(?: from (?:your )?memory)?(?:,? please)?\??"
)
EVERYTHING = (
    r"(?:everything|all|it all|(?:all )?(?:of )?(?:your |my |the )?memor(?:y|ies)|(?:about )?me|"
    r"what(?= you))(?: (?:that )?(?:you (?:know|remember)|I (?:have )?(?:ever )?(?:told you|said))"
    r")?(?: (?:about|of) me)?"
)
THE_LAST = r"that|this|(?:what|the last thing) I (?:just )?(?:said|told you)|the last (?:one|thing)"
ABOUT = (
    r"^(?:about |that |the fact that |(?:the memory|everything|what I (?:said|told you)) (?:about|"
    r"that) )"
)
ASKING = (
    r"^(?:please )?(?:(?:(?:can|could|will|would) you )?(?:please )?(?:tell|remind) me(?: of|"
    r" about)?|(?:do|can) you (?:still )?(?:know|remember|recall)|you remember|remember(?= wh| how|"
    r" my)) "
)
ALL_OF_IT = (
    r"what (?:(?:else |all )?(?:do|can) )?you (?:know about me|remember(?: about me)?)|"
    r"what have (?:you (?:remembered|learn(?:ed|t))(?: about me)?|I told you(?: about (?:me|myself)"
    r")?)|(?:list|show(?: me)?|what are) (?:all )?(?:your|my) memories|(?:about )?myself|"
    r"(?:everything|anything) (?:you (?:know|remember) )?about me|what is in your memory"
)
RECALL_ABOUT = r"what (?:do you (?:know|remember)|did I (?:say|tell you)) about (?P<what>.+)"
# A note's subject and what is said of it.
NOTE = (
    r"(?:I (?:keep|put|left|parked) (?P<subject>.+?)|(?P<subject>(?!(?:it|there|this|that|we|they|"
    r"he|she)\b).+?) (?:is|are|starts?|begins?|(?:has |have )?(?:been )?moved)(?: now| kept)?)"
    r" (?P<rest>.+)"
)
WHEN = (
    r"\b(?:\w+day|tomorrow|noon|o'clock|[ap]m|\d+:\d+|at \w+$(?<!home)(?<!school)|\d+(?:st|nd|rd|"
    r"th))\b"
)
WHERE = r"^(?:in|on|at|under|behind|inside|next to|near|beside|by|upstairs|downstairs|to)\b"
NEGATION = r"\b(?:(?:do |does )?not|no longer|never|anymore)\b"
