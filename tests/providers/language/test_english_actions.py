import pytest

from tests.providers.language.planning import events


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("She came to regard him as a friend.", "going"),
        ("Then came a hard winter.", "going"),
        ("Their flour ran out.", "going"),
        ("A shiver went through him.", "going"),
        ("He clapped a hand to his mouth.", "cheering"),
        ("She laughed until she cried.", "grief"),
        ("“Give it back!” she screamed.", "fright"),
        ("It suddenly struck him that it was late.", "quarrel"),
        ("“I will teach you,” said the old weaver.", "quarrel"),
        ("“No, thank you,” said the hen.", "thanks"),
        ("“I am sorry to hear it,” said the fox.", "apology"),
        ("She was dying to know.", "death"),
        ("“Good!” said the farmer.", "fright"),
        ("He held his stick tight.", "hugging"),
        ("He stretched out his hand.", "stretching"),
        ("She shares a room with her sister.", "telling"),
        ("The goose put her wings around him.", "flight"),
        ("The pond froze.", "fright"),
        ("She ran from house to house.", "fleeing"),
        ("His coat smelled of smoke.", "sniffing"),
        ("The spoon fell from her hand.", "falling"),
        ("He let her go where she pleased.", "cheering"),
    ],
)
def test_a_look_alike_is_not_the_event(text, concept):
    assert concept not in events(text)


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("The fox smelt the cheese.", "sniffing"),
        ("She tore her hair.", "grief"),
        ("They sallied forth.", "going"),
        ("The bear shambled off.", "going"),
        ("The maid dropped him a curtsy.", "bowing"),
        ("“Here,” he said, with a nod.", "nodding"),
        ("He did a little jig.", "dancing"),
        ("She lowered herself onto the bench.", "sitting"),
        ("He stretched himself out on the grass.", "lying_down"),
        ("Soon the baby was sound asleep.", "resting"),
        ("They looked at one another.", "looking_around"),
        ("They turned the house upside down.", "searching"),
        ("Father gave Amina a book.", "kindness"),
        ("She picked her hat off the ground.", "reaching_down"),
        ("He snatched back his hand.", "retreat"),
        ("She had not gone ten steps before she tripped.", "falling"),
        ("“Who is there?” he thundered.", "quarrel"),
        ("“How can I ever thank you?” she said.", "thanks"),
        ("Nothing would induce him to stay.", "refusal"),
        ("“I am sorry for my rudeness,” he said.", "apology"),
        ("The lark shot into the air.", "flight"),
        ("My knees are shaking.", "fright"),
        ("He tossed her an apple.", "kindness"),
        ("She put the bulb in the earth.", "digging"),
        ("The king grunted his assent.", "agreement"),
        ("He goes to bed.", "resting"),
        ("She flung both her arms round him.", "hugging"),
        ("“How good of you to come,” she said.", "thanks"),
    ],
)
def test_a_common_wording_is_read(text, concept):
    assert concept in events(text)
