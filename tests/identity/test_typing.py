import pytest

from apps.common.refusal import Refusal
from apps.identity import citizens

NUMBER = "11010519491231002X"  # the national standard's own example


@pytest.mark.parametrize(
    "typed",
    [
        NUMBER,
        NUMBER.lower(),
        " 110105 19491231 002x\n",
        "１１０１０５　１９４９１２３１００２ｘ",
        "110105-1949-1231-002×",
        "\u202a11010519491231002Ⅹ\u202c",
    ],
)
def test_a_number_reads_the_same_however_it_is_typed(typed):
    assert citizens.read("张三", typed).number == NUMBER


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "请填写"),
        ("110105491231002", "你填了 15 位"),
        (NUMBER[:-1] + "1", "有一位填错"),
        ("11010519491321002X", "出生日期"),
        ("11010529991231002X", "出生日期"),
        ("1101O519491231002X", "只有数字"),
        ("١١٠١٠٥١٩٤٩١٢٣١٠٠٢X", "只有数字"),
    ],
)
def test_a_mistyped_number_is_told_its_fault(typed, cause):
    with pytest.raises(Refusal, match=cause) as raised:
        citizens.read("张三", typed)
    assert raised.value.code == "bad_id_number"


def test_every_wrong_digit_and_every_swap_of_neighbours_is_caught():
    slips = {NUMBER[:at] + digit + NUMBER[at + 1 :] for at in range(18) for digit in "0123456789"}
    slips |= {NUMBER[:at] + NUMBER[at + 1] + NUMBER[at] + NUMBER[at + 2 :] for at in range(17)}
    assert [slip for slip in slips - {NUMBER} if citizens.is_number(slip)] == []


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" 张　三 ", "张三"),
        ("买买提•艾力", "买买提·艾力"),
        ("买买提 . 艾力", "买买提·艾力"),
        ("王𠮷", "王𠮷"),
        ("李\uf9dc", "李\uf9dc"),
    ],
)
def test_a_name_keeps_its_rare_characters_and_gets_the_cards_dot(typed, name):
    assert citizens.read(typed, NUMBER).name == name


@pytest.mark.parametrize("typed", ["", "张", "张3", "张三😀", "张\x00三", "张\ud800", "张" * 33])
def test_what_is_no_name_is_refused(typed):
    with pytest.raises(Refusal, match="bad_name"):
        citizens.read(typed, NUMBER)
