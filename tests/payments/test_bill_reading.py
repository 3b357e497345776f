import gzip
import re
from datetime import date
from pathlib import Path

import pytest

from apps.payments.bills import reading
from apps.payments.bills.reading import Totals, UnreadableBill, read_bill
from apps.payments.bills.values import day_of, fen_of

BILL = Path(__file__).with_name("bill.csv")
TEXT = BILL.read_text("utf-8-sig")
PLAIN = TEXT.replace("`", "")


def from_excel(text):
    """No backticks, its own dates and numbers, long numbers rounded, short rows padded, and GBK."""
    text = re.sub(r"2024-03-15 0?(\d+:\d+):\d+", r"2024/3/15 \1", text.replace("`", ""))
    text = re.sub(r"\b42\d{26}\b", "4.2E+27", re.sub(r"\.0+\b", "", text))
    rows = [line + "," * (26 - line.count(",")) for line in text.replace("\n", "\n\n").splitlines()]
    return "\r\n".join(rows).encode("gbk")


def test_a_bill_is_read_in_fen_with_its_summary():
    bill = read_bill(BILL.read_bytes())
    assert bill.totals == bill.stated == Totals(rows=4, paid_fen=125_850, refunded_fen=6800)
    assert bill.days == {date(2024, 3, 15)}
    assert [(row.order_no, row.refund_no) for row in bill.refunds] == [
        ("PZ2403142005010000000004", "TK2403151640000000000001")
    ]


SAVED_AGAIN = {
    "excel": from_excel(TEXT),
    "excel's unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": re.sub(r"(\d)\.(\d)", r"\1,\2", PLAIN.replace(",", ";")).encode(),
    "a title and a note": f"三月十五日对账,,\n\n{PLAIN}制表：会计\n".encode(),
    "everything quoted": re.sub(r"[^,\n]+", r'"\g<0>"', TEXT).encode("utf-8-sig"),
    "thousands": PLAIN.replace("1234.50", '"¥1,234.50"').encode(),
    "columns reversed": "\n".join(",".join(line.split(",")[::-1]) for line in PLAIN.splitlines()).encode(),
    "commas in a product's name": TEXT.replace("牌桌房卡", '牌桌,"房卡').encode(),
    "the older form's names": TEXT.replace(",订单金额,申请退款金额", ",总金额,备用").encode(),
    "gzip": gzip.compress(BILL.read_bytes()),
}


@pytest.mark.parametrize("content", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_a_bill_saved_again_reads_the_same(content):
    assert read_bill(content) == read_bill(BILL.read_bytes())


def test_the_gross_amount_counts_and_not_what_a_coupon_left():
    assert read_bill(TEXT.replace("`CNY,`6.00,`0.00", "`CNY,`1.00,`5.00").encode()).payments[0].fen == 600


def test_two_days_pasted_together_are_one_bill():
    bill = read_bill((TEXT + TEXT.replace("03-15", "03-16")).encode())
    assert (bill.totals, len(bill.days)) == (bill.stated, 2)


UNREADABLE = {
    "表头": b"",
    "不是微信支付的交易账单": "姓名,金额\n老张,5\n".encode(),
    "另存为 CSV": b"PK\x03\x04" + bytes(40),
    "压缩文件已损坏": gzip.compress(BILL.read_bytes())[:-20],
    "没有“订单金额”一列": TEXT.replace(",订单金额", ",金额").encode(),
    "两列“订单金额”": TEXT.replace("费率备注", "订单金额").encode(),
    "只有退款": TEXT.replace("费率备注", "退款申请时间").encode(),
    "第 2 行没有“订单金额”一列，文件可能不完整": TEXT[: TEXT.index("`CNY")].encode(),
    "第 3 行的订单金额“十八”不是金额": TEXT.replace("`18.00", "`十八").encode(),
    "第 2 行的交易状态“已支付”": TEXT.replace("`SUCCESS", "`已支付").encode(),
    "科学计数法": TEXT.replace("PZ2403150005010000000001", "2.40315E+21").encode(),
    "第 2 行的交易时间“03/04/2024 00:05:09”看不出": TEXT.replace("2024-03-15", "03/04/2024").encode(),
}


@pytest.mark.parametrize("cause", UNREADABLE, ids=range(len(UNREADABLE)))
def test_what_cannot_be_read_is_refused_with_its_cause(cause):
    with pytest.raises(UnreadableBill, match=cause):
        read_bill(UNREADABLE[cause])


def test_a_bill_is_bounded_even_when_packed(monkeypatch):
    monkeypatch.setattr(reading, "LARGEST_BILL", 100)
    with pytest.raises(UnreadableBill, match="超过"):
        read_bill(gzip.compress(bytes(10_000)))


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-15T10:30:00", "2024.3.15", "2024年3月15日 10时30分", "20240315103000", "45366.4375"),
        *("3/15/2024 10:30 PM", "15.03.2024 10:30", "15-Mar-2024", "3/15/24 下午 2:30"),
    ],
)
def test_dates_as_spreadsheets_spell_them(text):
    assert day_of(text) == date(2024, 3, 15)


@pytest.mark.parametrize(
    "text", ["10:30", "3月15日", "15-Mar", "24/3/15", "2024-13-01", "########", "0001-01-01", ""]
)
def test_a_date_is_never_guessed(text):
    with pytest.raises(ValueError, match="请把这一列"):
        day_of(text)


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        ("0.29", 29),
        ("6", 600),
        (".5", 50),
        ("-68.00", 6800),
        ("1.234,5", 123450),
        ("0.28999999999999998", 29),
    ],
)
def test_amounts_are_exact(text, fen):
    assert fen_of(text) == fen


@pytest.mark.parametrize("text", ["", "0.001", "1.234", "NaN", "1E+99", "####"])
def test_an_amount_is_never_guessed(text):
    with pytest.raises(ValueError, match="金额"):
        fen_of(text)
