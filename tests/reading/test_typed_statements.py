import pytest

from srmdrill import Unreadable
from srmdrill.reading import read_names, read_statements

READ = {
    "I III": """I and III|i, iii|1,3|1 & 3|TFT|T F T|t/f/t|true, false, true|Ⅰ, Ⅲ|(I) and (III)
        |III, I|both I and III|Statements 1 and 3 are true.|I and III, not II|all but II
        |I true, II false, III true|I: T, II: F, III: T|true: I, III; false: II|first and third
        |I and III are true, II is not|I + III|I think I and III""",
    "II": "II only|only 2|2|ii.|I think II|FTF|only II is true|II, not I or III",
    "I": "I is true|I|1|I only|only I is true",
    "": "none|None of them|FFF|all false|all are false|none are true|no statement is true",
    "I II III": "all|all three|all 3|1,2,3|TTT|all are true|all of them|all three are true",
}
REFUSED = """not II|II is false|111|11|13|123|1.3|I-III|I/III|I or II|I, I|IV|4|0|1 0 1|TF|TFTT|true
    |2 are true|3 statements|none of the above|not all|none are false|I think|both|l and lll|
    |I and III, II is false|I, II and III are false|I is true, II is false|all fail|none, II
    |I, II is false, III is true|only II is false|I don't know|all two|all but IV|all four|I, IV"""
READ_OF_FOUR = {
    "I IV": """I, IV|TFFT|1,4|i and iv only|t f f t|Ⅰ, Ⅳ|first and 4th|I and IV, not II or III
        |I true, II false, III false, IV true|true: I, IV; false: II, III""",
    "IV": "IV|4|IV only|FFFT|only IV is true",
    "I II III": "all but IV|I, II and III only|TTTF|1,2,3",
    "": "none|None of the four|FFFF",
    "I II III IV": "all|all four|all 4|I, II, III and IV|TTTT",
}
REFUSED_OF_FOUR = """TFT|TFFTT|all three|all 3|none of the three|14|1.4|V|5|I-IV|4 are true|not IV
    |I and III, not II|I true, II false, III true|I, IV is false, II is true, III is true"""


@pytest.mark.parametrize("true", READ)
def test_ways_to_name_the_true_ones(true):
    for text in READ[true].split("|"):
        assert read_statements(text) == set(true.split()), text


@pytest.mark.parametrize("text", [each.strip() for each in REFUSED.split("|")])
def test_what_leaves_a_statement_in_doubt(text):
    with pytest.raises(Unreadable):
        read_statements(text)


@pytest.mark.parametrize("true", READ_OF_FOUR)
def test_ways_to_name_the_true_ones_of_four(true):
    for text in READ_OF_FOUR[true].split("|"):
        assert read_statements(text, 4) == set(true.split()), text


@pytest.mark.parametrize("text", [each.strip() for each in REFUSED_OF_FOUR.split("|")])
def test_what_leaves_one_of_four_in_doubt(text):
    with pytest.raises(Unreadable):
        read_statements(text, 4)


def test_only_harmless_words_follow_all_or_none():
    names = ["exhaustive", "forward", "backward"]
    for text in ("all three methods", "all 3", "all of them", "all work", "everything"):
        assert read_names(text, names) == set(names), text
    for text in ("none of them", "none fit", "the null model", "no method", "empty set"):
        assert read_names(text, names) == set(), text
    for text in (
        "all fails",
        "all exceeds",
        "all four",
        "none fail",
        "neither stepwise",
        "no guess",
    ):
        with pytest.raises(Unreadable):
            read_names(text, names)
