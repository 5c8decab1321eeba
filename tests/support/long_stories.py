"""Stories of 24 sentences with three clauses each: the most segments that a story has."""

ENGLISH = " ".join(
    f"On day {day} the little fox left her den, walked down to the frozen river, "
    "and looked for her brother among the reeds."
    for day in range(1, 25)
)
CHINESE = "".join(
    f"第{day}天清早小狐狸离开了家，一路走到结冰的河边，在芦苇丛里寻找她的弟弟。"
    for day in range(1, 25)
)
