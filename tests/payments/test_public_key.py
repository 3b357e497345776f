import pytest

from apps.common.refusal import Refusal
from tests.payments.buying import acknowledged, order_for, standing
from tests.support.wechat import only


@only("v3")
@pytest.mark.parametrize(
    ("serial", "advice"),
    [
        ("5157F09EFDC096DE15EBE81A47057A7232F1B8E1", "start the switch to the public key"),
        ("PUB_KEY_ID_0114232134912410000000000000", "WECHAT_PAY_PUBLIC_KEY_ID"),
    ],
)
def test_the_log_names_the_step_when_wechat_signs_with_another_key(wechat, order, caplog, serial, advice):
    wechat.faults.serial = serial
    with pytest.raises(Refusal, match="wechat_unavailable"):
        order_for(order.player)
    assert not acknowledged(wechat.pay(order.number))
    assert sum(advice in message for message in caplog.messages) == 2
    assert standing(order) == ("pending", 0)
    assert "v3/certificates" not in wechat.calls


@only("v3")
def test_the_log_names_the_file_when_a_reply_does_not_verify(wechat, order, caplog):
    wechat.faults.forge_replies = True
    with pytest.raises(Refusal, match="wechat_unavailable"):
        order_for(order.player)
    assert "WECHAT_PAY_PUBLIC_KEY_FILE" in caplog.text
